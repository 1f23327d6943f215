"""Reads a QR code off a screen, as a camera would."""

from tests.rigs.processes import run, wait_until


def scan(screenshot, picture):
    """The link in the code, once there is one. `screenshot` saves the screen to the path that it is given."""

    def link():
        screenshot(picture)
        return run("zbarimg", "--quiet", "--raw", "--nodbus", picture).stdout.strip()

    return wait_until(link, "a QR code")

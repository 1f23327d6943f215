"""Hosting and finding a LAN server from the window, on a LAN of network namespaces."""

import pytest

from tests.rigs.namespaces import Lan
from tests.rigs.processes import children_of, is_alive, wait_until
from tests.rigs.window import SMALL, Window

pytestmark = pytest.mark.linux


def window_on(computer, *arguments):
    prefix = "ip", "netns", "exec", computer.namespace
    return Window(*arguments, size=SMALL, prefix=prefix, env={"DEADHEAT_NO_DISCOVERY": None})


def test_a_friend_finds_the_host_in_the_list_and_closing_warns_of_their_match(tmp_path):
    with (
        Lan() as lan,
        window_on(computer := lan.computer(), "host", "--name", "Ada") as host,
        window_on(lan.computer(), "--name", "Grace", "--profile", tmp_path) as friend,
    ):
        host.wait_text(f"http://{computer.address}:7457/play")
        friend.click("Join a server")
        friend.wait_text("Ada's server")
        look = friend.wait(lambda look: any(key.startswith("lan ") for key in look["controls"]), "the server's card")
        friend.click(next(key for key in look["controls"] if key.startswith("lan ")))
        host.wait_text("Grace")

        friend.click("Create a room")
        friend.click("Easy")
        friend.click("ready")
        friend.wait_screen("GhostVersusScreen")
        host.press("Escape")
        host.wait_screen("HostScreen")
        host.wait_text("1 player here Grace")
        wait_until(lambda: host.ask("app.top.quit_warning()"), "the host to hear of the match")
        (server,) = children_of(host.process.process.pid)
        host.close()
        host.wait_text("1 match is being played on your server")
        host.click("Quit")
        assert host.process.wait() == 0
        wait_until(lambda: not is_alive(server), "the server to end")

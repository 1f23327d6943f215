"""The window: everything that is drawn, heard or pressed."""

from deadheat_client.profile import Profile
from deadheat_client.window.launch import Launch


def run(launch: Launch, profile: Profile) -> int:
    """Open the window where `launch` says, and return when it is closed."""
    # Import the screens late, since every module of the window loads this package and most need no screens.
    from deadheat_client.window.opening import open_window  # noqa: PLC0415

    open_window(launch, profile)
    return 0

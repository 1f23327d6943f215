"""What a front end does with sound."""

from typing import Protocol

from deadheat_client.presentation.sound.rhythm import Rhythm


class Speaker(Protocol):
    """It plays at the square of the preferred volume, since loudness is heard on a curve."""

    available: bool
    """Without a sound device, every call does nothing."""

    @property
    def muted(self) -> bool: ...

    def toggle_mute(self) -> None: ...

    def mute_this_window(self) -> None:
        """Go silent, and leave the preferences alone until `follow_profile`: a player's window may share them."""

    def follow_profile(self) -> None: ...

    def play(self, name: str) -> None:
        """One of `EFFECTS`."""

    def drum(self, rhythm: Rhythm | None) -> None:
        """Say what the drums play for the next second, or stop them. They are sent early by the audio offset."""

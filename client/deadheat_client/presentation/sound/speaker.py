"""What a front end does with sound."""

from typing import Protocol

from deadheat_client.presentation.sound.rhythm import Rhythm


class Speaker(Protocol):
    """Plays sounds at the square of the preferred volume, since loudness is heard on a curve."""

    available: bool
    """Whether there is a sound device. Without one, every call does nothing."""

    @property
    def muted(self) -> bool: ...

    def toggle_mute(self) -> None: ...

    def mute_this_window(self) -> None:
        """Go silent, and leave the preferences alone until `follow_profile`: a player's window may share them."""

    def follow_profile(self) -> None: ...

    def play(self, name: str) -> None:
        """Play one of `EFFECTS`."""

    def drum(self, rhythm: Rhythm | None) -> None:
        """Say what the drums play for the next second, or stop them. They are sent early by the audio offset."""

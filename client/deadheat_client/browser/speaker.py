"""The `Speaker` of the browser. It says what to play and when, and `page/sound.ts` plays it."""

from collections.abc import Callable

import msgspec

from deadheat_client.browser.page_api import Sound
from deadheat_client.presentation.profile import PlayerProfile
from deadheat_client.presentation.sound.recipes import DRUMS, EFFECTS
from deadheat_client.presentation.sound.rhythm import Rhythm, Stroke

_AHEAD_MS = 350
"""How long before a drum stroke sounds it is handed to the page. A stall shorter than this is not heard."""
_SLIP_MS = 25
"""If the match's clock moves by more than this, as after a pause or a seek, the strokes already handed over are
cancelled.
"""


class PageSpeaker:
    def __init__(self, sound: Sound, profile: PlayerProfile, now_ms: Callable[[], float]) -> None:
        self.available = sound.available
        self._sound, self._profile, self._now_ms = sound, profile, now_ms
        self._muted_here: bool | None = None
        self._handed_over: set[Stroke] = set()
        self._zero_ms = 0.0
        sound.define(msgspec.json.encode({**DRUMS, **EFFECTS}).decode())

    @property
    def muted(self) -> bool:
        return self._profile.preferences.muted if self._muted_here is None else self._muted_here

    def toggle_mute(self) -> None:
        if self._muted_here is None:
            self._profile.update(muted=not self.muted)
        else:
            self._muted_here = not self._muted_here

    def mute_this_window(self) -> None:
        self._muted_here = True

    def follow_profile(self) -> None:
        self._muted_here = None

    def play(self, name: str) -> None:
        if not self.muted:
            self._sound.play(name, self._gain, None)

    def drum(self, rhythm: Rhythm | None) -> None:
        if rhythm is None or self.muted:
            return self._stop_drums()
        zero_ms = rhythm.zero_ms - self._profile.preferences.audio_offset_ms
        if abs(zero_ms - self._zero_ms) > _SLIP_MS:
            self._stop_drums()
        self._zero_ms, now_ms = zero_ms, self._now_ms()
        coming = {stroke for stroke in rhythm.strokes if 0 <= zero_ms + stroke[0] - now_ms <= _AHEAD_MS}
        for at_ms, drum in coming - self._handed_over:
            self._sound.play(drum, self._gain, zero_ms + at_ms)
        self._handed_over = coming | self._handed_over.intersection(rhythm.strokes)
        return None

    @property
    def _gain(self) -> float:
        return (self._profile.preferences.volume / 100) ** 2

    def _stop_drums(self) -> None:
        if self._handed_over:
            self._sound.cancel()
            self._handed_over = set()

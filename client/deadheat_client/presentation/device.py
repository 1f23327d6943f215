"""What the player plays on, and how far ahead of the match clock its pictures are drawn."""

from statistics import median

from deadheat_protocol.match.results import Input
from deadheat_protocol.timing import MOST_LEAD_MS

USUAL_FRAME_MS = 1000 / 60

# The delay from drawing to the glass, plus that from a press to its stamp. docs/fairness.md has the sources.
_FIXED_DELAY_MS = 5
_DELAY_FRAMES = 1.9
_TOUCH_DELAY_FRAMES = 3.5

_FRAMES_MEASURED = 60
_QUICKEST_FRAME_MS = 1000 / 500
_HALVED_FRAME_MS = 31, 36


class Device:
    """A front end tells it of each real press, and of the display's refresh rate."""

    def __init__(self) -> None:
        self.input: Input = "mouse"
        """What the player last pressed with."""
        self.frame_ms = USUAL_FRAME_MS
        """The time from one refresh of the display to the next."""
        self.is_saving_power = False
        """Whether a touch screen has been seen at a steady 30 frames a second, as it is in Low Power Mode."""
        self._frames_ms: list[float] = []
        self._last_frame_ms = 0.0

    @property
    def by_touch(self) -> bool:
        return self.input == "touch"

    @property
    def lead_ms(self) -> int:
        """How far ahead to draw, so that a frame shows the moment at which it is seen."""
        frames = _TOUCH_DELAY_FRAMES if self.by_touch else _DELAY_FRAMES
        return min(MOST_LEAD_MS, round(_FIXED_DELAY_MS + frames * self.frame_ms))

    def pointed(self, *, by_touch: bool) -> None:
        """Note a click or a touch anywhere. Someone who plays with keys still clicks in menus."""
        if by_touch:
            self.input = "touch"
        elif self.by_touch:
            self.input = "mouse"

    def moved(self, *, by_key: bool) -> None:
        """Note a press that a game took."""
        if by_key:
            self.input = "keys"
        elif not self.by_touch:
            self.input = "mouse"

    def frame_age_ms(self, stamp: int, drawn_for_ms: int, drawn_ahead_ms: int) -> int:
        """A press's stamp less the match time of the picture that it was aimed at.

        A cursor is seen through the same late screen as the game, so it is aimed at the last frame drawn. A finger is
        seen at once, so it is aimed at the older frame that had reached the glass.
        """
        return max(-drawn_ahead_ms, stamp - drawn_for_ms + (self.lead_ms if self.by_touch else 0))

    def set_refresh_rate(self, hertz: int) -> None:
        """Take the display's rate from the system, which gives 0 if it does not know."""
        self.frame_ms = 1000 / hertz if hertz > 0 else USUAL_FRAME_MS

    def note_frame(self, now_ms: float) -> None:
        """Measure the display's rate from a run of frames, where the system does not give it.

        Slow frames never count as a slow display, since more lead is an advantage in a reaction.
        """
        self._frames_ms.append(now_ms - self._last_frame_ms)
        self._last_frame_ms = now_ms
        if len(self._frames_ms) == _FRAMES_MEASURED:
            usual_ms, self._frames_ms = median(self._frames_ms), []
            if usual_ms >= _QUICKEST_FRAME_MS:
                self.frame_ms = min(self.frame_ms, usual_ms)
            self.is_saving_power |= self.by_touch and _HALVED_FRAME_MS[0] <= usual_ms <= _HALVED_FRAME_MS[1]

"""Finding the personal offset for Pendulum Hit: the player taps as a bob crosses a line, and is not told how well."""

from collections.abc import Sequence
from math import pi, sin
from statistics import median

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.preferences import TAP_OFFSETS_MS
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action, Slider
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Picture
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures

PASS_MS = 900
TAPS = 20

_FEWEST_TAPS_TO_OFFER = 6
_STEADY_SHARE = 0.8
_WORTH_OFFERING_MS = 20
_TAP_KEYS = "space", "z", "x"


def offset_for(errors_ms: Sequence[float], present_ms: int = 0) -> int:
    """The offset that would centre taps with these errors, which were made with the present one."""
    return max(TAP_OFFSETS_MS[0], min(TAP_OFFSETS_MS[-1], round(present_ms + median(errors_ms))))


def is_steadily_off(errors_ms: Sequence[int], present_ms: int) -> bool:
    """Whether nearly all of a game's taps fell on one side, by enough that another offset would help."""
    if len(errors_ms) < _FEWEST_TAPS_TO_OFFER:
        return False
    change_ms = offset_for(errors_ms, present_ms) - present_ms
    on_that_side = sum(error_ms * change_ms > 0 for error_ms in errors_ms)
    return abs(change_ms) >= _WORTH_OFFERING_MS and on_that_side >= _STEADY_SHARE * len(errors_ms)


def tap_offset_action(model: Model) -> Action:
    return Action("tap_offset", tr("Calibrate Pendulum Hit"), model.opener(TapOffsetModel), icon=icons.TARGET)


class TapOffsetModel(Model):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.zero_ms: float | None = None
        """While taps are measured: when the bob first crosses the line."""
        self._errors_ms: dict[int, float] = {}
        self._measured = False

    def layout(self, now_ms: float) -> Screen:
        # The pad comes first, so that it never moves and a tap too many cannot land on anything else.
        pad = Picture(tr("Tap here"), self._paint, (760, 170), moving=self.playing, on_press=self.tap)
        title, note = tr("Pendulum Hit offset"), tr("It moves the picture, never the judging")
        if self.playing:
            words = tr("Tap the panel, as you would in the game, each time that the bob crosses the line.")
            return Page(title, self.back, pad, words, actions=Action("stop", tr("Stop"), self._stop, "back"), note=note)
        offset_ms = self.profile.preferences.tap_offset_ms
        shown = figures.milliseconds(offset_ms)
        slider = Slider("offset", tr("Offset"), offset_ms, TAP_OFFSETS_MS, self._set_offset, shown)
        done = Action("done", tr("Done"), self.close)
        if self._measured:
            words = tr("Saved. On this device the pendulum is now drawn to suit your taps.")
            actions = done.in_role("primary"), Action("again", tr("Tap along again"), self.measure)
        else:
            words = tr("Some screens are slower than others. Tap along, and the pendulum will be drawn to match.")
            actions = Action("tap_along", tr("Tap along"), self.measure, "primary", icon=icons.TARGET), done
        return Page(title, self.back, pad, words, slider, actions=actions, note=note)

    def measure(self) -> None:
        self.zero_ms, self._errors_ms = self.platform.now_ms() + 1.5 * PASS_MS, {}
        self.playing, self.refresh_ms = True, 0

    def tap(self, now_ms: float) -> bool:
        """Note a tap. Of those near one crossing, only the first counts, as in the game."""
        if self.zero_ms is None:
            return False
        crossing = round((now_ms - self.zero_ms) / PASS_MS)
        if crossing >= 0:
            self._errors_ms.setdefault(crossing, now_ms - self.zero_ms - crossing * PASS_MS)
        if len(self._errors_ms) == TAPS:
            self._set_offset(offset_for([*self._errors_ms.values()]))
            self._measured = True
            self._stop()
        self.app.redraw()
        return True

    def shortcut(self, key: str, now_ms: float) -> bool:
        return key in _TAP_KEYS and self.tap(now_ms)

    def covered(self) -> None:
        self._stop()

    def _stop(self) -> None:
        self.zero_ms, self.playing, self.refresh_ms = None, False, None

    def _set_offset(self, offset_ms: int) -> None:
        self.profile.update(tap_offset_ms=offset_ms)

    def _paint(self, stage: Stage, pad: Rect) -> None:
        stage.panel(pad, theme.mix(theme.BLACK, theme.PANEL, 0.6))
        stage.stroke([(pad.centerx, pad.y + 14), (pad.centerx, pad.bottom - 52)], theme.GREEN, 3)
        swing = -1.0
        if self.zero_ms is not None:
            # The bob has the device's lead, as in the game, so the taps measure only what that leaves over.
            swing = sin(pi * (self.platform.now_ms() + self.app.device.lead_ms - self.zero_ms) / PASS_MS)
            taps = tr("{taps} of {total}", taps=len(self._errors_ms), total=TAPS)
            stage.text(taps, (pad.centerx, pad.bottom - 26), theme.LARGE, theme.MUTED, "center")
        stage.disc((pad.centerx + 0.4 * pad.width * swing, pad.centery - 19), 22, theme.GOLD)

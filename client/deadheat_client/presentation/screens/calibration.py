"""Finding the audio offset: the player taps along to a kick, and the median error is how late sound arrives."""

from statistics import median

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.profile import PlayerProfile
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.sound.rhythm import MAX_OFFSET_MS, OFFSETS_MS, Rhythm, Stroke
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action, Slider
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Picture
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures

BEAT_MS = 400
BAR_MS = 4 * BEAT_MS
"""The time between kicks. It is over twice the largest offset, so that a late tap is never taken for an early one."""

TAPS = 8
_FIRST_KICK_MS = 3 * BEAT_MS + 2 * MAX_OFFSET_MS
_LIT_MS = 220
_TAP_KEYS = "space", "z", "x"


class Tapping:
    """Taps against kicks that fall every `BAR_MS` from `zero_ms`, each led in by three hats."""

    def __init__(self, zero_ms: float, offset_ms: int) -> None:
        self.zero_ms = zero_ms
        self._offset_ms = offset_ms
        self._errors_ms: dict[int, float] = {}

    def __len__(self) -> int:
        return len(self._errors_ms)

    def rhythm(self, now_ms: float) -> Rhythm:
        beat = int((now_ms - self.zero_ms) // BEAT_MS)
        beats = range(max(beat - 2, -3), beat + 5)
        strokes: list[Stroke] = [(n * BEAT_MS, "closed hat" if n % 4 else "kick") for n in beats]
        strokes += [(n * BEAT_MS, "snare") for n in beats if not n % 4]
        return Rhythm(self.zero_ms, tuple(strokes))

    def tap(self, now_ms: float) -> None:
        """Note a tap. Of those near one kick, only the nearest counts."""
        # The drums already play early by the present offset, so the error is taken from when they were sent.
        since_ms = now_ms - self.zero_ms + self._offset_ms
        bar = round(since_ms / BAR_MS)
        if bar >= 0:
            error_ms = since_ms - bar * BAR_MS
            self._errors_ms[bar] = min(error_ms, self._errors_ms.get(bar, error_ms), key=abs)

    def offset_ms(self) -> int:
        return max(-MAX_OFFSET_MS, min(MAX_OFFSET_MS, round(median(self._errors_ms.values()))))


class CalibrationModel(Model):
    """The calibration screen. While it measures, nothing shows the beat, or the player would tap to that instead."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.tapping: Tapping | None = None
        self.measuring = self.measured = False

    def layout(self, now_ms: float) -> Screen:
        def paint(stage: Stage, box: Rect) -> None:
            self.paint_pad(stage, box, self.platform.now_ms())

        # The pad comes first, so that it never moves and a tap too many cannot land on anything else.
        pad = Picture(tr("Tap here"), paint, (760, 260), moving=self.tapping is not None, on_press=self.tap)
        offset = not self.measuring and offset_slider(self.profile)
        note = tr("It moves the drums, never the judging")
        return Page(tr("Audio offset"), self.back, pad, self._instructions, offset, actions=self._actions, note=note)

    @property
    def _instructions(self) -> str:
        if not self.sound.available:
            return tr("There is no sound device, so the game plays in silence. Connect one and start Dead Heat again.")
        if self._silent:
            return tr("The sound is off, and you need to hear the drums.")
        if self.measuring:
            return tr("Listen: tick, tick, tick, BOOM. Press Space, or tap the panel, exactly on each BOOM.")
        if self.tapping is not None:
            return tr("Saved. The large lamp should light just as you hear the BOOM. If not, move the slider.")
        return tr("Wireless headphones and TVs play sound late. Tap along, and the drums will be sent early to match.")

    @property
    def _actions(self) -> list[Action]:
        done = Action("done", tr("Done"), self.close)
        if self.measuring:
            return [Action("stop", tr("Stop"), self._stop, "back")]
        if not self.sound.available:
            return [done.in_role("primary")]
        if self._silent:
            return [Action("sound_on", tr("Turn the sound on"), self._turn_sound_on, "primary", icon=icons.SPEAKER)]
        test = Action("test", tr("Test the offset"), self._start_drums)
        if self.tapping is not None:
            test = Action("stop_drums", tr("Stop the drums"), self._stop)
        if self.measured:
            return [done.in_role("primary"), Action("tap_along", tr("Tap along again"), self.measure), test]
        return [Action("tap_along", tr("Tap along"), self.measure, "primary", icon=icons.TARGET), test, done]

    def measure(self) -> None:
        self._start_drums()
        self.measuring = self.playing = True

    def tap(self, now_ms: float) -> bool:
        if not self.measuring or self.tapping is None:
            return False
        self.tapping.tap(now_ms)
        if len(self.tapping) == TAPS:
            self.measuring = self.playing = False
            self.measured = True
            self.profile.update(audio_offset_ms=self.tapping.offset_ms())
        self.app.redraw()
        return True

    def shortcut(self, key: str, now_ms: float) -> bool:
        return key in _TAP_KEYS and self.tap(now_ms)

    def update(self, now_ms: float) -> None:
        self.sound.drum(self.tapping.rhythm(now_ms) if self.tapping is not None and self.on_top else None)
        self.refresh_ms = None if self.tapping is None else 0

    def closed(self) -> None:
        self.sound.drum(None)

    def paint_pad(self, stage: Stage, pad: Rect, now_ms: float) -> None:
        """Paint the taps so far or, when nothing is being measured, a lamp for each beat."""
        stage.panel(pad, theme.mix(theme.BLACK, theme.PANEL, 0.6))
        if self.measuring and self.tapping is not None:
            taps, at = len(self.tapping), (pad.centerx, pad.centery - 44)
            stage.text(
                tr("{taps} of {total}", taps=taps, total=TAPS), at, 72, theme.GREEN, "center", bold=True, glow=True
            )
            for tap in range(TAPS):
                at = pad.centerx + 56 * (tap - (TAPS - 1) / 2), pad.centery + 70
                stage.disc(at, 16, theme.GREEN if tap < taps else theme.LINE, 0 if tap < taps else 3)
            return
        for beat in (1, 2, 3, 4):
            at, radius = (pad.centerx + 180 * (beat - 2.6), pad.centery), 64 if beat == 4 else 28
            age_ms = BAR_MS if self.tapping is None else (now_ms - self.tapping.zero_ms - beat * BEAT_MS) % BAR_MS
            light, colour = max(0.0, 1 - age_ms / _LIT_MS), theme.MAGENTA if beat == 4 else theme.CYAN
            if not self.profile.preferences.reduced_flashing:
                stage.glow(at, 2.4 * radius, colour, light)
            stage.disc(at, radius, theme.mix(theme.PANEL, colour, light))
            stage.disc(at, radius, colour, 3)

    @property
    def _silent(self) -> bool:
        return self.sound.muted or not self.profile.preferences.volume

    def _start_drums(self) -> None:
        self.tapping = Tapping(self.platform.now_ms() + _FIRST_KICK_MS, self.profile.preferences.audio_offset_ms)

    def _stop(self) -> None:
        self.tapping, self.measuring, self.playing = None, False, False

    def _turn_sound_on(self) -> None:
        self.profile.update(muted=False, volume=self.profile.preferences.volume or 70)


def offset_slider(profile: PlayerProfile) -> Slider:
    offset_ms, label = profile.preferences.audio_offset_ms, tr("Audio offset")
    shown = figures.milliseconds(offset_ms)
    return Slider("audio_offset", label, offset_ms, OFFSETS_MS, lambda ms: profile.update(audio_offset_ms=ms), shown)

"""Finding the audio offset: the player taps along to a kick, and the median error is how late sound arrives."""

from statistics import median

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.sound.rhythm import MAX_OFFSET_MS, Rhythm, Stroke
from deadheat_client.window.app import App
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import BODY, Ui

BEAT_MS = 400
BAR_MS = 4 * BEAT_MS
"""Over twice the largest offset, so that a late tap is never taken for an early one."""
TAPS = 8

_FIRST_KICK_MS = 3 * BEAT_MS + 2 * MAX_OFFSET_MS
_LIT_MS = 220
_PAD = Rect(BODY.x, BODY.y + 84, BODY.width, 320)
_TAP_KEYS = (pygame.K_SPACE, pygame.K_z, pygame.K_x)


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
        """The tap nearest to each kick is the one that counts."""
        # The drums already play early by the present offset, so the error is taken from when they were sent.
        since_ms = now_ms - self.zero_ms + self._offset_ms
        bar = round(since_ms / BAR_MS)
        if bar >= 0:
            error_ms = since_ms - bar * BAR_MS
            self._errors_ms[bar] = min(error_ms, self._errors_ms.get(bar, error_ms), key=abs)

    def offset_ms(self) -> int:
        return max(-MAX_OFFSET_MS, min(MAX_OFFSET_MS, round(median(self._errors_ms.values()))))


class CalibrationScreen(Screen):
    """While it measures, nothing on screen shows the beat: the player would tap to that instead."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.tapping: Tapping | None = None
        self.measuring = False
        self._pad = Rect(0, 0, 0, 0)
        self._measured = False

    def measure(self) -> None:
        self._start_drums()
        self.measuring = self.playing = True

    def update(self, now_ms: float) -> None:
        self.app.sound.drum(self.tapping.rhythm(now_ms) if self.tapping is not None and self.on_top else None)
        self.refresh_ms = None if self.tapping is None else 0

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        key = event.type == pygame.KEYDOWN and event.key in _TAP_KEYS
        button = event.type == pygame.MOUSEBUTTONDOWN and event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)
        if not self.measuring or self.tapping is None or not (key or (button and self._pad.contains(event.pos))):
            return False
        self.tapping.tap(now_ms)
        if len(self.tapping) == TAPS:
            self.measuring = self.playing = False
            self._measured = True
            self._set_offset(self.tapping.offset_ms())
        return True

    def closed(self) -> None:
        self.app.sound.drum(None)

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Audio offset", self.back, "It moves the drums, never the judging")
        ui.paragraph(self._instructions(), BODY.move_to(height=68), colour=theme.TEXT, centred=True)
        self._pad = ui.rect(_PAD)
        ui.panel(_PAD, theme.mix(theme.BLACK, theme.PANEL, 0.6))
        if self.measuring and self.tapping is not None:
            self._draw_taps(ui, len(self.tapping))
        else:
            self._draw_lamps(ui, now_ms)
        offset_ms = self.app.profile.preferences.audio_offset_ms
        row = Rect(BODY.x, _PAD.bottom + 20, BODY.width, theme.CONTROL_HEIGHT)
        if not self.measuring:
            ui.slider(row, "Offset", offset_ms, range(-MAX_OFFSET_MS, MAX_OFFSET_MS + 1, 5), self._set_offset, " ms")
        first, second, third = columns(row.move(0, 72), 3)
        sound = self.app.sound
        if self.measuring:
            ui.button(second, "Stop", self._stop, colour=theme.MUTED, icon=icons.CROSS)
        elif not sound.available:
            ui.button(second, "Done", self.close)
        elif self._silent:
            ui.button(second, "Turn the sound on", self._turn_sound_on, icon=icons.SPEAKER, primary=True)
        else:
            label = "Tap along again" if self._measured else "Tap along"
            ui.button(first, label, self.measure, colour=theme.GREEN, icon=icons.TARGET, primary=not self._measured)
            test = ("Test the offset", self._start_drums) if self.tapping is None else ("Stop the drums", self._stop)
            ui.button(second, *test, icon=icons.SPEAKER, key="test")
            ui.button(third, "Done", self.close, icon=icons.TICK, primary=self._measured)

    @property
    def _silent(self) -> bool:
        return self.app.sound.muted or not self.app.profile.preferences.volume

    def _instructions(self) -> str:
        if not self.app.sound.available:
            return "There is no sound device, so the game plays in silence. Connect one and start Dead Heat again."
        if self._silent:
            return "The sound is off, and you need to hear the drums."
        if self.measuring:
            return "Listen: tick, tick, tick, BOOM. Press Space, or click below, exactly on each BOOM."
        if self.tapping is not None:
            return "Saved. The large lamp should light just as you hear the BOOM. If not, move the slider."
        return "Wireless headphones and TVs play sound late.\nTap along, and the drums will be sent early to match."

    def _draw_taps(self, ui: Ui, taps: int) -> None:
        ui.add(Control("pad", self._pad, priority=2))
        ui.text(f"{taps} of {TAPS}", (_PAD.centerx, _PAD.centery - 44), 72, theme.GREEN, "center", bold=True, glow=True)
        for tap in range(TAPS):
            at = _PAD.centerx + 56 * (tap - (TAPS - 1) / 2), _PAD.centery + 70
            ui.disc(at, 16, theme.GREEN if tap < taps else theme.LINE, 0 if tap < taps else 3)

    def _draw_lamps(self, ui: Ui, now_ms: float) -> None:
        for beat in (1, 2, 3, 4):
            at, radius = (_PAD.centerx + 180 * (beat - 2.6), _PAD.centery), 64 if beat == 4 else 28
            age_ms = BAR_MS if self.tapping is None else (now_ms - self.tapping.zero_ms - beat * BEAT_MS) % BAR_MS
            light, colour = max(0.0, 1 - age_ms / _LIT_MS), theme.MAGENTA if beat == 4 else theme.CYAN
            if not self.app.profile.preferences.reduced_flashing:
                ui.glow(at, 2.4 * radius, colour, light)
            ui.disc(at, radius, theme.mix(theme.PANEL, colour, light))
            ui.disc(at, radius, colour, 3)

    def _start_drums(self) -> None:
        self.tapping = Tapping(local_ms() + _FIRST_KICK_MS, self.app.profile.preferences.audio_offset_ms)

    def _stop(self) -> None:
        self.tapping, self.measuring, self.playing = None, False, False

    def _set_offset(self, offset_ms: int) -> None:
        self.app.profile.update(audio_offset_ms=offset_ms)

    def _turn_sound_on(self) -> None:
        self.app.profile.update(muted=False, volume=self.app.profile.preferences.volume or 70)

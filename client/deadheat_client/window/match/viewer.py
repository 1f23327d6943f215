"""A replay on the match screen, with a playhead."""

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.window.app import App
from deadheat_client.window.match.photo_finish import PhotoFinishScreen
from deadheat_client.window.match.screen import MatchScreen
from deadheat_client.window.match.sources import ReplaySource
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import Ui

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
SEEK_MS = 2000
NUDGE_MS = 10

_SPEED_KEYS = {pygame.K_MINUS: -1, pygame.K_KP_MINUS: -1, pygame.K_PLUS: 1, pygame.K_EQUALS: 1, pygame.K_KP_PLUS: 1}
_NUDGE_KEYS = {pygame.K_COMMA: -NUDGE_MS, pygame.K_PERIOD: NUDGE_MS}
_TRACK_INSET = 18


class ViewerScreen(MatchScreen):
    footer_height = 90

    def __init__(self, app: App, recording: Recording) -> None:
        super().__init__(app)
        self._recording = recording
        self.replay = ReplaySource(recording)
        self.replay.play(local_ms(), 1.0)
        self.show(self.replay)
        self.frame = self.replay.frame(local_ms())

    def toggle_play(self) -> None:
        replay, now = self.replay, local_ms()
        if replay.playing:
            replay.pause(now)
            return
        if replay.time(now) >= replay.last_ms:
            replay.seek(0, now)
        replay.play(now, replay.speed)

    def set_speed(self, speed: float) -> None:
        self.replay.seek(self.replay.time(local_ms()), local_ms())
        self.replay.speed = speed

    def skip(self, by_ms: float) -> bool:
        self.replay.seek(self.replay.time(local_ms()) + by_ms, local_ms())
        return True

    def covered(self) -> None:
        self.replay.pause(local_ms())

    def update(self, now_ms: float) -> None:
        shown = self.frame
        super().update(now_ms)
        if self.replay.playing:
            self.refresh_ms = 0
        elif shown and self.frame and shown.now_ms != self.frame.now_ms:
            self.app.redraw()

    def shortcut(self, key: int, now_ms: float) -> bool:
        if key == pygame.K_SPACE:
            self.toggle_play()
        elif key in _SPEED_KEYS:
            self.set_speed(SPEEDS[min(max(SPEEDS.index(self.replay.speed) + _SPEED_KEYS[key], 0), len(SPEEDS) - 1)])
        elif key in _NUDGE_KEYS:
            self.replay.pause(now_ms)
            self.skip(_NUDGE_KEYS[key])
        elif key in (pygame.K_HOME, pygame.K_END):
            self.replay.seek(0 if key == pygame.K_HOME else self.replay.last_ms, now_ms)
        else:
            return super().shortcut(key, now_ms)
        return True

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        self._draw_seek_bar(ui, Rect(footer.x + hud.EDGE, footer.y + 7, footer.width - 2 * hud.EDGE, 34), frame)
        self.footer_button(ui, footer, 0, "Back", icons.LEFT, self.back)
        self.mute_button(ui, footer, 1)
        label, icon = ("Pause", icons.PAUSE) if self.replay.playing else ("Play", icons.PLAY)
        self.footer_button(ui, footer, 2, label, icon, self.toggle_play)
        photo = Rect(footer.right - hud.EDGE - 190, footer.bottom - 40, 190, 34)
        speeds = Rect(photo.x - 468, photo.y - 3, 460, 40)
        ui.choice(speeds, "speed", {speed: f"{speed:g}×" for speed in SPEEDS}, self.replay.speed, self.set_speed)
        ui.button(photo, "Photo finish", self._open_photo_finish, colour=theme.GOLD, icon=icons.TARGET, size=17)
        elapsed = f"{wording.clock(frame.now_ms)}.{frame.now_ms % 1000:03}"
        ui.text(elapsed, (speeds.x - 24, photo.centery), anchor="midright")

    def _draw_seek_bar(self, ui: Ui, box: Rect, frame: Frame) -> None:
        track, last_ms = box.inflate(-2 * _TRACK_INSET, 6 - box.height), self.replay.last_ms

        def drag(share: float) -> None:
            self.replay.seek((share * box.width - _TRACK_INSET) / track.width * last_ms, local_ms())

        def step(by: int) -> bool:
            return self.skip(by * SEEK_MS * min(self.replay.speed, 1))

        ui.plate(box, Control("seek", ui.rect(box), self.toggle_play, step, drag, priority=1), theme.CYAN)
        ui.bar(track, frame.now_ms / last_ms, theme.CYAN)
        for call in self._recording.run.story.calls:
            x = track.x + track.width * call.at_ms / last_ms
            ui.fill((x - 1.5, box.y + 7, 3, box.height - 14), theme.GOLD)
        ui.disc((track.x + track.width * frame.now_ms / last_ms, track.centery), 9, theme.TEXT)

    def _open_photo_finish(self) -> None:
        self.app.push(PhotoFinishScreen(self.app, self._recording))

"""The photo finish: the score over time, and the closest calls as stills and in slow motion."""

from functools import partial

import pygame
from pygame import FRect

from deadheat_client.clock import local_ms
from deadheat_client.window import icons, theme
from deadheat_client.window.app import App
from deadheat_client.window.match import wording
from deadheat_client.window.match.chart import draw_chart
from deadheat_client.window.match.contest import Contest, draw_lanes
from deadheat_client.window.match.frame import Frame
from deadheat_client.window.match.recording import Recording
from deadheat_client.window.match.soundtrack import Soundtrack
from deadheat_client.window.match.sources import ReplaySource
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.stage import columns
from deadheat_client.window.ui import BODY, Ui
from deadheat_protocol.story import CLOSEST_CALLS

SLOW_MOTION = 0.1

_STILL = FRect(BODY.x, 104, 720, 420)
_CHART = FRect(BODY.x, 538, 720, 162)
_SIDE = FRect(BODY.x + 740, 104, BODY.width - 740, 596)
_FILM_EDGE = 22


class PhotoFinishScreen(Screen):
    def __init__(self, app: App, recording: Recording) -> None:
        super().__init__(app)
        self._recording = recording
        self.contests = [Contest.of(call, recording) for call in recording.run.story.calls]
        self.chosen = 0
        self._reel: list[ReplaySource] = []
        self._soundtrack = Soundtrack(app.sound)
        self.frame = self._still()

    @property
    def in_slow_motion(self) -> bool:
        return bool(self._reel)

    def choose(self, index: int) -> None:
        self.chosen, self._reel, self.refresh_ms = index, [], None
        self.controls.choose("slow motion")
        self.frame = self._still()
        self.app.redraw()

    def toggle_slow_motion(self) -> None:
        if self._reel or not self.contests:
            self.choose(self.chosen)
            return
        self._reel = [ReplaySource(self._recording, span) for span in self.contests[self.chosen].spans_ms]
        self._reel[0].play(local_ms(), SLOW_MOTION)
        self._soundtrack, self.refresh_ms = Soundtrack(self.app.sound), 0

    def update(self, now_ms: float) -> None:
        if not self._reel:
            return
        self.frame = self._reel[0].frame(now_ms)
        self._soundtrack.follow(self.frame, now_ms)
        if not self._reel[0].playing:
            del self._reel[0]
            if self._reel:
                self._reel[0].play(now_ms, SLOW_MOTION)
            else:
                self.choose(self.chosen)

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        if event.type != pygame.KEYDOWN or not self.contests:
            return False
        if event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self.choose((self.chosen + (1 if event.key == pygame.K_RIGHT else -1)) % len(self.contests))
        elif event.key == pygame.K_SPACE:
            self.toggle_slow_motion()
        else:
            return False
        return True

    def draw(self, ui: Ui, now_ms: float) -> None:
        result = self._recording.replay.result
        note = f"{games.title(result.game)} · {wording.local_time(result.ended_at)}"
        ui.page("Photo finish", self.back, note, theme.GOLD)
        self._draw_film(ui)
        draw_chart(ui, _CHART, self._recording.run.story, self.chosen)
        if self.contests:
            self._draw_contest(ui, self.contests[self.chosen])
        else:
            ui.panel(_SIDE, None)
            empty = "No close calls: no two players scored on the same chance.\nThey appear here when it is tight."
            ui.paragraph(empty, _SIDE.inflate(-48, 0), centred=True)

    def _still(self) -> Frame:
        run = self._recording.run
        at_ms = self.contests[self.chosen].call.at_ms if self.contests else run.outcome.end_ms
        return ReplaySource(self._recording, (at_ms, at_ms)).frame(0)

    def _draw_film(self, ui: Ui) -> None:
        """The picture, between the perforated edges of a strip of film that moves with match time."""
        frame, picture = self.frame, _STILL.inflate(-8, -2 * _FILM_EDGE)
        ui.panel(_STILL, theme.BLACK, None)
        frame.view.draw(ui.surface, ui.rect(picture), frame.scene(None, {}, reduced_flashing=True))
        pitch = 30
        for hole in range(int(_STILL.width / pitch) - 1):
            x = _STILL.x + 8 + pitch * (hole + -frame.now_ms / 40 % 1)
            for y in (_STILL.y + 7, _STILL.bottom - 16):
                ui.surface.fill(theme.LINE, ui.rect((x, y, 14, 9)))
        label = f"{SLOW_MOTION}× · " * self.in_slow_motion + f"{frame.now_ms / 1000:.3f} s"
        plate = FRect(0, 0, ui.width(label, theme.SMALL) + 28, 28).move_to(center=(_STILL.centerx, _STILL.bottom - 8))
        ui.frame(_STILL, theme.GOLD, 0.6)
        ui.panel(plate, theme.GOLD, None)
        ui.text(label, plate.center, theme.SMALL, theme.BLACK, "center", bold=True)

    def _draw_contest(self, ui: Ui, contest: Contest) -> None:
        tabs = columns(_SIDE.move_to(height=42), CLOSEST_CALLS, 6)
        for index, (other, tab) in enumerate(zip(self.contests, tabs, strict=False)):
            ui.card(tab, f"call {index + 1}", partial(self.choose, index), theme.GOLD)
            if chosen := index == self.chosen:
                ui.panel(tab.inflate(-6, -6), theme.GOLD, None)
            ink = theme.BLACK if chosen else theme.TEXT
            ui.text(f"{other.call.margin_ms} ms", tab.center, 16, ink, "center", bold=chosen, max_width=tab.width - 6)
        margin_ms, at = contest.call.margin_ms, (_SIDE.centerx, _SIDE.y + 92)
        headline, size = (f"{margin_ms} ms", 76) if margin_ms else ("DEAD HEAT", 64)
        ui.text(headline, at, size, theme.GOLD, "center", bold=True, glow=True, max_width=_SIDE.width)
        ui.paragraph(contest.sentence, FRect(_SIDE.x, _SIDE.y + 138, _SIDE.width, 58), 19, theme.TEXT, centred=True)
        playhead_ms = self.frame.now_ms if self.in_slow_motion else None
        draw_lanes(ui, FRect(_SIDE.x, _SIDE.y + 206, _SIDE.width, 290), contest, playhead_ms)
        legend = "Shape: the click. Ring: the server hears of it."
        ui.text(legend, (_SIDE.centerx, _SIDE.y + 518), 14, theme.MUTED, "center")
        label, icon = ("Stop", icons.PAUSE) if self.in_slow_motion else ("Slow motion (Enter)", icons.PLAY)
        box = FRect(_SIDE.x, _SIDE.bottom - 56, _SIDE.width, 56)
        ui.button(box, label, self.toggle_slow_motion, colour=theme.GOLD, icon=icon, primary=True, key="slow motion")

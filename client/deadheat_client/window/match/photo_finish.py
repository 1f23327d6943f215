"""The photo finish: the score over time, and the closest calls as stills and in slow motion."""

from functools import partial

import pygame
from msgspec.structs import replace

from deadheat_client.clock import local_ms
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match.chart import draw_chart
from deadheat_client.presentation.match.contest import Contest, draw_lanes
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.stills import draw_film
from deadheat_client.presentation.sound.soundtrack import Soundtrack
from deadheat_client.window.app import App
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.story import CLOSEST_CALLS

SLOW_MOTION = 0.1

_STILL = Rect(BODY.x, 104, 720, 420)
_CHART = Rect(BODY.x, 538, 720, 162)
_SIDE = Rect(BODY.x + 740, 104, BODY.width - 740, 596)
_SLOW_MOTION_KEY = "slow motion"


class PhotoFinishScreen(Screen):
    def __init__(self, app: App, recording: Recording) -> None:
        super().__init__(app)
        self._recording = recording
        self.contests = [Contest.of(call, recording) for call in recording.run.story.calls]
        self.chosen = 0
        self.playhead_ms: int | None = None
        """Where slow motion has got to, on the axis of the contest's lanes."""
        self._rolled_at = 0.0
        self._soundtrack = Soundtrack(app.sound)
        self.frames = self._expose()

    def choose(self, index: int) -> None:
        self.chosen, self.playhead_ms, self.refresh_ms = index, None, None
        self.frames = self._expose()
        self.controls.choose(_SLOW_MOTION_KEY)
        self.app.redraw()

    def toggle_slow_motion(self) -> None:
        if self.playhead_ms is None:
            self.playhead_ms, self._rolled_at, self.refresh_ms = self.contests[self.chosen].span_ms[0], local_ms(), 0
        else:
            self.choose(self.chosen)

    def update(self, now_ms: float) -> None:
        if self.playhead_ms is None:
            return
        first_ms, last_ms = self.contests[self.chosen].span_ms
        self.playhead_ms = first_ms + int(SLOW_MOTION * (now_ms - self._rolled_at))
        if self.playhead_ms > last_ms:
            self.choose(self.chosen)
        else:
            self.frames = self._expose()
            self._soundtrack.follow(self.frames[0], now_ms)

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
        seats = self.contests[self.chosen].seats if self.contests else []
        draw_film(ui, _STILL, self.frames, seats, "" if self.playhead_ms is None else f"{SLOW_MOTION}× · ")
        draw_chart(ui, _CHART, self._recording.run.story, self.chosen)
        if self.contests:
            self._draw_contest(ui, self.contests[self.chosen])
        else:
            ui.panel(_SIDE, None)
            empty = "No close calls: no two players scored on the same chance.\nThey appear here when it is tight."
            ui.paragraph(empty, _SIDE.inflate(-48, 0), centred=True)

    def _expose(self) -> list[Frame]:
        if not self.contests:
            return [self._recording.frame(self._recording.run.outcome.end_ms)]
        contest = self.contests[self.chosen]
        return [_only(contest.seats, self._recording.frame(at_ms)) for at_ms in contest.moments_ms(self.playhead_ms)]

    def _draw_contest(self, ui: Ui, contest: Contest) -> None:
        tabs = columns(_SIDE.move_to(height=46), CLOSEST_CALLS, 6)
        for index, (other, tab) in enumerate(zip(self.contests, tabs, strict=False)):
            ui.card(tab, f"call {index + 1}", partial(self.choose, index), theme.GOLD)
            if chosen := index == self.chosen:
                ui.panel(tab.inflate(-6, -6), theme.GOLD, None)
            ink = theme.BLACK if chosen else theme.TEXT
            ui.text(f"call {index + 1}", (tab.centerx, tab.y + 14), 13, ink if chosen else theme.MUTED, "center")
            margin, at = f"{other.call.margin_ms} ms", (tab.centerx, tab.y + 31)
            ui.text(margin, at, 16, ink, "center", bold=True, max_width=tab.width - 6)
        margin_ms, at = contest.call.margin_ms, (_SIDE.centerx, _SIDE.y + 96)
        headline, size = (f"{margin_ms} ms", 76) if margin_ms else ("DEAD HEAT", 64)
        ui.text(headline, at, size, theme.GOLD, "center", bold=True, glow=True, max_width=_SIDE.width)
        ui.paragraph(contest.sentence, Rect(_SIDE.x, _SIDE.y + 140, _SIDE.width, 58), 19, theme.TEXT, centred=True)
        draw_lanes(ui, Rect(_SIDE.x, _SIDE.y + 206, _SIDE.width, 290), contest, self.playhead_ms)
        legend = "Shape: the click. Ring: the server hears of it."
        ui.text(legend, (_SIDE.centerx, _SIDE.y + 518), 14, theme.MUTED, "center")
        label, icon = ("Slow motion (Enter)", icons.PLAY) if self.playhead_ms is None else ("Stop", icons.PAUSE)
        box = Rect(_SIDE.x, _SIDE.bottom - 56, _SIDE.width, 56)
        ui.button(box, label, self.toggle_slow_motion, colour=theme.GOLD, icon=icon, primary=True, key=_SLOW_MOTION_KEY)


def _only(seats: list[int], frame: Frame) -> Frame:
    """Just these seats' pointers and clicks. Anything else, such as the last stage's results, would be misread."""
    verdicts = tuple(verdict for verdict in frame.step.verdicts if verdict.hit is not None and verdict.seat in seats)
    pointers = [pointer if seat in seats else None for seat, pointer in enumerate(frame.pointers)]
    return replace(frame, step=replace(frame.step, verdicts=verdicts), pointers=pointers)

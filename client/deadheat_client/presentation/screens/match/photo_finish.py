"""The photo finish: the score over time, and the closest calls as stills and in slow motion."""

from msgspec.structs import replace

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.chart import draw_chart
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.match.contest import Contest, draw_lanes
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.stills import draw_film
from deadheat_client.presentation.screens.match.clipping import clip_action
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.sound.soundtrack import Soundtrack
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action, Choice
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Child, Columns, Picture, Stack, Text, muted
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.close_calls import call_time
from deadheat_protocol.text.results import game_title

SLOW_MOTION = 0.1


class PhotoFinishModel(Model):
    def __init__(self, app: App, recording: Recording) -> None:
        super().__init__(app)
        self.recording = recording
        self.contests = [Contest.of(call, recording) for call in recording.run.story.calls]
        self.chosen = 0
        self.playhead_ms: int | None = None
        """Where slow motion has got to, on the axis of the contest's lanes."""
        self._rolled_at = 0.0
        self._soundtrack = Soundtrack(self.sound)
        self.frames = self._expose()

    @property
    def contest(self) -> Contest | None:
        return self.contests[self.chosen] if self.contests else None

    @property
    def headline(self) -> str:
        margin_ms = self.contest.call.margin_ms if self.contest else 0
        return figures.milliseconds(margin_ms) if margin_ms else tr("Dead heat")

    def layout(self, now_ms: float) -> Screen:
        result, moving = self.recording.replay.result, self.playhead_ms is not None
        stills = Picture(tr("The moment of the call"), self.paint_stills, (480, 330), moving=moving)
        side: Child = muted(tr("No close calls: no two players scored on the same chance."))
        slow_motion = None
        if contest := self.contest:
            calls = {index: figures.milliseconds(each.call.margin_ms) for index, each in enumerate(self.contests)}
            side = (
                len(calls) > 1 and Choice("call", tr("Close call"), calls, self.chosen, self.choose, theme.GOLD),
                Stack(
                    Text(self.headline, "headline", theme.GOLD),
                    contest.sentence,
                    muted(call_time(contest.call)),
                    tight=True,
                ),
                Picture(
                    tr("When each click was made, and when it arrived"), self.paint_lanes, (380, 250), moving=moving
                ),
                muted(tr("A shape is a click being made. A ring is its arrival at the server.")),
            )
            label, icon = (tr("Stop"), icons.PAUSE) if moving else (tr("Slow motion"), icons.PLAY)
            slow_motion = Action("slow_motion", label, self.toggle_slow_motion, "primary", icon=icon, colour=theme.GOLD)
        chart = Picture(tr("Score over time"), self.paint_chart, (380, 160))
        body = Columns(Stack(stills, chart), Stack(side, centred=True), least_em=15, weights=(1.3, 1))
        note = figures.joined(game_title(result.game), figures.local_time(result.ended_at))
        actions = slow_motion, clip_action(self, self._clip)
        return Page(tr("Photo finish"), self.back, body, actions=actions, note=note, colour=theme.GOLD, to_top=moving)

    def choose(self, index: int) -> None:
        self.chosen, self.playhead_ms, self.refresh_ms = index, None, None
        self.frames = self._expose()
        self.app.redraw()

    def toggle_slow_motion(self) -> None:
        if self.playhead_ms is None:
            self.playhead_ms, self.refresh_ms = self.contests[self.chosen].span_ms[0], 0
            self._rolled_at = self.platform.now_ms()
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

    def shortcut(self, key: str, now_ms: float) -> bool:
        if not self.contests or key not in ("left", "right", "space"):
            return False
        if key == "space":
            self.toggle_slow_motion()
        else:
            self.choose((self.chosen + (1 if key == "right" else -1)) % len(self.contests))
        return True

    def paint_stills(self, stage: Stage, box: Rect) -> None:
        stage.painter.markers = self.recording.replay.result.markers
        seats = self.contest.seats if self.contest else []
        draw_film(stage, box, self.frames, seats, "" if self.playhead_ms is None else f"{SLOW_MOTION}× · ")

    def paint_chart(self, stage: Stage, box: Rect) -> None:
        stage.painter.markers = self.recording.replay.result.markers
        draw_chart(stage, box, self.recording.run.story, self.chosen)

    def paint_lanes(self, stage: Stage, box: Rect, *, pings: bool = True) -> None:
        stage.painter.markers = self.recording.replay.result.markers
        if self.contest:
            draw_lanes(stage, box, self.contest, self.playhead_ms, pings=pings)

    def _clip(self) -> Clip:
        at_ms = self.contest.call.moment_ms if self.contest else self.recording.run.outcome.end_ms
        return Clip.around(self.recording, at_ms)

    def _expose(self) -> list[Frame]:
        if not self.contests:
            return [self.recording.frame(self.recording.run.outcome.end_ms)]
        contest = self.contests[self.chosen]
        return [_only(contest.seats, self.recording.frame(at_ms)) for at_ms in contest.moments_ms(self.playhead_ms)]


def _only(seats: list[int], frame: Frame) -> Frame:
    """The frame with just these seats' pointers and clicks.

    Anything else, such as the last stage's results, would be misread.
    """
    verdicts = tuple(verdict for verdict in frame.step.verdicts if verdict.hit is not None and verdict.seat in seats)
    pointers = [pointer if seat in seats else None for seat, pointer in enumerate(frame.pointers)]
    return replace(frame, step=replace(frame.step, verdicts=verdicts), pointers=pointers)

"""A close call, laid out as a race: a lane for each player, from the click to its arrival at the server."""

from msgspec import Struct

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, rows
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.stage import Stage
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Call, Input
from deadheat_protocol.text import figures
from deadheat_protocol.text.close_calls import call_words, tap_words
from deadheat_protocol.text.people import seat_names

_LEAD_IN_MS = 300
_LEAD_OUT_MS = 250
_SHORTEST_AXIS_MS = 60
_DASH = 9


class Lane(Struct, frozen=True):
    name: str
    input: Input
    timing_ms: int
    """The reaction time or the signed error: where the click stands on the axis that the lanes share."""

    @property
    def late_ms(self) -> int:
        return self.input.arrival_ms - self.input.stamp


class Contest(Struct, frozen=True):
    """A close call with a lane for each of its two moves. The winner's lane is first."""

    call: Call
    lanes: tuple[Lane, ...]
    result: Result

    @classmethod
    def of(cls, call: Call, recording: Recording) -> "Contest":
        result = recording.replay.result
        names = seat_names(result.players)
        lanes = [
            Lane(names[click.seat], click, click.stamp if click.timing_ms is None else click.timing_ms)
            for click in call.inputs
        ]
        return cls(call, tuple(lanes), result)

    @property
    def seats(self) -> list[int]:
        return [lane.input.seat for lane in self.lanes]

    @property
    def sentence(self) -> str:
        return call_words(self.call, self.result)

    @property
    def span_ms(self) -> tuple[int, int]:
        """What slow motion plays, on the lanes' axis."""
        timings = [lane.timing_ms for lane in self.lanes]
        return min(timings) - _LEAD_IN_MS, max(timings) + _LEAD_OUT_MS

    def moments_ms(self, playhead_ms: int | None) -> list[int]:
        """The match times to picture: one for a race, or else one for each lane. With no playhead, the clicks."""
        lanes = self.lanes[-1:] if self.call.is_race else self.lanes
        return [
            max(0, lane.input.stamp + (0 if playhead_ms is None else playhead_ms - lane.timing_ms)) for lane in lanes
        ]


def draw_lanes(stage: Stage, box: Rect, contest: Contest, playhead_ms: int | None, *, pings: bool) -> None:
    """Paint a close call's lanes. With a playhead, only what has happened by then is shown."""
    marks = [mark for lane in contest.lanes for mark in (lane.timing_ms, lane.timing_ms + lane.late_ms)]
    line_ms = contest.lanes[0].timing_ms if contest.call.is_race else 0
    first_ms, last_ms = min(line_ms, *marks), max(line_ms, *marks)
    span_ms = max(last_ms - first_ms, _SHORTEST_AXIS_MS)
    left, width = box.x + 44, box.width - 88

    def x_of(ms: float) -> float:
        return left + width * (ms - first_ms) / span_ms

    for place, (lane, row) in enumerate(zip(contest.lanes, rows(box, len(contest.lanes), 8), strict=True)):
        click, colour = lane.input, stage.painter.seat_colour(lane.input.seat)
        stage.panel(row, theme.mix(theme.BLACK, colour, 0.07), theme.mix(theme.LINE, colour, 0.35))
        timing = figures.milliseconds(lane.timing_ms) if contest.call.is_race else tap_words(click)
        drawn = stage.text(
            timing, (row.right - 16, row.y + 23), colour=colour, anchor="midright", bold=True, max_width=row.width / 2
        )
        named = stage.text(lane.name, (row.x + 16, row.y + 23), bold=True, max_width=drawn.x - row.x - 60)
        if traits_of(contest.result.game).first_earns and not (place and contest.call.margin_ms):
            stage.icon(icons.CROWN, (named.right + 18, row.y + 22), 10, theme.GOLD)
        y = row.y + 58
        stage.stroke([(row.x + 16, y), (row.right - 16, y)], theme.LINE, 1.4)
        stage.stroke([(x_of(line_ms), y - 17), (x_of(line_ms), y + 17)], theme.GOLD, 2)
        since_ms = lane.late_ms if playhead_ms is None else playhead_ms - lane.timing_ms
        if playhead_ms is None or since_ms >= 0:
            journey = x_of(lane.timing_ms), x_of(lane.timing_ms + min(since_ms, lane.late_ms))
            _draw_journey(stage, click.seat, journey, y, arrived=since_ms >= lane.late_ms)
        elif (x := x_of(lane.timing_ms + since_ms)) > row.x + 16:
            stage.disc((x, y), 4, colour)
        facts = {
            tr("made at"): figures.seconds(click.stamp, 3),
            tr("arrived after"): figures.milliseconds(lane.late_ms),
        }
        if pings:
            facts[tr("round trip")] = figures.milliseconds(click.rtt_ms)
        room = row.width / len(facts)
        for index, (label, value) in enumerate(facts.items()):
            x = row.x + room * (index + 0.5)
            stage.text(label, (x, row.bottom - 33), 14, theme.MUTED, "center", max_width=room - 8)
            stage.text(value, (x, row.bottom - 14), theme.SMALL, anchor="center", max_width=room - 8)


def _draw_journey(stage: Stage, seat: int, journey: tuple[float, float], y: float, *, arrived: bool) -> None:
    (start, end), colour = journey, stage.painter.seat_colour(seat)
    for x in range(round(start), round(end) - _DASH, _DASH + 5):
        stage.stroke([(x, y), (x + _DASH, y)], theme.dim(colour, 0.75), 3)
    if arrived:
        stage.disc((end, y), 8, theme.BLACK)
    stage.disc((end, y), 8 if arrived else 5, colour if arrived else theme.WHITE, 2.4 if arrived else 0)
    stage.glow((start, y), 34, colour, 0.8)
    stage.seat(seat, (start, y), 11)

"""Where things lie on the page's charts, in per cent of the width and height, so that a chart fits any screen."""

from collections.abc import Sequence
from itertools import count
from math import ceil, floor

from msgspec import Struct

from deadheat_protocol.match.story import Call, Story
from deadheat_protocol.text import figures
from deadheat_protocol.text.close_calls import call_flags
from deadheat_protocol.wire.api import PlayerPage

_MOST_INTERVALS = 5
_SHORTEST_CALL_MS = 20
_FLAGS_APART = 0.03


class Axis(Struct, frozen=True):
    low: float
    high: float

    def per_cent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


class Line(Struct, frozen=True):
    points: tuple[tuple[float, float], ...]

    @property
    def path(self) -> str:
        return "M" + " ".join(f"{x:g},{y:g}" for x, y in self.points)


class Chart(Struct, frozen=True):
    """A chart on a page: a line for each seat, the labels along each axis, and the numbers of the close calls."""

    lines: tuple[Line, ...]
    across: tuple[tuple[float, str], ...]
    up: tuple[tuple[float, str], ...]
    flags: tuple[tuple[float, str], ...] = ()


def score_chart(story: Story) -> Chart:
    """Each seat's score as steps over the length of the match."""
    length_ms = max(story.length_ms, 1000)
    times = Axis(0, length_ms)
    scores, labels = _upright([0, *(score for series in story.series for _, score in series)])
    lines = []
    for series in story.series:
        points = [(0.0, scores.per_cent(0))]
        for at_ms, score in series:
            points += [(times.per_cent(at_ms), points[-1][1]), (times.per_cent(at_ms), scores.per_cent(score))]
        lines.append(Line((*points, (100, points[-1][1]))))
    seconds = range(0, length_ms // 1000 + 1, _round_step(length_ms / 1000))
    across = tuple((times.per_cent(second * 1000), figures.seconds(1000 * second)) for second in seconds)
    flags = tuple(
        (round(100 * share, 2), ",".join(map(str, numbers))) for share, numbers in call_flags(story, _FLAGS_APART)
    )
    return Chart(tuple(lines), across, labels, flags)


def rating_chart(page: PlayerPage) -> Chart:
    ratings, history = figures.rating_series(page), page.history
    matches = Axis(0, len(ratings) - 1)
    heights, labels = _upright(ratings)
    line = Line(tuple((matches.per_cent(index), heights.per_cent(rating)) for index, rating in enumerate(ratings)))
    return Chart((line,), ((0, history[0].ended_at[:10]), (100, history[-1].ended_at[:10])), labels)


def call_axis(call: Call) -> Axis:
    """The time axis of a close call's chart, from the first press to the last arrival at the server."""
    times = [ms for move in call.inputs for ms in (move.stamp, move.arrival_ms)]
    return Axis(min(times), max(*times, min(times) + _SHORTEST_CALL_MS))


def error_axis(call: Call) -> Axis:
    """The axis of a chart of timing errors. It reaches as far early as late, with perfect timing in the middle."""
    most_ms = max(_SHORTEST_CALL_MS // 2, *(abs(move.timing_ms or 0) for move in call.inputs))
    return Axis(-most_ms, most_ms)


def _upright(values: Sequence[float]) -> tuple[Axis, tuple[tuple[float, str], ...]]:
    """A vertical axis between round numbers that holds the values, with the highest at the top, and its labels."""
    least, most = min(values), max(values)
    step = _round_step(max(most - least, 10))
    low = floor(least / step) * step
    high = max(ceil(most / step) * step, low + step)
    axis = Axis(high, low)
    return axis, tuple((abs(axis.per_cent(value)), str(value)) for value in range(low, high + 1, step))


def _round_step(span: float) -> int:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if span <= step * _MOST_INTERVALS))

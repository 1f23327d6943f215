"""Charts: the score over a match, and a rating over many."""

from collections.abc import Sequence
from itertools import pairwise

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.language import number, tr
from deadheat_protocol.match.story import Story
from deadheat_protocol.text import figures
from deadheat_protocol.text.close_calls import call_flags

_LINES = 4
_FILL_ALPHA = 0.2

Series = tuple[tuple[int, int], ...]


def draw_chart(stage: Stage, box: Rect, story: Story, chosen: int | None = None) -> None:
    """A stepped line for each seat, under a numbered flag for each close call."""
    stage.panel(box, theme.mix(theme.BLACK, theme.PANEL, 0.6))
    stage.text(
        tr("Score over time").upper(), (box.x + 14, box.y + 16), 14, theme.MUTED, bold=True, max_width=box.width - 28
    )
    plot = Rect(box.x + 70, box.y + 52, box.width - 98, box.height - 80)
    top = round_above(max((score for series in story.series for _, score in series), default=0))
    length_ms = max(story.length_ms, 1)
    for line in range(0, _LINES + 1, 1 if plot.height > 110 else 2):
        y = plot.bottom - plot.height * line / _LINES
        stage.fill((plot.x, y, plot.width, 1.4), theme.mix(theme.PANEL, theme.LINE, 0.6))
        stage.text(number(top * line // _LINES), (plot.x - 10, y), 14, theme.MUTED, "midright", max_width=58)
    for line in range(_LINES + 1):
        at = plot.x + plot.width * line / _LINES, box.bottom - 15
        stage.text(figures.clock(length_ms * line // _LINES), at, 14, theme.MUTED, "center")
    for share, numbers in call_flags(story, 26 / plot.width):
        x, label, is_chosen = (
            plot.x + plot.width * share,
            ",".join(map(str, numbers)),
            chosen is not None and chosen + 1 in numbers,
        )
        colour = theme.GOLD if is_chosen else theme.LINE
        stage.stroke([(x, plot.y - 12), (x, plot.bottom)], colour, 1.4)
        stage.panel(Rect.at((x, plot.y - 14), stage.width(label, 14) + 10, 19), colour, None)
        stage.text(label, (x, plot.y - 14), 14, theme.BLACK if is_chosen else theme.TEXT, "center", bold=True)
    stage.painter.layer(stage.rect(plot), _curves, story.series, length_ms, top, round(2.4 * stage.scale), blend="over")
    for seat, series in enumerate(story.series):
        stage.seat(seat, (plot.right + 12, plot.bottom - plot.height * (series[-1][1] if series else 0) / top), 8)


def draw_rating_chart(stage: Stage, box: Rect, ratings: Sequence[float], colour: Colour) -> None:
    stage.panel(box, theme.BLACK)
    if len(ratings) < 2:
        return
    plot = Rect(box.x + 68, box.y + 24, box.width - 90, box.height - 48)
    low, high = min(ratings), max(*ratings, min(ratings) + 1)
    for level, y in ((high, plot.y), (low, plot.bottom)):
        stage.stroke([(plot.x, y), (plot.right, y)], theme.LINE, 1)
        stage.text(f"{level:.0f}", (plot.x - 10, y), theme.SMALL, theme.MUTED, "midright")
    points = [
        (plot.x + plot.width * index / (len(ratings) - 1), plot.bottom - plot.height * (rating - low) / (high - low))
        for index, rating in enumerate(ratings)
    ]
    stage.stroke(points, colour, 3)
    stage.glow(points[-1], 22, colour)
    stage.disc(points[-1], 5, theme.WHITE)


def round_above(score: int) -> int:
    """The top of an axis that holds `score` and falls into round steps."""
    unit = 10
    while 8 * unit * _LINES < score:
        unit *= 10
    return next(
        top for tenths in (10, 15, 20, 25, 30, 40, 50, 60, 80) if (top := tenths * unit * _LINES // 10) >= score
    )


def _curves(painter: Painter, lines: tuple[Series, ...], length_ms: int, top: int, width: int) -> None:
    right, floor = painter.area.width - 1, painter.area.height - 1 - width // 2
    paths = []
    for series in lines:
        # One step a column at most, however long the match.
        steps: dict[float, float] = {
            round(right * at_ms / length_ms): round(floor - (floor - width) * score / top) for at_ms, score in series
        }
        path: list[Point] = [(0, floor)]
        for x, y in steps.items():
            path += [(x, path[-1][1]), (x, y)]
        paths.append([*path, (right, path[-1][1])])
    for seat, path in enumerate(paths):
        painter.polygon((*path, (right, floor)), painter.seat_colour(seat), _FILL_ALPHA / len(paths))
    for seat, path in enumerate(paths):
        # Every piece is level or upright, so it is a thin box.
        for (x, y), (to_x, to_y) in pairwise(path):
            box = x - width // 2, min(y, to_y) - width // 2, to_x - x + width, abs(to_y - y) + width
            painter.fill(box, painter.seat_colour(seat))

"""The charts of a player's own play: a figure over time, and the spread of one match's timing."""

from collections.abc import Callable

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.progress.figures import Trend
from deadheat_client.progress.timing import Histogram
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures

_GROUND = theme.mix(theme.BLACK, theme.PANEL, 0.6)
_RULE = theme.mix(theme.PANEL, theme.LINE, 0.6)
_LABEL = 14
_MOST_DOTS = 25


def draw_trend(stage: Stage, box: Rect, title: str, trend: Trend, write: Callable[[int], str], colour: Colour) -> None:
    stage.panel(box, _GROUND)
    stage.text(title.upper(), (box.x + 14, box.y + 20), 15, theme.MUTED, bold=True, max_width=box.width - 28)
    low, high = round(min(trend.points)), round(max(trend.points))
    labels = write(high), write(low)
    margin = 22 + max(stage.width(label, _LABEL) for label in labels)
    plot = Rect(box.x + margin, box.y + 48, box.width - margin - 20, box.height - 84)
    for label, y in zip(labels, (plot.y, plot.bottom) if high > low else (plot.centery,), strict=False):
        stage.fill((plot.x, y, plot.width, 1.4), _RULE)
        stage.text(label, (plot.x - 8, y), _LABEL, theme.MUTED, "midright")
    last = len(trend.points) - 1
    points = [
        (
            plot.x + plot.width * (index / last if last else 0.5),
            plot.bottom - plot.height * (min(1, max(0, (value - low) / (high - low))) if high > low else 0.5),
        )
        for index, value in enumerate(trend.points)
    ]
    if last:
        stage.stroke(points, colour, 2.2)
    for point in points if last < _MOST_DOTS else points[-1:]:
        stage.disc(point, 3.5, colour)
    stage.glow(points[-1], 22, colour, 0.8)
    y = box.bottom - 16
    stage.text(figures.day_name(trend.last_day), (plot.right, y), _LABEL, theme.MUTED, "midright")
    if trend.first_day != trend.last_day:
        first = figures.day_name(trend.first_day, with_year=trend.first_day.year != trend.last_day.year)
        stage.text(first, (plot.x, y), _LABEL, theme.MUTED, max_width=plot.width / 2)


def draw_histogram(stage: Stage, box: Rect, chart: Histogram, own: Colour, rival: tuple[str, Colour]) -> None:
    """The player's timings are solid bars, the rival's hollow ones, and what is usual is a line."""
    stage.panel(box, _GROUND)
    stage.text(
        tr("Your timing").upper(), (box.x + 14, box.y + 16), 14, theme.MUTED, bold=True, max_width=box.width - 28
    )
    plot = Rect(box.x + 18, box.y + 52, box.width - 36, box.height - 80)
    step, tallest = plot.width / len(chart.own), max(*chart.own, *chart.rival, *chart.usual)
    width = (step - 4) / (2 if chart.rival else 1)

    def bar(index: int, share: float, slot: int) -> Rect:
        height = max(3, plot.height * share / tallest)
        return Rect(plot.x + step * index + 2 + width * slot, plot.bottom - height, width, height)

    for index, share in enumerate(chart.own):
        if share:
            stage.fill(bar(index, share, 0), own)
    for index, share in enumerate(chart.rival):
        if share:
            _hollow(stage, bar(index, share, 1), rival[1])
    if chart.usual:
        heights = (plot.bottom - plot.height * share / tallest for share in chart.usual)
        stage.stroke([(plot.x + step * (index + 0.5), y) for index, y in enumerate(heights)], theme.TEXT, 1.6)
    _draw_axis(stage, plot, chart)
    _draw_legend(stage, (plot.x, box.y + 38), plot.right, chart, own, rival)


def _hollow(stage: Stage, box: Rect, colour: Colour) -> None:
    stage.painter.panel(stage.rect(box), theme.mix(_GROUND, colour, 0.2), colour, 0, 1.6 * stage.scale)


def _draw_axis(stage: Stage, plot: Rect, chart: Histogram) -> None:
    y = plot.bottom + 15
    stage.fill((plot.x, plot.bottom, plot.width, 1.4), theme.LINE)
    if chart.kind == "error":
        stage.fill((plot.centerx - 1, plot.y, 2, plot.height), theme.MUTED)
        labels = [figures.off_the_mark(ms) for ms in (chart.from_ms, 0, chart.to_ms)]
    else:
        labels = [figures.milliseconds(ms) for ms in (chart.from_ms, (chart.from_ms + chart.to_ms) // 2, chart.to_ms)]
    stage.text(labels[0], (plot.x, y), _LABEL, theme.MUTED, max_width=plot.width / 3)
    stage.text(labels[1], (plot.centerx, y), _LABEL, theme.MUTED, "center", max_width=plot.width / 3 - 8)
    stage.text(labels[2], (plot.right, y), _LABEL, theme.MUTED, "midright", max_width=plot.width / 3)


def _draw_legend(
    stage: Stage, at: Point, right: float, chart: Histogram, own: Colour, rival: tuple[str, Colour]
) -> None:
    x, y = at
    stage.fill((x, y - 6, 12, 12), own)
    x = stage.text(tr("You"), (x + 18, y), _LABEL).right + 18
    if chart.usual:
        stage.fill((x, y - 1, 14, 2), theme.TEXT)
        x = stage.text(tr("Usual"), (x + 20, y), _LABEL).right + 18
    if chart.rival:
        _hollow(stage, Rect(x, y - 6, 12, 12), rival[1])
        stage.text(rival[0], (x + 18, y), _LABEL, max_width=right - x - 18)

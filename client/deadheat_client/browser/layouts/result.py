"""A match's result."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.widgets import (
    absence,
    accent,
    actions,
    button,
    columns,
    muted,
    name,
    picture,
    row,
    seat_mark,
    text,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.presentation.models.match.result import ResultModel, ResultRow
from deadheat_client.presentation.models.match.review import Review

_CHART = 460, 190


def result_page(model: EndingMatchModel, report: ResultModel) -> Element:
    words, colour = report.headline
    following = model.next_action
    chart = picture("The scores through the match", report.paint_chart, _CHART)
    return html(
        "main.screen.result",
        html("h1.headline", html("bdi", words), style=accent(colour)),
        muted(report.subtitle),
        html("ol.placings", (_placing(report, each) for each in report.rows)),
        text(report.review.lesson, colour=theme.GOLD) if report.review else None,
        bool(model.line) and html("p", model.line, role="status"),
        columns(
            chart if report.recording.value else absence(report.recording),
            timing_picture(report.review) if report.review else None,
        ),
        html(".row.more", (button(*action, colour=theme.MUTED) for action in model.more_actions)),
        actions(
            following and button(*following, colour=theme.GOLD if model.next_is_asked else theme.GREEN, primary=True),
            button(*report.photo_finish, colour=theme.GOLD, icon=icons.TARGET, primary=not following),
            button(*report.replay, icon=icons.PLAY),
            button("Leave", model.leave, colour=theme.MUTED, icon=icons.LEFT),
        ),
        tabindex=-1,
    )


def timing_picture(review: Review) -> Element:
    return picture("How your timing was spread", review.paint, _CHART)


def _placing(report: ResultModel, placing: ResultRow) -> Element:
    markers = report.result.markers
    marker = markers[placing.seat] if placing.seat < len(markers) else placing.seat
    own = theme.SEAT_COLOURS[marker]
    place = html("b.tinted", placing.place, style=accent(theme.GOLD if placing.won else theme.MUTED))
    cells = (
        html("div", html("dt", heading), html("dd.tinted", cell, style=accent(colour)))
        for heading, (cell, colour) in zip(report.headings, placing.cells, strict=True)
    )
    who = row(place, seat_mark(marker), name(placing.name))
    return html("li.box.placing.lit" if placing.you else "li.box.placing", who, html("dl", cells), style=accent(own))

"""A match's result, and its photo finish."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.widgets import (
    absence,
    accent,
    actions,
    button,
    card,
    headline,
    muted,
    name,
    page,
    picture,
    row,
    seat_mark,
    stack,
    text,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.match.result import ResultModel, ResultRow

_CHART = 460, 190


def result_page(model: EndingMatchModel, report: ResultModel) -> Element:
    words, colour = report.headline
    following = model.next_action
    chart = picture("The scores through the match", report.paint_chart, _CHART)
    return html(
        "main.screen.result",
        html("h1.headline", html("bdi", words), style=accent(colour)),
        muted(report.subtitle),
        html("ol.stack", (_placing(report, each) for each in report.rows)),
        chart if report.recording.value else absence(report.recording),
        bool(model.line) and html("p", model.line, role="status"),
        actions(
            following and button(*following, colour=theme.GOLD if model.next_is_asked else theme.GREEN, primary=True),
            button(*report.photo_finish, colour=theme.GOLD, icon=icons.TARGET, primary=not following),
            button(*report.replay, icon=icons.PLAY),
            button("Leave", model.leave, colour=theme.MUTED, icon=icons.LEFT),
        ),
        tabindex=-1,
    )


@layout.register
def photo_finish(model: PhotoFinishModel, now_ms: float) -> Element:
    moving = model.playhead_ms is not None
    stills = picture("The moment of the call", model.paint_stills, (600, 400), moving=moving)
    chart = picture("The scores through the match", model.paint_chart, (460, 150))
    side = [muted(model.no_calls)]
    if contest := model.contest:
        tabs = [
            card(action.run, muted(action.label), html("b", margin), colour=theme.GOLD, chosen=index == model.chosen)
            for index, (action, margin) in enumerate(model.tabs)
        ]
        lanes = picture("When each click was made, and when it arrived", model.paint_lanes, (430, 290), moving=moving)
        icon = icons.PAUSE if moving else icons.PLAY
        side = [
            html(".call-tabs", tabs),
            headline(model.headline, theme.GOLD),
            text(contest.sentence),
            lanes,
            muted(model.legend),
            actions(button(*model.slow_motion, colour=theme.GOLD, icon=icon, primary=True)),
        ]
    body = html(".photo-finish", stills, stack(side), chart)
    return page(model.title, model.back, body, note=model.note, colour=theme.GOLD)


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

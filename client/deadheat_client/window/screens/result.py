"""The result of a match."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.presentation.models.match.result import ResultModel, ResultRow
from deadheat_client.presentation.stage import Stage
from deadheat_client.window.toolkit.ui import BODY, Ui

_TABLE = Rect(BODY.x, 140, BODY.width, 396)
_LEAST_CHART_HEIGHT = 132
_BUTTONS = Rect(BODY.x, 606, BODY.width, 54)
_MORE = Rect(BODY.x, 670, BODY.width, 38)
_COLUMNS = (0.47, 110), (0.575, 100), (0.73, 172), (0.825, 100), (0.985, 176)
"""Where each column ends, as a share of a row, and how wide it may be."""


def draw_result(ui: Ui, report: ResultModel, line: str) -> None:
    """Everything but the buttons."""
    ui.painter.markers, (headline, colour), lines = report.result.markers, report.headline, report.rows
    size = 60 if ui.width(headline, 60) <= BODY.width else theme.TITLE
    ui.text(headline, (BODY.centerx, 46), size, colour, "center", bold=True, glow=True, max_width=BODY.width)
    ui.text(report.subtitle, (BODY.centerx, 94), theme.SMALL, theme.MUTED, "center", max_width=BODY.width)
    for heading, (end, _) in zip(report.headings, _COLUMNS, strict=True):
        ui.caption(heading, (_TABLE.x + _TABLE.width * end, _TABLE.y - 14), anchor="midright")
    room = _TABLE.height - (_LEAST_CHART_HEIGHT + 10) * (report.seat is not None)
    table = _TABLE.move_to(height=min(room, len(lines) * (64 if len(lines) < 3 else 50)))
    for each, box in zip(lines, rows(table, len(lines), 6 if len(lines) < 6 else 2), strict=True):
        _draw_row(ui, box, each)
    rest = Rect(table.x, table.bottom + 10, table.width, _TABLE.bottom - table.bottom - 10)
    if report.review:
        scores, timing = columns(rest, 2, 10)
        report.paint_chart(ui, scores)
        report.review.paint(ui, timing)
        ui.text(report.review.lesson, (BODY.centerx, 556), colour=theme.GOLD, anchor="center", max_width=BODY.width)
    elif rest.height >= _LEAST_CHART_HEIGHT and report.recording.value:
        report.paint_chart(ui, rest)
    elif rest.height >= _LEAST_CHART_HEIGHT:
        ui.absence(rest, report.recording)
    ui.text(line, (BODY.centerx, 585), 19, anchor="center", max_width=BODY.width)


def draw_result_buttons(ui: Ui, model: EndingMatchModel, report: ResultModel) -> None:
    first = model.next_action
    boxes = columns(_BUTTONS, 4) if first else columns(_BUTTONS.inflate(-280, 0), 3)
    if first:
        icon = icons.TICK if model.next_is_asked else icons.RIGHT if first.run else None
        ui.button(boxes.pop(0), *first, colour=theme.GREEN, icon=icon, primary=True, key="rematch")
    ui.button(boxes[0], *report.photo_finish, colour=theme.GOLD, icon=icons.TARGET, primary=not first)
    ui.button(boxes[1], *report.replay, icon=icons.PLAY)
    ui.button(boxes[2], "Leave", model.leave, colour=theme.MUTED, icon=icons.LEFT, priority=-1)
    if more := model.more_actions:
        row = Rect.at(_MORE.center, min(_MORE.width, 220 * len(more)), _MORE.height)
        for box, action in zip(columns(row, len(more), 8), more, strict=True):
            ui.button(box, *action, colour=theme.MUTED, priority=-1, size=theme.SMALL)


def _draw_row(stage: Stage, box: Rect, row: ResultRow) -> None:
    colour = stage.painter.seat_colour(row.seat)
    stage.panel(box, theme.mix(theme.PANEL, colour, 0.12 * row.you), colour if row.you else theme.LINE)
    medal = theme.GOLD if row.won else theme.MUTED
    stage.text(row.place, (box.x + 38, box.centery), colour=medal, anchor="center", bold=True, max_width=60)
    stage.seat(row.seat, (box.x + 86, box.centery), 11)
    draw_name(stage, row.name, (box.x + 110, box.centery), 320)
    for (cell, ink), (end, width) in zip(row.cells, _COLUMNS, strict=True):
        at = box.x + box.width * end, box.centery
        stage.text(cell, at, colour=ink or colour, anchor="midright", bold=ink is None, max_width=width)

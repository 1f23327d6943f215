"""The result of a match."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.presentation.models.match.result import ResultModel, ResultRow
from deadheat_client.presentation.stage import Stage
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.ui import BODY, Ui

_TABLE = Rect(BODY.x, 166, BODY.width, 410)
_BUTTONS = Rect(BODY.x, 636, BODY.width, 56)
_COLUMNS = (0.47, 110), (0.575, 100), (0.73, 172), (0.825, 100), (0.985, 176)
"""Where each column ends, as a share of a row, and how wide it may be."""


def draw_result(ui: Ui, report: ResultModel, line: str) -> None:
    """Everything but the buttons."""
    ui.painter.markers, (headline, colour), lines = report.result.markers, report.headline, report.rows
    size = 60 if ui.width(headline, 60) <= BODY.width else theme.TITLE
    ui.text(headline, (BODY.centerx, 58), size, colour, "center", bold=True, glow=True, max_width=BODY.width)
    ui.text(report.subtitle, (BODY.centerx, 112), theme.SMALL, theme.MUTED, "center", max_width=BODY.width)
    for heading, (end, _) in zip(report.headings, _COLUMNS, strict=True):
        ui.caption(heading, (_TABLE.x + _TABLE.width * end, _TABLE.y - 16), anchor="midright")
    table = _TABLE.move_to(height=min(_TABLE.height, len(lines) * (68 if len(lines) < 3 else 52)))
    for each, box in zip(lines, rows(table, len(lines), 6), strict=True):
        _draw_row(ui, box, each)
    rest = Rect(table.x, table.bottom + 12, table.width, _TABLE.bottom - table.bottom - 12)
    if rest.height > 130 and report.recording.value:
        report.paint_chart(ui, rest)
    elif rest.height > 130:
        ui.absence(rest, report.recording)
    ui.text(line, (BODY.centerx, 606), anchor="center", max_width=BODY.width)


def draw_result_buttons(ui: Ui, model: EndingMatchModel, report: ResultModel) -> None:
    first = model.next_action
    boxes = columns(_BUTTONS, 4) if first else columns(_BUTTONS.inflate(-280, 0), 3)
    if first:
        icon = icons.TICK if model.next_is_asked else icons.RIGHT if first.run else None
        ui.button(boxes.pop(0), *first, colour=theme.GREEN, icon=icon, primary=True, key="rematch")
    ui.button(boxes[0], *report.photo_finish, colour=theme.GOLD, icon=icons.TARGET, primary=not first)
    ui.button(boxes[1], *report.replay, icon=icons.PLAY)
    ui.button(boxes[2], "Leave", model.leave, colour=theme.MUTED, icon=icons.LEFT, priority=-1)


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

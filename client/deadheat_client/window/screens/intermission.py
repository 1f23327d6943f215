"""Between matches: how to join, and the room's tally or the rankings."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, rows
from deadheat_client.presentation.models.watching.intermission import ROWS, BoardRow, IntermissionModel
from deadheat_client.presentation.wording import counted
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.ui import BODY, Ui

_JOIN = Rect(BODY.x, 150, 520, 470)
_BOARD = Rect(_JOIN.right + 32, _JOIN.y, BODY.right - _JOIN.right - 32, _JOIN.height)


def draw_intermission(ui: Ui, model: IntermissionModel, now_ms: float) -> None:
    ui.text("DEAD HEAT", (BODY.x, 64), 56, theme.GREEN, bold=True, glow=True)
    if info := model.info.value:
        ui.text(info.name, (BODY.right, 50), theme.LARGE, anchor="midright", bold=True, max_width=700)
        ui.text(f"{counted(info.online, 'player')} here", (BODY.right, 84), colour=theme.MUTED, anchor="midright")
    _draw_invitation(ui, model)
    if model.missing:
        ui.absence(_BOARD, model.missing)
    elif board := model.board(now_ms):
        ui.caption(board.heading, (_BOARD.x, _BOARD.y - 20), theme.GOLD)
        for row, box in zip(board.rows, rows(_BOARD, ROWS, 6), strict=False):
            _draw_row(ui, box, row)
    else:
        ui.panel(_BOARD, None)
        ui.paragraph(model.no_rankings, _BOARD, centred=True)
    drawn = ui.text(model.waiting_for, (BODY.centerx + 40, 662), colour=theme.MUTED, anchor="center", max_width=760)
    ui.spinner((drawn.x - 48, 662), now_ms)


def _draw_invitation(ui: Ui, model: IntermissionModel) -> None:
    ui.panel(_JOIN, theme.mix(theme.BLACK, theme.PANEL, 0.6))
    ui.frame(_JOIN, theme.GREEN, 0.7)
    x, y, width = _JOIN.centerx, _JOIN.y + (64 if model.code else 150), _JOIN.width - 40
    ui.caption("Join at", (x, y), anchor="center")
    size = next((size for size in (56, 44, 36, 28) if ui.width(model.join_address, size) <= width), theme.BODY)
    ui.text(model.join_address, (x, y + 58), size, theme.GREEN, "center", bold=True, glow=True, max_width=width)
    if model.code:
        ui.caption("Room code", (x, y + 140), anchor="center")
        ui.text(model.code, (x, y + 214), 104, theme.GOLD, "center", bold=True, glow=True)
    ui.paragraph(model.command, (_JOIN.x + 20, _JOIN.bottom - 104, width, 84), theme.SMALL, centred=True)


def _draw_row(ui: Ui, box: Rect, row: BoardRow) -> None:
    ui.panel(box)
    if row.rank is not None:
        ui.text(str(row.rank), (box.x + 28, box.centery), colour=theme.MUTED, anchor="center", max_width=48)
    if row.leads:
        ui.icon(icons.CROWN, (box.x + 28, box.centery), 12, theme.GOLD)
    draw_name(ui, row.name, (box.x + 56, box.centery), box.width - (280 if row.rank is None else 200))
    colour = theme.GREEN if row.state == "ready" else theme.MUTED
    ui.text(row.state, (box.right - 100, box.centery), theme.SMALL, colour, "midright")
    ui.text(row.figure, (box.right - 20, box.centery), theme.LARGE, theme.GOLD, "midright", bold=True, max_width=120)

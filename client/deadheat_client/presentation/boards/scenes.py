"""TV mode between matches, as whole pictures of the stage. Both front ends show them as they are."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name, fitting_size
from deadheat_client.presentation.boards.table import MEDALS, Table
from deadheat_client.presentation.geometry import Point, Rect, rows
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.match.result import ResultModel
from deadheat_client.presentation.models.watching.intermission import IntermissionModel
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour

_SAFE = Rect(36, 0, theme.STAGE[0] - 72, theme.STAGE[1])
_BOARD = Rect(_SAFE.x, 128, 920, 516)
_SIDE = Rect(_BOARD.right + 24, _BOARD.y, _SAFE.right - _BOARD.right - 24, _BOARD.height)
_FOOT = _SAFE.centerx, 680


def draw_board(stage: Stage, model: IntermissionModel, shown_ms: float, now_ms: float) -> None:
    stage.text(model.note, (_SAFE.right, 38), theme.BODY, theme.TEXT, "midright")
    noted = stage.text(model.command, (_SAFE.right, 66), 15, theme.MUTED, "midright", max_width=560)
    room = noted.x - _SAFE.x - 24
    size = fitting_size(stage, model.title, 48, room)
    stage.text(model.title, (_SAFE.x, 52), size, theme.GREEN, bold=True, glow=True, max_width=room)
    _draw_invitation(stage, model)
    if missing := model.missing:
        stage.panel(_BOARD, None)
        ink = theme.ORANGE if missing.failure else theme.MUTED
        stage.paragraph(missing.absence, _BOARD.inflate(-64, 0), theme.LARGE, ink, centred=True)
    else:
        board, page = model.board(shown_ms)
        heading = board.heading + f" · {page + 1} of {board.pages}" * (board.pages > 1)
        stage.caption(heading, (_BOARD.x, _BOARD.y - 20), theme.GOLD)
        if isinstance(board, Table):
            stage.caption(board.figures, (_BOARD.right, _BOARD.y - 20), anchor="midright")
        board.draw(stage, _BOARD, page)
    _draw_fitted(stage, model.status(now_ms), _FOOT, 32, theme.CYAN, _SAFE.width)


def draw_result(stage: Stage, report: ResultModel, heading: str, invitation: str) -> None:
    stage.painter.markers, (headline, colour), lines = report.result.markers, report.headline, report.rows
    _draw_fitted(stage, headline, (_SAFE.centerx, 64), 76, colour, _SAFE.width, glow=True)
    subtitle = " · ".join(filter(None, (heading, report.subtitle)))
    _draw_fitted(stage, subtitle, (_SAFE.centerx, 128), 24, theme.MUTED, _SAFE.width)
    whole = Rect(_SAFE.centerx - 480, 164, 960, 476)
    table = whole.move_to(height=min(whole.height, 92 * len(lines)))
    for line, box in zip(lines, rows(table, len(lines), 6), strict=True):
        ink, size = stage.painter.seat_colour(line.seat), min(44, box.height * 0.62)
        stage.panel(box, theme.mix(theme.PANEL, ink, 0.14 * line.won), ink if line.won else theme.LINE)
        medal = MEDALS[1] if line.won else theme.MUTED
        stage.text(line.place, (box.x + 64, box.centery), size, medal, "center", bold=True)
        stage.seat(line.seat, (box.x + 146, box.centery), size * 0.42)
        score = stage.text(line.cells[0][0], (box.right - 24, box.centery), size, ink, "midright", bold=True)
        draw_name(stage, line.name, (box.x + 186, box.centery), score.x - box.x - 206, size=size)
    if (rest := whole.bottom - table.bottom - 12) > 150:
        report.paint_chart(stage, whole.move_to(height=rest, bottom=whole.bottom))
    _draw_fitted(stage, invitation, _FOOT, theme.LARGE, theme.GREEN, _SAFE.width)


def draw_photo(stage: Stage, photo: PhotoFinishModel, invitation: str) -> None:
    stills = Rect(_SAFE.x, 112, 760, 520)
    side = Rect(stills.right + 24, stills.y, _SAFE.right - stills.right - 24, stills.height)
    stage.text(photo.title.upper(), (_SAFE.x, 56), 48, theme.GOLD, bold=True, glow=True)
    photo.paint_stills(stage, stills)
    _draw_fitted(stage, photo.headline, (side.centerx, 76), 96, theme.GOLD, side.width, glow=True)
    if photo.contest:
        stage.paragraph(photo.contest.sentence, (side.x, 150, side.width, 170), theme.LARGE, theme.TEXT, centred=True)
    photo.paint_lanes(stage, side.move_to(height=290, bottom=side.bottom))
    _draw_fitted(stage, invitation, _FOOT, theme.LARGE, theme.GREEN, _SAFE.width)


def _draw_invitation(stage: Stage, model: IntermissionModel) -> None:
    stage.caption(model.call, (_SIDE.centerx, _SIDE.y - 20), theme.GREEN, "center")
    draw_qr(stage, _SIDE.move_to(height=_SIDE.width), model.link)
    scheme, slashes, rest = model.link.partition("//")
    host, slash, path = rest.partition("/")
    for index, part in enumerate((scheme + slashes, host, slash + path)):
        at = _SIDE.centerx, _SIDE.y + _SIDE.width + 28 + 34 * index
        _draw_fitted(stage, part, at, theme.LARGE if index else theme.BODY, theme.GREEN, _SIDE.width + 16)
    if model.code:
        stage.caption("Code", (_SIDE.centerx, _SIDE.bottom - 114), anchor="center")
        _draw_fitted(stage, model.code, (_SIDE.centerx, _SIDE.bottom - 44), 92, theme.GOLD, _SIDE.width, glow=True)


def _draw_fitted(
    stage: Stage, words: str, centre: Point, size: float, colour: Colour, width: float, *, glow: bool = False
) -> None:
    size = fitting_size(stage, words, size, width)
    stage.text(words, centre, size, colour, "center", bold=glow, glow=glow, max_width=width)

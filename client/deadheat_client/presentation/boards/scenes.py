"""TV mode between matches, as whole pictures of the stage. Both front ends show them as they are."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.boards.table import MEDALS, BoardTable
from deadheat_client.presentation.geometry import Point, Rect, rows
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.presentation.screens.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.watching.intermission import IntermissionModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.billing import Billing
from deadheat_protocol.text.results import place_lines

_SAFE = Rect(36, 0, theme.STAGE[0] - 72, theme.STAGE[1])
_BOARD = Rect(_SAFE.x, 128, 920, 516)
_SIDE = Rect(_BOARD.right + 24, _BOARD.y, _SAFE.right - _BOARD.right - 24, _BOARD.height)
_FOOT = _SAFE.centerx, 680
_ONE_LINE_FROM = 1000
"""A billing takes two lines on a stage that is narrower than this."""


def billing_height(box: Rect) -> int:
    return 44 if box.width >= _ONE_LINE_FROM else 72


def draw_billing(stage: Stage, box: Rect, billing: Billing) -> None:
    """The strip above a match: the event and its round, the series, and match point in gold."""
    event, stake = figures.joined(billing.title, billing.round), billing.champion or billing.match_point
    stage.fill(box, theme.mix(theme.PANEL, theme.GOLD, 0.16 if stake else 0))
    parts = [part for part in ((event, theme.GREEN), (billing.series, theme.TEXT), (stake, theme.GOLD)) if part[0]]
    lines = [parts] if box.width >= _ONE_LINE_FROM or len(parts) == 1 else [parts[:1], parts[1:]]
    for line, row in zip(lines, rows(box, len(lines)), strict=True):
        widths, gap = [stage.width(words, 22) for words, _ in line], 36
        shrink = min(1, (row.width - gap * len(line)) / sum(widths))
        x = row.centerx - (shrink * sum(widths) + gap * (len(line) - 1)) / 2
        for (words, colour), width in zip(line, widths, strict=True):
            size = max(14, int(22 * shrink))
            stage.text(words, (x, row.centery), size, colour, bold=True, max_width=shrink * width + gap / 2)
            x += shrink * width + gap


def draw_board(stage: Stage, model: IntermissionModel, shown_ms: float, now_ms: float) -> None:
    noted = stage.text(model.note, (_SAFE.right, 52), theme.LARGE, theme.TEXT, "midright")
    room = noted.x - _SAFE.x - 24
    stage.text(model.title, (_SAFE.x, 52), 48, theme.GREEN, bold=True, glow=True, max_width=room)
    if not model.is_unknown:
        _draw_invitation(stage, model)
    if missing := model.missing:
        stage.panel(_BOARD, None)
        ink = theme.ORANGE if missing.failure else theme.MUTED
        stage.paragraph(missing.absence, _BOARD.inflate(-64, 0), theme.LARGE, ink, centred=True)
    else:
        board, page = model.board(shown_ms)
        heading = figures.joined(
            board.heading, tr("{page} of {pages}", page=page + 1, pages=board.pages) if board.pages > 1 else ""
        )
        stage.caption(heading, (_BOARD.x, _BOARD.y - 20), theme.GOLD, max_width=_BOARD.width - 160)
        if isinstance(board, BoardTable):
            stage.caption(board.figures, (_BOARD.right, _BOARD.y - 20), anchor="midright")
        board.draw(stage, _BOARD, page)
    if stage.width(status := model.status(now_ms), 24) <= _SAFE.width:
        _draw_fitted(stage, status, _FOOT, 32, theme.CYAN, _SAFE.width)
    else:
        stage.paragraph(status, Rect.at(_FOOT, _SAFE.width, 68), 24, theme.CYAN, centred=True)


def draw_result(stage: Stage, report: ResultModel, billing: Billing, invitation: str) -> None:
    stage.painter.markers, (headline, colour), lines = (
        report.result.markers,
        report.headline,
        place_lines(report.result),
    )
    if billing.champion:
        headline, colour = billing.champion, theme.GOLD
        for x in (_SAFE.x + 44, _SAFE.right - 44):
            stage.glow((x, 64), 90, theme.GOLD, 0.4)
            stage.icon(icons.CROWN, (x, 64), 40, theme.GOLD)
    _draw_fitted(stage, headline, (_SAFE.centerx, 64), 76, colour, _SAFE.width - 220, glow=True)
    subtitle = figures.joined(billing.title, billing.round, report.subtitle)
    _draw_fitted(stage, subtitle, (_SAFE.centerx, 128), 24, theme.MUTED, _SAFE.width)
    whole = Rect(_SAFE.centerx - 480, 164, 960, 476)
    if series := figures.joined(billing.series, billing.match_point):
        _draw_fitted(stage, series, (_SAFE.centerx, 176), 34, theme.GOLD, _SAFE.width)
        whole = whole.move_to(y=whole.y + 48, height=whole.height - 48)
    table = whole.move_to(height=min(whole.height, 92 * len(lines)))
    for line, box in zip(lines, rows(table, len(lines), 6), strict=True):
        ink, size = stage.painter.seat_colour(line.seat), min(44, box.height * 0.62)
        won = line.player.place == 1
        stage.panel(box, theme.mix(theme.PANEL, ink, 0.14 * won), ink if won else theme.LINE)
        medal = MEDALS[1] if won else theme.MUTED
        stage.text(line.place, (box.x + 64, box.centery), size, medal, "center", bold=True, max_width=110)
        stage.seat(line.seat, (box.x + 146, box.centery), size * 0.42)
        score = stage.text(line.score, (box.right - 24, box.centery), size, ink, "midright", bold=True)
        draw_name(stage, line.name, (box.x + 186, box.centery), score.x - box.x - 206, size=size)
    if (rest := whole.bottom - table.bottom - 12) > 150:
        report.paint_chart(stage, whole.move_to(height=rest, bottom=whole.bottom))
    _draw_fitted(stage, invitation, _FOOT, theme.LARGE, theme.GREEN, _SAFE.width)


def draw_photo(stage: Stage, photo: PhotoFinishModel, invitation: str) -> None:
    stills = Rect(_SAFE.x, 112, 760, 520)
    side = Rect(stills.right + 24, stills.y, _SAFE.right - stills.right - 24, stills.height)
    stage.text(tr("Photo finish"), (_SAFE.x, 56), 48, theme.GOLD, bold=True, glow=True)
    photo.paint_stills(stage, stills)
    _draw_fitted(stage, photo.headline, (side.centerx, 76), 96, theme.GOLD, side.width, glow=True)
    if photo.contest:
        stage.paragraph(photo.contest.sentence, (side.x, 150, side.width, 170), theme.LARGE, theme.TEXT, centred=True)
    photo.paint_lanes(stage, side.move_to(height=290, bottom=side.bottom), pings=False)
    _draw_fitted(stage, invitation, _FOOT, theme.LARGE, theme.GREEN, _SAFE.width)


def _draw_invitation(stage: Stage, model: IntermissionModel) -> None:
    stage.caption(model.call, (_SIDE.centerx, _SIDE.y - 20), theme.GREEN, "center", _SIDE.width)
    draw_qr(stage, _SIDE.move_to(height=_SIDE.width), model.link)
    scheme, slashes, rest = model.link.partition("//")
    host, slash, path = rest.partition("/")
    for index, part in enumerate((scheme + slashes, host, slash + path)):
        at = _SIDE.centerx, _SIDE.y + _SIDE.width + 28 + 34 * index
        _draw_fitted(stage, part, at, theme.LARGE if index else theme.BODY, theme.GREEN, _SIDE.width + 16)
    if model.code:
        stage.caption(tr("Code"), (_SIDE.centerx, _SIDE.bottom - 114), anchor="center")
        _draw_fitted(stage, model.code, (_SIDE.centerx, _SIDE.bottom - 44), 92, theme.GOLD, _SIDE.width, glow=True)


def _draw_fitted(
    stage: Stage, words: str, centre: Point, size: float, colour: Colour, width: float, *, glow: bool = False
) -> None:
    # Text shrinks by itself only so far, and a long link must shrink further.
    size = min(size, 1.5 * size * width / max(stage.width(words, size), 1))
    stage.text(words, centre, size, colour, "center", bold=glow, glow=glow, max_width=width)

"""A room."""

from functools import partial

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.room import MemberRow, RoomModel
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.rules import MAX_SEATS

_MEMBERS = BODY.move_to(width=680)
_SIDE = BODY.move_to(width=464, right=BODY.right)


class RoomScreen(Screen[RoomModel]):
    def __init__(self, model: RoomModel) -> None:
        super().__init__(model)
        self._watchers = Pager(2, key="watchers")

    def draw(self, ui: Ui, now_ms: float) -> None:
        model, left, side = self.model, _MEMBERS, _SIDE
        ui.page(model.title, model.back, colour=theme.MAGENTA)
        code = ui.text(" ".join(model.room.code), (BODY.right, 58), 60, theme.GOLD, "midright", bold=True, glow=True)
        ui.text(model.code_label, (code.x - 24, 60), theme.SMALL, theme.MUTED, "midright")
        race, colour = model.race
        won = model.room.winner is not None
        ui.text(race, (left.x, left.y + 10), colour=colour, bold=won, glow=won, max_width=left.width)
        self._draw_seats(ui, Rect(left.x, left.y + 34, left.width, 308))
        self._draw_watchers(ui, Rect(left.x, left.y + 356, left.width, 160))
        if phrases := model.phrases:
            row = left.move_to(height=42, bottom=left.bottom)
            for action, box in zip(phrases, columns(row, len(phrases), 8), strict=True):
                ui.button(box, *action, colour=theme.MUTED, size=theme.SMALL, priority=-1)
        self._draw_link(ui, side.move_to(height=144))
        controls = Rect(side.x, side.y + 156, side.width, 252)
        (self._draw_controls if model.owned else self._draw_game)(ui, controls)
        self._draw_ready(ui, side.move_to(height=146, bottom=side.bottom), now_ms)

    def _draw_seats(self, ui: Ui, area: Rect) -> None:
        seated = self.model.seated
        boxes = [box for row in rows(area, MAX_SEATS // 2, 8) for box in columns(row, 2, 8)]
        for member, box in zip(seated, boxes, strict=False):
            _draw_member(ui, box, member, box.centery - 14, box.width)
            ui.seat(member.marker or 0, (box.x + 30, box.centery), 15)
            ui.text(member.state, (box.x + 60, box.centery + 16), theme.SMALL, member.state_colour, bold=member.ready)
            _draw_score(ui, member, (box.right - 14, box.centery + 16))
        for box in boxes[len(seated) :]:
            ui.panel(box, None)
            ui.text("open seat", box.center, theme.SMALL, theme.dim(theme.MUTED, 0.6), "center")

    def _draw_watchers(self, ui: Ui, area: Rect) -> None:
        watchers = self.model.watchers
        ui.caption(self.model.watchers_heading, (area.x, area.y + 8))
        lines = [watchers[start : start + 2] for start in range(0, len(watchers), 2)]
        area = Rect(area.x, area.y + 26, area.width, area.height - (22 if lines else 30))
        for line, row in self._watchers.show(ui, area, lines, self.model.no_watchers):
            for member, box in zip(line, columns(row, 2, 8), strict=False):
                _draw_member(ui, box, member, box.centery, box.width - 96 * member.scored)
                ui.icon(icons.EYE, (box.x + 30, box.centery), 14, theme.MUTED)
                if member.scored:
                    _draw_score(ui, member, (box.right - 14, box.centery))

    def _draw_link(self, ui: Ui, box: Rect) -> None:
        link = self.model.link
        ui.panel(box)
        words = Rect(box.x + box.height + 12, box.y, box.width - box.height - 24, box.height)
        ui.caption(self.model.invitation, (words.x, words.y + 22))
        if link.url:
            draw_qr(ui, box.move_to(width=box.height), link.url)
            server, _, code = link.url.partition("/rooms/")
            for line, y in ((server, 50), (f"/rooms/{code}", 72)):
                ui.text(line, (words.x, words.y + y), theme.SMALL, theme.GOLD, max_width=words.width)
        ui.button((words.x, words.bottom - 48, words.width, 38), *link.copy, size=theme.SMALL, priority=-1)

    def _draw_controls(self, ui: Ui, box: Rect) -> None:
        model, picks = self.model, self.model.games
        for (game, title), place in zip(picks.items(), columns(box.move_to(height=52), len(picks), 8), strict=True):
            chosen = game == model.room.game
            pick = partial(model.pick_game, game)
            ui.button(place, title, pick, colour=VIEWS[game].accent, primary=chosen, priority=-2, size=theme.SMALL)
        ui.text(model.playlist_note, (box.x, box.y + 72), theme.SMALL, theme.MUTED, max_width=box.width)
        ui.caption(model.add_bot_label, (box.x, box.y + 114))
        for add, place in zip(model.add_bot, columns((box.x, box.y + 132, box.width, 48), 3, 8), strict=True):
            ui.button(place, *add, icon=icons.BOT, size=19)
        options, hold, guide = columns(box.move_to(height=52, bottom=box.bottom), 3, 8)
        ui.button(options, *model.options, colour=theme.MAGENTA, size=19)
        ui.button(hold, *model.hold, colour=theme.ORANGE, size=19, key="hold")
        ui.button(guide, *model.guide, size=19)

    def _draw_game(self, ui: Ui, box: Rect) -> None:
        model, game = self.model, self.model.room.game
        if game not in VIEWS:
            return
        ui.panel(box)
        games.draw_picture(ui, (box.x + 10, box.y + 10, box.width - 20, 156), game)
        title = wording.title(game).upper()
        ui.text(title, (box.x + 16, box.y + 196), theme.LARGE, VIEWS[game].accent, bold=True, max_width=box.width - 190)
        ui.text(model.playlist_note, (box.x + 16, box.y + 232), theme.SMALL, theme.MUTED, max_width=box.width - 32)
        ui.button((box.right - 160, box.y + 177, 150, 38), *model.guide, size=theme.SMALL)

    def _draw_ready(self, ui: Ui, box: Rect, now_ms: float) -> None:
        model, place = self.model, box.move_to(height=76, bottom=box.bottom)
        ui.paragraph(model.state(now_ms), box.move_to(height=62), 19, theme.TEXT, centred=True)
        if model.ready:
            colour = theme.ORANGE if model.you and model.you.ready else theme.GREEN
            ui.button(place, *model.ready, colour=colour, primary=True, size=theme.LARGE, key="ready")
        elif model.watch:
            ui.button(place, *model.watch, icon=icons.EYE, primary=True, size=theme.LARGE)


def _draw_member(ui: Ui, box: Rect, member: MemberRow, name_y: float, width: float) -> None:
    if member.manage:
        ui.card(box, member.name.id, member.manage)
    else:
        ui.panel(box)
    crown = 30 * member.owner
    if crown:
        ui.icon(icons.CROWN, (box.x + 71, name_y), 11, theme.GOLD)
    ink = theme.GREEN if member.you else theme.TEXT
    draw_name(ui, member.name, (box.x + 60 + crown, name_y), width - 72 - crown, ink)


def _draw_score(ui: Ui, member: MemberRow, at: tuple[float, float]) -> None:
    ui.text(member.score, at, theme.SMALL, theme.GOLD if member.scored else theme.MUTED, "midright")

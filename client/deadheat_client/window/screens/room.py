"""A room."""

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.room import MemberRow, RoomModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.rules import MAX_SEATS


class RoomScreen(Screen[RoomModel]):
    def __init__(self, model: RoomModel) -> None:
        super().__init__(model)
        self._watchers = Pager(2, key="watchers")

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, colour=theme.MAGENTA)
        code = ui.text(" ".join(model.room.code), (BODY.right, 58), 60, theme.GOLD, "midright", bold=True, glow=True)
        ui.text("Friends join with the code", (code.x - 24, 60), theme.SMALL, theme.MUTED, "midright")
        self._draw_seats(ui, Rect(BODY.x, BODY.y, 680, 396))
        self._draw_watchers(ui, Rect(BODY.x, BODY.y + 412, 680, 176))
        side = Rect(BODY.right - 464, BODY.y, 464, BODY.height)
        self._draw_game(ui, side)
        self._draw_ready(ui, side.move_to(height=150, bottom=side.bottom), now_ms)

    def _draw_seats(self, ui: Ui, area: Rect) -> None:
        seated = self.model.seated
        boxes = [box for row in rows(area, MAX_SEATS // 2, 12) for box in columns(row, 2, 12)]
        for seat, (member, box) in enumerate(zip(seated, boxes, strict=False)):
            _draw_member(ui, box, member, box.centery - 16)
            ui.seat(seat, (box.x + 30, box.centery), 15)
            ui.text(member.state, (box.x + 60, box.centery + 18), theme.SMALL, member.state_colour, bold=member.ready)
            ink = theme.GOLD if member.wins else theme.MUTED
            ui.text(counted(member.wins, "win"), (box.right - 16, box.centery + 18), theme.SMALL, ink, "midright")
        arriving = iter(self.model.arriving)
        for box in boxes[len(seated) :]:
            name = next(arriving, None)
            ui.panel(box, None)
            label, ink = (f"Starting {name}…", theme.TEXT) if name else ("open seat", theme.dim(theme.MUTED, 0.6))
            ui.text(label, box.center, theme.SMALL, ink, "center")

    def _draw_watchers(self, ui: Ui, area: Rect) -> None:
        watchers = self.model.watchers
        ui.caption(f"Watching ({len(watchers)})", (area.x, area.y + 8))
        lines = [watchers[start : start + 2] for start in range(0, len(watchers), 2)]
        area = Rect(area.x, area.y + 28, area.width, area.height - (28 if lines else 48))
        for line, row in self._watchers.show(ui, area, lines, self.model.no_watchers):
            for member, box in zip(line, columns(row, 2, 12), strict=False):
                _draw_member(ui, box, member, box.centery)
                ui.icon(icons.EYE, (box.x + 30, box.centery), 14, theme.MUTED)

    def _draw_game(self, ui: Ui, side: Rect) -> None:
        model, room, picks = self.model, self.model.room, side.move_to(height=188)
        if model.owned:
            for (game, pick), row in zip(model.games.items(), rows(picks, len(model.games), 10), strict=True):
                chosen, accent = game == room.game, VIEWS[game].accent
                ui.button(row, *pick, colour=accent, icon=icons.TICK if chosen else None, primary=chosen, priority=-1)
            lock = Rect(side.x, picks.bottom + 16, side.width, theme.CONTROL_HEIGHT)
            ui.toggle(lock, model.lock_label, room.locked, model.set_locked)
            ui.caption("Add a bot", (side.x, lock.bottom + 22))
            for add, box in zip(model.add_bot, columns((side.x, lock.bottom + 40, side.width, 48), 3, 10), strict=True):
                ui.button(box, *add, icon=icons.BOT, size=19)
        elif room.game in VIEWS:
            ui.panel(side.move_to(height=344))
            games.draw_picture(ui, (side.x + 10, side.y + 10, side.width - 20, 232), room.game)
            accent = VIEWS[room.game].accent
            ui.text(wording.title(room.game).upper(), (side.x + 20, side.y + 274), theme.LARGE, accent, bold=True)
            ui.text("The owner picks the game.", (side.x + 20, side.y + 312), theme.SMALL, theme.MUTED)
        if room.game in VIEWS:
            ui.button((side.x, side.y + 356, side.width, 40), *model.guide, size=19)

    def _draw_ready(self, ui: Ui, box: Rect, now_ms: float) -> None:
        model, place = self.model, box.move_to(height=76, bottom=box.bottom)
        ui.paragraph(model.state(now_ms), box.move_to(height=66), 19, theme.TEXT, centred=True)
        if model.ready:
            colour = theme.ORANGE if model.you and model.you.ready else theme.GREEN
            ui.button(place, *model.ready, colour=colour, primary=True, size=theme.LARGE, key="ready")
        elif model.watch:
            ui.button(place, *model.watch, icon=icons.EYE, primary=True, size=theme.LARGE)


def _draw_member(ui: Ui, box: Rect, member: MemberRow, name_y: float) -> None:
    if member.manage:
        ui.card(box, member.name.id, member.manage)
    else:
        ui.panel(box)
    crown = 30 * member.owner
    if crown:
        ui.icon(icons.CROWN, (box.x + 71, name_y), 11, theme.GOLD)
    ink = theme.GREEN if member.you else theme.TEXT
    draw_name(ui, member.name, (box.x + 60 + crown, name_y), box.width - 72 - crown, ink)

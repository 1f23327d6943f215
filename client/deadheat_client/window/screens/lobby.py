"""A server's lobby: the queue, its rooms and who is here."""

from functools import partial

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.boards.names import fitting_size
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.people import draw_people
from deadheat_client.window.screens.queue import draw_queue
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui, foot


class LobbyScreen(Screen[LobbyModel]):
    def __init__(self, model: LobbyModel) -> None:
        super().__init__(model)
        self._code = TextField("room code", hint="Room code", limit=200)
        self._room_pages, self._people_pages = Pager(3, key="rooms"), Pager(6, key="people")

    def draw(self, ui: Ui, now_ms: float) -> None:
        lobby = self.model
        if lobby.waiting_for:
            ui.backdrop()
            ui.wait(lobby.waiting_for, lobby.close, now_ms)
            return
        self._draw_heading(ui)
        top = Rect(BODY.x, BODY.y, BODY.width, 436)
        draw_queue(ui, top.move_to(width=500), lobby.queue, now_ms)
        self._draw_rooms(ui, top.move_to(x=top.x + 524, width=340))
        self._draw_people(ui, top.move_to(width=280, right=top.right, height=350))
        self._draw_link(ui, Rect(BODY.x, 474, BODY.width, 136))
        for (action, icon), box in zip(lobby.places, columns(foot(BODY), len(lobby.places), 12), strict=True):
            ui.button(box, *action, icon=icon, size=19)

    def _draw_heading(self, ui: Ui) -> None:
        lobby, right = self.model, BODY.right
        ui.page("", lobby.back)
        for action, width in ((lobby.settings, 116), (lobby.privacy, 132), (lobby.rename, 280)):
            if action:
                ui.button((right - width, 34, width, 48), *action, colour=theme.MUTED, size=theme.SMALL, priority=-1)
                right -= width + 8
        room = right - 228
        size = fitting_size(ui, lobby.title, theme.TITLE, room)
        ui.text(lobby.title, (216, 58), size, theme.MAGENTA, bold=True, glow=True, max_width=room)

    def _draw_link(self, ui: Ui, box: Rect) -> None:
        link = self.model.link
        if link.url is None:
            return
        code = box.move_to(width=box.height, right=box.right)
        draw_qr(ui, code, link.url)
        copy = Rect(code.x - 144, code.bottom - 46, 132, 42)
        ui.button(copy, *link.copy, size=theme.SMALL, priority=-1)
        label = ui.text(f"{self.model.invitation} ", (box.x, copy.centery), colour=theme.MUTED)
        room = copy.x - label.right - 12
        size = fitting_size(ui, link.url, theme.LARGE, room)
        ui.text(link.url, label.midright, size, theme.GOLD, bold=True, glow=True, max_width=room)

    def _draw_rooms(self, ui: Ui, box: Rect) -> None:
        lobby = self.model
        ui.caption(lobby.friends_heading, (box.x, box.y + 10))
        ui.button((box.x, box.y + 32, box.width, 56), *lobby.create_room, colour=theme.MAGENTA)
        self._code.draw(ui, (box.x, box.y + 98, box.width - 110, 56), self._join_typed)
        ui.button((box.right - 100, box.y + 98, 100, 56), "Join", self._join_typed)
        ui.caption(lobby.rooms_heading, (box.x, box.y + 186))
        area = Rect(box.x, box.y + 208, box.width, box.height - 208)
        if lobby.rooms.value is None:
            ui.absence(area, lobby.rooms)
            return
        for room, row in self._room_pages.show(ui, area, lobby.rooms.value.rooms, lobby.no_rooms):
            ui.card(row, room.code, partial(lobby.join_room, room.code), theme.MAGENTA)
            ui.text(room.code, (row.x + 14, row.centery), colour=theme.MAGENTA, bold=True)
            ui.text(wording.title(room.game), (row.x + 84, row.centery), theme.SMALL, max_width=row.width - 160)
            ui.text(str(len(room.members)), (row.right - 38, row.centery), anchor="midright")
            ui.icon(icons.PERSON, (row.right - 22, row.centery), 9, theme.MUTED)

    def _draw_people(self, ui: Ui, box: Rect) -> None:
        lobby, area = self.model, Rect(box.x, box.y + 32, box.width, box.height - 32)
        ui.caption(lobby.people_heading, (box.x, box.y + 10))
        if lobby.info.value is None:
            ui.absence(area, lobby.info)
        else:
            draw_people(ui, area, self._people_pages, lobby.people, lobby.no_people, lobby.open_player)

    def _join_typed(self) -> None:
        self.model.join_room(self._code.value)

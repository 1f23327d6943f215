"""A server's lobby: the queue, its rooms and who is here."""

from functools import partial

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.geometry import Point, Rect, columns
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.people import draw_people
from deadheat_client.window.screens.queue import draw_queue
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui, foot


class LobbyScreen(Screen[LobbyModel]):
    def __init__(self, model: LobbyModel) -> None:
        super().__init__(model)
        self._code = TextField("room code", hint="Room code", limit=12)
        self._room_pages, self._people_pages = Pager(3, key="rooms"), Pager(7, key="people")

    def draw(self, ui: Ui, now_ms: float) -> None:
        lobby = self.model
        if lobby.waiting_for:
            ui.backdrop()
            ui.wait(lobby.waiting_for, lobby.close, now_ms)
            return
        ui.page(lobby.title, lobby.back, lobby.note, theme.MAGENTA)
        top = Rect(BODY.x, BODY.y, BODY.width, 436)
        draw_queue(ui, top.move_to(width=500), lobby.queue, now_ms)
        self._draw_rooms(ui, top.move_to(x=top.x + 524, width=340))
        self._draw_people(ui, top.move_to(width=280, right=top.right))
        self._draw_address(ui, (BODY.x, BODY.bottom - 92))
        places = [
            *lobby.features,
            (lobby.watch, icons.EYE),
            (lobby.rankings, icons.BARS),
            (lobby.own_profile, icons.PERSON),
        ]
        for (action, icon), box in zip(places, columns(foot(BODY), len(places), 12), strict=True):
            ui.button(box, *action, icon=icon, size=19)

    def _draw_address(self, ui: Ui, at: Point) -> None:
        if address := self.model.join_address:
            label = ui.text("Friends join at ", at, colour=theme.MUTED)
            room = BODY.right - label.right
            ui.text(address, label.midright, theme.LARGE, theme.GOLD, bold=True, glow=True, max_width=room)
        else:
            ui.text(f"Connected to {self.model.visit.address}", at, colour=theme.MUTED, max_width=BODY.width)

    def _draw_rooms(self, ui: Ui, box: Rect) -> None:
        lobby = self.model
        ui.caption("Play with friends", (box.x, box.y + 10))
        ui.button((box.x, box.y + 32, box.width, 56), *lobby.create_room, colour=theme.MAGENTA)
        self._code.draw(ui, (box.x, box.y + 98, box.width - 110, 56), self._join_typed)
        ui.button((box.right - 100, box.y + 98, 100, 56), "Join", self._join_typed)
        ui.caption("Open rooms", (box.x, box.y + 186))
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

"""A server's lobby: the queue, its rooms and who is here."""

from functools import partial

from deadheat_client.net.api import Api
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.wording import counted
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import draw_wait, foot
from deadheat_client.window.feed import Feed
from deadheat_client.window.screens import games
from deadheat_client.window.screens.people import draw_people
from deadheat_client.window.screens.player import PlayerScreen
from deadheat_client.window.screens.queue import QueuePanel
from deadheat_client.window.screens.rankings import RankingsScreen
from deadheat_client.window.screens.visiting import VisitingScreen
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_client.window.visit import Visit
from deadheat_client.window.watching.live import LiveScreen
from deadheat_protocol.messages import Cancel, CreateRoom, JoinRoom
from deadheat_protocol.names import clean_code

_LAN_POLL_MS = 2000
_PUBLIC_POLL_MS = 10_000


class LobbyScreen(VisitingScreen):
    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app, visit)
        api, every_ms = Api(visit.address), _LAN_POLL_MS if visit.address.local else _PUBLIC_POLL_MS
        self._info, self._rooms = Feed(self, api.info, every_ms), Feed(self, api.rooms, every_ms)
        self._queue = QueuePanel(app, visit)
        self._code = TextField("room code", hint="Room code", limit=12)
        self._room_pages, self._people_pages = Pager(3, key="rooms"), Pager(7, key="people")

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        now = self.visit.now
        self._queue.update(now_ms)
        self.refresh_ms = theme.SPINNER_MS if now.status.queued or now.phase != "online" else None
        if self.on_top and now.phase == "online":
            self._info.update(now_ms)
            self._rooms.update(now_ms)

    def back(self) -> None:
        if self.visit.now.status.queued and self.visit.now.phase == "online":
            self.visit.request(Cancel())
        else:
            self.close()

    def draw(self, ui: Ui, now_ms: float) -> None:
        now = self.visit.now
        if now.phase != "online" or now.you is None:
            ui.backdrop()
            draw_wait(ui, f"{'Reconnecting' if now.you else 'Logging in'} to {self.visit.address}", self.close, now_ms)
            return
        ui.page(now.server_name, self.back, f"Playing as {now.you.name}", theme.MAGENTA)
        top = Rect(BODY.x, BODY.y, BODY.width, 436)
        self._queue.draw(ui, top.move_to(width=500), now_ms)
        self._draw_rooms(ui, top.move_to(x=top.x + 524, width=340))
        self._draw_people(ui, top.move_to(width=280, right=top.right))
        self._draw_address(ui, (BODY.x, BODY.bottom - 92))
        app, address, you, game = self.app, self.visit.address, now.you.id, self._queue.first_game
        watch, rankings, profile = columns(foot(BODY), 3)
        ui.button(watch, "Watch", lambda: app.push(LiveScreen(app, address)), icon=icons.EYE)
        ui.button(rankings, "Rankings", lambda: app.push(RankingsScreen(app, address, game, you)), icon=icons.BARS)
        ui.button(
            profile, "Your profile", lambda: app.push(PlayerScreen(app, address, you, game, you)), icon=icons.PERSON
        )

    def _draw_address(self, ui: Ui, at: tuple[float, float]) -> None:
        info = self._info.value
        if info and info.addresses:
            label = ui.text("Friends join at ", at, colour=theme.MUTED)
            room = BODY.right - label.right
            ui.text(info.addresses[0], label.midright, theme.LARGE, theme.GOLD, bold=True, glow=True, max_width=room)
        else:
            ui.text(f"Connected to {self.visit.address}", at, colour=theme.MUTED, max_width=BODY.width)

    def _draw_rooms(self, ui: Ui, box: Rect) -> None:
        ui.caption("Play with friends", (box.x, box.y + 10))
        create = partial(self.visit.request, CreateRoom(self._queue.first_game))
        ui.button((box.x, box.y + 32, box.width, 56), "Create a room", create, colour=theme.MAGENTA)
        self._code.draw(ui, (box.x, box.y + 98, box.width - 110, 56), self._join_typed)
        ui.button((box.right - 100, box.y + 98, 100, 56), "Join", self._join_typed)
        ui.caption("Open rooms", (box.x, box.y + 186))
        area = Rect(box.x, box.y + 208, box.width, box.height - 208)
        if self._rooms.value is None:
            self._rooms.draw_absence(ui, area, "the rooms")
            return
        empty = "None open. Create one, or type a friend's code."
        for room, row in self._room_pages.show(ui, area, self._rooms.value.rooms, empty):
            ui.card(row, room.code, partial(self.visit.request, JoinRoom(room.code)), theme.MAGENTA)
            ui.text(room.code, (row.x + 14, row.centery), colour=theme.MAGENTA, bold=True)
            ui.text(games.title(room.game), (row.x + 84, row.centery), theme.SMALL, max_width=row.width - 160)
            ui.text(str(len(room.members)), (row.right - 38, row.centery), anchor="midright")
            ui.icon(icons.PERSON, (row.right - 22, row.centery), 9, theme.MUTED)

    def _draw_people(self, ui: Ui, box: Rect) -> None:
        online = max(self.visit.now.crowd.online, 1)
        info, area = self._info.value, Rect(box.x, box.y + 32, box.width, box.height - 32)
        ui.caption(
            f"{counted(len(info.players) if info and info.players else online, 'player')} here", (box.x, box.y + 10)
        )
        if info is None:
            self._info.draw_absence(ui, area, "who is here")
        else:
            empty = "This server does not list its players. Find a match to meet one."
            draw_people(ui, area, self._people_pages, info.players, empty, self._open_player)

    def _open_player(self, player: str) -> None:
        self.app.push(PlayerScreen(self.app, self.visit.address, player, self._queue.first_game, self.visit.your_id))

    def _join_typed(self) -> None:
        self.visit.request(JoinRoom(clean_code(self._code.value)))

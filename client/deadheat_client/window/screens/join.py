"""Finding a server: on the LAN, among recent ones, or by its address."""

from functools import partial

from deadheat_client.address import Address, readings
from deadheat_client.net.api import reach
from deadheat_client.net.discovery import NOTHING_FOUND, Browser, Found
from deadheat_client.net.link import Link
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.wording import counted
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Wait, sentence
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.lobby import LobbyScreen
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_client.window.visit import Visit
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.messages import FromClient


class JoinScreen(Screen):
    def __init__(self, app: App, typed: str = "", link: Link | None = None) -> None:
        super().__init__(app)
        self._link = link
        self._field = TextField("address", typed, hint="192.168.1.20 or play.example.org")
        self._browser: Browser | None = None
        self._found: list[Found] = []
        self._problem = ""
        self._lan_pages, self._recent_pages = Pager(5, key="servers"), Pager(6, key="recent")

    def join(self, typed: str, first: FromClient | None = None) -> None:
        """Enter a server's lobby, and ask it for a room or a place in the queue if `first` does."""
        self._problem = ""
        try:
            addresses = readings(typed)
        except DeadHeatError as error:
            self._fail(str(error))
            return
        if held := self.app.profile.held_seat(addresses):
            self._enter(None, held.address).claim(held.seat)
        else:
            host = addresses[0].host
            dial = partial(reach, typed, self.app.profile)
            self.app.push(Wait(self.app, f"Connecting to {host}", dial, partial(self._enter, first), self._fail))

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        self._browser = self._browser or Browser()
        if (found := self._browser.servers()) != self._found:
            self._found = found
            self.app.redraw()

    def closed(self) -> None:
        self._stop_browsing()

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Join a server", self.back, f"Playing as {self.app.name}", theme.MAGENTA)
        self._draw_lan(ui, Rect(BODY.x, BODY.y + 32, 740, 364))
        self._draw_recent(ui, Rect(BODY.right - 404, BODY.y + 32, 404, 364))
        row = Rect(BODY.x, BODY.y + 448, BODY.width, 58)
        ui.caption("Address", (row.x, row.y - 22))
        self._field.draw(ui, row.move_to(width=row.width - 352), self._join_typed, priority=1)
        ui.button(row.move_to(width=140, right=row.right - 196), "Paste", partial(self._field.paste, replace=True))
        ui.button(row.move_to(width=180, right=row.right), "Join", self._join_typed, colour=theme.GREEN, primary=True)
        ui.paragraph(self._problem, (row.x, row.bottom + 12, row.width, 84), 19, theme.RED)

    def _draw_lan(self, ui: Ui, area: Rect) -> None:
        ui.caption("On this network", (area.x, area.y - 22))
        empty = (self._browser and self._browser.problem) or "Looking for servers. None has answered yet."
        for found, row in self._lan_pages.show(ui, area, self._found, f"{empty}\n\n{NOTHING_FOUND}"):
            ui.card(row, f"lan {found.address}", partial(self.join, found.address.ws_url), theme.MAGENTA, priority=1)
            ui.text(found.name, (row.x + 18, row.centery - 10), bold=True, max_width=row.width - 290)
            ui.text(str(found.address), (row.x + 18, row.centery + 14), theme.SMALL, theme.MUTED)
            ui.text(counted(found.players, "player"), (row.right - 130, row.centery), anchor="midright")
            ui.text(f"{found.ping_ms} ms", (row.right - 18, row.centery), colour=theme.GREEN, anchor="midright")

    def _draw_recent(self, ui: Ui, area: Rect) -> None:
        ui.caption("Recent", (area.x, area.y - 22))
        empty = "Servers that you join are kept here. Type an address below to start."
        for address, row in self._recent_pages.show(ui, area, self.app.profile.recent_servers, empty):
            ui.card(row, f"recent {address}", partial(self.join, address))
            ui.text(address, (row.x + 18, row.centery), max_width=row.width - 36)

    def _join_typed(self) -> None:
        self.join(self._field.value)

    def _enter(self, first: FromClient | None, address: Address) -> Visit:
        self._stop_browsing()
        self.app.profile.remember_server(address)
        visit = Visit(address, self.app.profile.identity(self.app.name), self._link)
        if first:
            visit.request(first)
        self.app.push(LobbyScreen(self.app, visit))
        return visit

    def _fail(self, reason: str) -> None:
        self._problem = sentence(reason)

    def _stop_browsing(self) -> None:
        if self._browser:
            self._browser.close()
        self._browser, self._found = None, []

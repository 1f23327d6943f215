"""Finding a server: on the LAN, among recent ones, or by its address."""

from collections.abc import Sequence
from functools import partial

from deadheat_client.address import Address, readings
from deadheat_client.presentation.models.dialogs import Wait
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.models.model import App, Model
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.platform import Found, Search
from deadheat_client.presentation.wording import sentence
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.messages import FromClient


class JoinModel(Model):
    title, hint = "Join a server", "192.168.1.20 or play.example.org"
    none_recent = "Servers that you join are kept here. Type an address below to start."

    def __init__(self, app: App, typed: str = "") -> None:
        super().__init__(app)
        self.typed = typed
        """What the field starts with."""
        self.found: Sequence[Found] = []
        self.problem = ""
        self._search: Search | None = None

    @property
    def note(self) -> str:
        return f"Playing as {self.app.name}"

    @property
    def none_found(self) -> str:
        why = (self._search and self._search.problem) or "Looking for servers. None has answered yet."
        return f"{why}\n\n{self.desktop.search_advice}"

    def join(self, typed: str, first: FromClient | None = None) -> None:
        """Enter a server's lobby, and ask it for a room or a place in the queue if `first` does."""
        self.problem = ""
        try:
            addresses = readings(typed)
        except DeadHeatError as error:
            self._fail(str(error))
            return
        if held := self.profile.held_seat(addresses):
            self._enter(None, held.address).claim(held.seat)
        else:
            what, dial = f"Connecting to {addresses[0].host}", partial(self.desktop.reach, typed)
            self.app.push(Wait(self.app, what, dial, partial(self._enter, first), self._fail))

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        self._search = self._search or self.desktop.search_lan()
        if (found := self._search.servers()) != self.found:
            self.found = found
            self.app.redraw()

    def closed(self) -> None:
        self._stop_searching()

    def _enter(self, first: FromClient | None, address: Address) -> Visit:
        self._stop_searching()
        self.profile.remember_server(address)
        visit = Visit(self.platform, address, self.app.name)
        if first:
            visit.request(first)
        self.app.push(LobbyModel(self.app, visit))
        return visit

    def _fail(self, reason: str) -> None:
        self.problem = sentence(reason)

    def _stop_searching(self) -> None:
        if self._search:
            self._search.close()
        self._search, self.found = None, []

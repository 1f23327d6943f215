"""Finding a server: on the LAN, among recent ones, or by its address."""

from collections.abc import Callable, Sequence
from functools import partial

from deadheat_client.address import Address, readings
from deadheat_client.links import Destination, destination
from deadheat_client.presentation.models.daily.part import DailyPart
from deadheat_client.presentation.models.dialogs import Wait
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.models.model import App, Model
from deadheat_client.presentation.models.tournaments.listing import TournamentsPart
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_client.presentation.platform import Found, Search
from deadheat_client.presentation.wording import sentence
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.wire.messages import FromClient, JoinRoom, Queue

Then = Callable[[LobbyModel], object]


class JoinModel(Model):
    title, hint = "Join a server", "192.168.1.20, play.example.org or a link"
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

    def join(self, typed: str, first: FromClient | None = None, then: Then | None = None) -> None:
        """Enter a server's lobby, send it `first` and call `then`. With neither, go where a link leads."""
        self.problem = ""
        try:
            addresses = readings(typed)
        except DeadHeatError as error:
            self._fail(str(error))
            return
        if held := self.profile.held_seat(addresses):
            self._enter(held.address).claim(held.seat)
        else:
            what, dial = f"Connecting to {addresses[0].host}", partial(self.desktop.reach, typed)
            given = partial(self._enter, first=first, then=then)
            reached = given if first or then else partial(self._follow, destination(typed))
            self.app.push(Wait(self.app, what, dial, reached, self._fail))

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        self._search = self._search or self.desktop.search_lan()
        if (found := self._search.servers()) != self.found:
            self.found = found
            self.app.redraw()

    def closed(self) -> None:
        self._stop_searching()

    def _follow(self, link: Destination, address: Address) -> None:
        if link.page in ("match", "tv"):
            self._stop_searching()
            self.app.push(SpectateModel(self.app, address, link.match, link.room, link.page == "tv", link.tournament))
        elif code := link.tournament:
            self._enter(address, then=lambda lobby: lobby.part(TournamentsPart).open(code, enter=True))
        elif link.page == "daily":
            self._enter(address, then=lambda lobby: lobby.part(DailyPart).open(link.game))
        elif link.room:
            self._enter(address, JoinRoom(link.room))
        else:
            self._enter(address, Queue((link.game,)) if link.page == "play" and link.game else None)

    def _enter(self, address: Address, first: FromClient | None = None, then: Then | None = None) -> Visit:
        self._stop_searching()
        self.profile.remember_server(address)
        visit = Visit(self.platform, address, self.app.name)
        if first:
            visit.request(first)
        self.app.push(lobby := LobbyModel(self.app, visit))
        if then:
            then(lobby)
        return visit

    def _fail(self, reason: str) -> None:
        self.problem = sentence(reason)

    def _stop_searching(self) -> None:
        if self._search:
            self._search.close()
        self._search, self.found = None, []

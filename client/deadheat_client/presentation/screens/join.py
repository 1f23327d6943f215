"""Finding a server: on the LAN, among recent ones, or by its address."""

from collections.abc import Sequence
from functools import partial

from deadheat_client.address import Address, readings
from deadheat_client.links import Destination, destination
from deadheat_client.presentation import theme
from deadheat_client.presentation.platform import Found, Search
from deadheat_client.presentation.screens.arriving import go_to
from deadheat_client.presentation.screens.dialogs import Wait
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.ui.controls import Action, Card, Field
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Child, Columns, Line, Row, Text, muted, problem, section
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import capitalised, tr
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import player_count
from deadheat_protocol.text.results import isolated


class JoinModel(Model):
    def __init__(self, app: App, typed: str = "") -> None:
        super().__init__(app)
        self.typed = typed
        """What the address field starts with."""
        self.found: Sequence[Found] = []
        self.problem = ""
        self._search: Search | None = None

    def layout(self, now_ms: float) -> Screen:
        hint = tr("192.168.1.20, play.example.org or a link")
        address = Field(
            "address", tr("Address"), tr("Join"), self.join, "primary", start=self.typed, hint=hint, longest=300
        )
        recent = [Card("recent", each, partial(self.join, each), each) for each in self.profile.recent_servers]
        why = (self._search and self._search.problem) or tr("Looking for servers. None has answered yet.")
        nearby: Child = [*map(self._server_card, self.found)] or [Text(why), muted(self.desktop.search_advice)]
        return Page(
            tr("Join a server"),
            self.back,
            address,
            Row(Action("paste", tr("Paste"), self._paste), small=True),
            problem(self.problem),
            Columns(section(tr("On this network"), nearby), bool(recent) and section(tr("Recent"), recent)),
            note=tr("Playing as {name}", name=isolated(self.app.name)),
            colour=theme.MAGENTA,
        )

    def join(self, typed: str, to: Destination | None = None) -> None:
        """Connect to a server and open `to`, or else wherever the typed link leads."""
        self.problem = ""
        try:
            addresses = readings(typed)
        except DeadHeatError as error:
            self._fail(str(error))
            return
        if held := self.profile.held_seat(addresses):
            self._arrive(Destination(), held.address)
        else:
            what, dial = tr("Connecting to {server}", server=addresses[0].host), partial(self.desktop.reach, typed)
            arrive = partial(self._arrive, to or destination(typed), asked=to is not None)
            self.app.push(Wait(self.app, what, dial, arrive, self._fail))

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        self._search = self._search or self.desktop.search_lan()
        if (found := self._search.servers()) != self.found:
            self.found = found
            self.app.redraw()

    def closed(self) -> None:
        self._stop_searching()

    def _server_card(self, found: Found) -> Card:
        ping = Text(figures.milliseconds(found.ping_ms), colour=theme.GREEN)
        line = Line(Text(printable(found.name), "bold"), player_count(found.players), ping)
        join = partial(self.join, found.address.ws_url)
        return Card("lan", str(found.address), join, line, muted(str(found.address)), colour=theme.MAGENTA)

    def _paste(self) -> None:
        self.typed = self.desktop.pasted_text()[:300]

    def _arrive(self, to: Destination, address: Address, *, asked: bool = False) -> None:
        self._stop_searching()
        go_to(self.app, address, to, take_part=asked or to.tournament is not None)

    def _fail(self, reason: str) -> None:
        self.problem = capitalised(reason)

    def _stop_searching(self) -> None:
        if self._search:
            self._search.close()
        self._search, self.found = None, []

"""Hosting a LAN server. It runs for as long as this model is in the stack, whatever becomes of the host's log-in."""

from functools import partial

from deadheat_client import links, routes
from deadheat_client.address import Address, parse_address
from deadheat_client.presentation import wording
from deadheat_client.presentation.models.dialogs import Confirm, Notice, Wait
from deadheat_client.presentation.models.fair_play import moderate_action
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.player import PlayerModel
from deadheat_client.presentation.models.sharing import copy_link
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_client.presentation.platform import LanServer
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name
from deadheat_protocol.errors import DeadHeatError

_POLL_MS = 1000


def host(app: App) -> None:
    """Start a LAN server and join it."""
    assert app.platform.desktop is not None
    server = app.platform.desktop.start_lan_server(f"{app.name}'s server")

    def started(address: Address) -> None:
        app.push(model := HostModel(app, server, address))
        model.enter_lobby()

    def failed(reason: str) -> None:
        app.push(Notice(app, "Could not host", reason))

    app.push(Wait(app, "Starting your server", server.wait_ready, started, failed, partial(server.stop, wait=False)))


class HostModel(Model):
    title, nobody = "Hosting", "Nobody yet. Show them the code."
    invitation, needs = "Scan to play", "Any phone or browser on this network will do. There is nothing to install."

    def __init__(self, app: App, server: LanServer, address: Address) -> None:
        super().__init__(app)
        self._server, self._address = server, address
        self.info = Feed.of(self, "the address", address, routes.info, _POLL_MS)
        self._live = Feed.of(self, "the matches", address, routes.live, _POLL_MS)
        self.play = Action("Play", self.enter_lobby)
        self.tv = Action("TV mode", self.opener(SpectateModel, address, tv=True))
        self.moderate = moderate_action(self, address, server.moderator_secret)
        self.stop = Action("Stop hosting", self.back)

    @property
    def people(self) -> list[Name]:
        return wording.listed(self.info.value.players if self.info.value else ())

    @property
    def join_address(self) -> str | None:
        return self.info.value.addresses[0] if self.info.value and self.info.value.addresses else None

    @property
    def link(self) -> str | None:
        return links.play(parse_address(self.join_address)) if self.join_address else None

    @property
    def copy_link(self) -> Action:
        return copy_link(self, self.link)

    @property
    def advice(self) -> str:
        if not (self.info.value and self.info.value.addresses):
            return "This computer is on no network. Connect it to one, then host again."
        _, *others = self.info.value.addresses
        advice = "With the desktop client, they pick Join a server."
        return advice + f" If that address does not work, try {' or '.join(others[:4])}." * bool(others)

    def enter_lobby(self) -> None:
        self.app.push(LobbyModel(self.app, Visit(self.platform, self._address, self.app.name)))

    def open_player(self, player: str) -> None:
        self.app.push(PlayerModel(self.app, self._address, player, next(iter(VIEWS)), self.profile.player_id))

    def update(self, now_ms: float) -> None:
        self._live.update(now_ms)
        if self.on_top:
            self.info.update(now_ms)
        try:
            self._server.check()
        except DeadHeatError as error:
            self.close()
            self.app.push(Notice(self.app, "Your server has stopped", str(error)))

    def quit_warning(self) -> str | None:
        if running := len(self._live.value.matches) if self._live.value else 0:
            matches = "A match is" if running == 1 else f"{running} matches are"
            return f"{matches} being played on your server, and would be cut short."
        return None

    def back(self) -> None:
        detail = self.quit_warning() or "Everyone here is disconnected. The rankings are kept for next time."
        self.app.push(Confirm(self.app, "Stop hosting?", detail, "Stop", self.close))

    def closed(self) -> None:
        self._server.stop(wait=False)

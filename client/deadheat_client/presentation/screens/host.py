"""Hosting a LAN server. It runs for as long as this model is in the stack, whatever becomes of the host's log-in."""

from functools import partial

from deadheat_client import links, routes
from deadheat_client.address import Address, parse_address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.platform import LanServer
from deadheat_client.presentation.screens.dialogs import Confirm, Notice, Wait
from deadheat_client.presentation.screens.fair_play import moderate_action
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import people_list, players_here
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.screens.sharing import copy_link, qr_code
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, Panel, Row, Stack, Text, muted, section
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr, trn
from deadheat_protocol.names import printable
from deadheat_protocol.text.people import listed
from deadheat_protocol.wire.api import ServerInfo

_POLL_MS = 1000


def host(app: App) -> None:
    """Start a LAN server and join it."""
    assert app.platform.desktop is not None
    server = app.platform.desktop.start_lan_server(tr("{name}'s server", name=app.name))

    def started(address: Address) -> None:
        app.push(model := HostModel(app, server, address))
        model.enter_lobby()

    def failed(reason: str) -> None:
        app.push(Notice(app, tr("Could not host"), reason))

    app.push(
        Wait(app, tr("Starting your server"), server.wait_ready, started, failed, partial(server.stop, wait=False))
    )


class HostModel(Model):
    def __init__(self, app: App, server: LanServer, address: Address) -> None:
        super().__init__(app)
        self._server, self._address = server, address
        self.info = Feed.of(self, address, routes.info, _POLL_MS)
        self._live = Feed.of(self, address, routes.live, _POLL_MS)

    def layout(self, now_ms: float) -> Screen:
        info = self.info.value
        people = people_list(listed(info.players), self.open_player) if info and info.players else None
        here = info is not None and section(
            players_here(len(info.players)), people or muted(tr("Nobody yet. Show them the code."))
        )
        return Page(
            tr("Hosting"),
            self.back,
            Columns(self._invitation(info), here, least_em=14, weights=(2.2, 1)) if info else self.info.instead(),
            actions=(
                Action("play", tr("Play"), self.enter_lobby, "primary", icon=icons.PLAY),
                Action("tv", tr("TV mode"), self.opener(SpectateModel, self._address, tv=True), icon=icons.EYE),
                moderate_action(self, self._address, self._server.moderator_secret),
                Action("stop", tr("Stop hosting"), self.back, "dangerous"),
            ),
            note=printable(info.name) if info else "",
            colour=theme.GOLD,
        )

    def _invitation(self, info: ServerInfo) -> Panel:
        if not info.addresses:
            return Panel(tr("This computer is on no network. Connect it to one, then host again."))
        address, *others = info.addresses
        link = links.play(parse_address(address))
        words = Stack(
            Text(tr("Scan to play"), "large", theme.GREEN),
            muted(tr("Any phone or browser on this network will do. There is nothing to install.")),
            link,
            Row(copy_link(self, link)),
        )
        fallback = tr("If that address does not work, try {others}.", others=", ".join(others[:4])) if others else ""
        typed = Text(address, "headline", theme.GOLD), muted(tr("With the desktop client, they pick Join a server."))
        return Panel(Line(qr_code(link, 280), words, wide=1), Stack(typed, muted(fallback), centred=True, tight=True))

    def enter_lobby(self) -> None:
        self.app.push(LobbyModel(self.app, Visit(self.platform, self._address, self.app.name)))

    def open_player(self, player: str) -> None:
        self.app.push(PlayerModel(self.app, self._address, player, None, self.profile.player_id))

    def update(self, now_ms: float) -> None:
        self._live.update(now_ms)
        if self.on_top:
            self.info.update(now_ms)
        try:
            self._server.check()
        except DeadHeatError as error:
            self.close()
            self.app.push(Notice(self.app, tr("Your server has stopped"), str(error)))

    def quit_warning(self) -> str | None:
        if running := len(self._live.value.matches) if self._live.value else 0:
            return trn(
                "{count} match is being played on your server, and would be cut short.",
                "{count} matches are being played on your server, and would be cut short.",
                running,
            )
        return None

    def back(self) -> None:
        detail = self.quit_warning() or tr("Everyone here is disconnected. The rankings are kept for next time.")
        self.app.push(Confirm(self.app, tr("Stop hosting?"), detail, tr("Stop"), self.close))

    def closed(self) -> None:
        self._server.stop(wait=False)

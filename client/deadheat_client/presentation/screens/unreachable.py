"""What a page shows while its first log-in cannot get through: why not, and what can be played meanwhile."""

from deadheat_client.address import parse_address
from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.choose import ChooseBotModel, ChooseSoloModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.visit import Visit, VisitOwner
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Row, waiting
from deadheat_protocol.language import tr
from deadheat_protocol.wire.api import ServerInfo
from deadheat_protocol.wire.hosts import ip_of, is_local


def naming_fault(visit: Visit, server: ServerInfo) -> str | None:
    """Why a server that answers for its pages refuses their sockets, if that is for the name by which it was reached.

    A browser does not tell a page why a socket was refused, so this works it out as the server does.
    """
    host = visit.address.host
    own = server.addresses[0] if server.public and server.addresses else None
    if ip_of(host) or is_local(host) or (own and parse_address(own).host == host):
        return None
    url = visit.address.http_url
    return tr(
        "This server does not know itself as {host}. Its owner must start it with --public-url {url}",
        host=host,
        url=url,
    )


class UnreachableModel(Model):
    asked_for = False

    def __init__(self, app: App, owner: VisitOwner, reason: str) -> None:
        super().__init__(app)
        self._owner, self._reason = owner, reason

    def layout(self, now_ms: float) -> Screen:
        note = tr("This needs no connection")
        return Page(
            tr("No connection"),
            self.back,
            self._reason,
            waiting(tr("Trying again…")),
            Row(
                Action(
                    "practise", tr("Practise solo"), self.opener(ChooseSoloModel, note), "primary", icon=icons.TARGET
                ),
                Action("play_bot", tr("Play a bot"), self.opener(ChooseBotModel, note), icon=icons.BOT),
            ),
        )

    def update(self, now_ms: float) -> None:
        if self.on_top and self._owner.visit.now.you:
            self.close()

    def back(self) -> None:
        self._owner.close()

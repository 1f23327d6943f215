"""The one place where the core is put together, for the server and the simulator alike."""

from collections.abc import Callable

from deadheat_protocol.catalog import Catalog
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.core.node.node import Node
from deadheat_server.core.router import Router
from deadheat_server.core.services import Services
from deadheat_server.core.stalls import Stalls
from deadheat_server.core.tournaments.feature import TournamentFeature


def build_core(
    server_id: str,
    settings: Settings,
    catalog: Catalog,
    mailboxes: Mailboxes,
    *,
    now_ms: int,
    wall_ms: Callable[[], int],
    random_bytes: Callable[[int], bytes],
) -> Router:
    """The lobby, the node or both, as the role says, behind their router."""
    stalls, counters = Stalls(now_ms), Counters()
    services = Services(settings, catalog, counters, Journal(), random_bytes, wall_ms)
    lobby = None if settings.role == "match" else build_lobby(services, mailboxes)
    node = (
        None if settings.role == "lobby" else Node(server_id, settings, catalog, mailboxes, stalls, counters, wall_ms)
    )
    return Router(lobby, node, stalls, counters, services.journal)


def build_lobby(services: Services, mailboxes: Mailboxes) -> Lobby:
    """A lobby with its features."""
    lobby = Lobby(services, Placements(services, mailboxes))
    lobby.add(TournamentFeature(lobby, services))
    return lobby

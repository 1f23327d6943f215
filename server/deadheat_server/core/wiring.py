"""The one place where the core is put together, for the server and the simulator alike."""

from collections.abc import Callable

from deadheat_protocol.catalog import Catalog
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.node.node import Node
from deadheat_server.core.router import Router
from deadheat_server.core.stalls import Stalls


def build_core(
    server_id: str,
    settings: Settings,
    catalog: Catalog,
    mailboxes: Mailboxes,
    *,
    now_ms: int,
    utc_now: Callable[[], str],
    random_bytes: Callable[[int], bytes],
) -> Router:
    """The lobby, the node or both, as the role says, behind their router."""
    stalls, counters = Stalls(now_ms), Counters()
    lobby = None if settings.role == "match" else Lobby(settings, catalog, mailboxes, counters, random_bytes)
    node = (
        None if settings.role == "lobby" else Node(server_id, settings, catalog, mailboxes, stalls, counters, utc_now)
    )
    return Router(lobby, node, stalls, counters)

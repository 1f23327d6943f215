"""The one place where the core is put together, for the server and the simulator alike."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.timing import TICK_HZ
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

LOBBY_TICK_HZ = 20
"""The tick rate of a process that runs no matches. At the full rate, a third of its CPU would go on waking up."""


Join = Callable[[Lobby, Services], None]
"""A function that adds one feature to a new lobby."""


class Core:
    """A process's router, with its node if it runs matches. Its lobby is opened when the process becomes the leader."""

    def __init__(
        self,
        server_id: str,
        settings: Settings,
        catalog: Catalog,
        mailboxes: Mailboxes,
        features: Sequence[Join],
        *,
        now_ms: int,
        wall_ms: Callable[[], int],
        random_bytes: Callable[[int], bytes],
    ) -> None:
        self.tick_hz = LOBBY_TICK_HZ if settings.role == "lobby" else TICK_HZ
        stalls, counters, node = Stalls(now_ms, self.tick_hz), Counters(), None
        if settings.role != "lobby":
            node = Node(server_id, settings, catalog, mailboxes, stalls, counters, wall_ms)
        self.router = Router(node, stalls, counters, has_lobby=settings.role != "match")
        self._mailboxes, self._features = mailboxes, features
        self.services = Services(settings, catalog, counters, Journal(), random_bytes, wall_ms)

    def open_lobby(self) -> Lobby:
        """A new lobby, which knows only what it then reads from the journal and hears from the nodes."""
        services = self.services = replace(self.services, journal=Journal())
        lobby = Lobby(services, Placements(services, self._mailboxes))
        for join in self._features:
            join(lobby, services)
        self.router.open_lobby(lobby, services.journal)
        return lobby

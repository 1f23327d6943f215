"""The one place where the core is put together, for the server and the simulator alike."""

from collections.abc import Callable

from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.timing import TICK_HZ
from deadheat_server.cluster.mailboxes import Mailboxes
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.daily.challenges import DailyChallenges
from deadheat_server.core.fair_play.holds import Holds
from deadheat_server.core.fair_play.reports import Reports
from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.core.node.node import Node
from deadheat_server.core.router import Router
from deadheat_server.core.services import Services
from deadheat_server.core.stalls import Stalls
from deadheat_server.core.tournaments.feature import TournamentFeature

LOBBY_TICK_HZ = 20
"""A process with no matches judges no time, and would spend a third of its CPU on waking up for nothing."""


def _build_lobby(services: Services, mailboxes: Mailboxes) -> Lobby:
    """Every feature is added here. `runtime/features.py` gives it routes and background jobs."""
    lobby = Lobby(services, Placements(services, mailboxes))
    lobby.add(TournamentFeature(lobby, services))
    lobby.add(DailyChallenges(lobby, services))
    lobby.add(Holds(services, lobby))
    lobby.add(Reports(services, lobby.updates))
    return lobby


class Core:
    """A router with its node, if the role has one. The lobby is opened when this process is to have the players."""

    def __init__(
        self,
        server_id: str,
        settings: Settings,
        catalog: Catalog,
        mailboxes: Mailboxes,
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
        self._mailboxes = mailboxes
        self._services = Services(settings, catalog, counters, Journal(), random_bytes, wall_ms)

    def open_lobby(self) -> Lobby:
        """A new lobby, which knows only what it then reads from the journal and hears from the nodes."""
        services = replace(self._services, journal=Journal())
        lobby = _build_lobby(services, self._mailboxes)
        self.router.open_lobby(lobby, services.journal)
        return lobby

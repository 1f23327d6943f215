"""What the seasons' job and routes share. The lobby itself does nothing for them."""

from collections import Counter

from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(SeasonFeature(services))


class SeasonFeature(Feature):
    def __init__(self, services: Services) -> None:
        self.wall_ms = services.wall_ms
        self.changes: Counter[str] = Counter()
        """By month, how often the job has changed its tally, so that a cached table is known to be stale."""

"""Fair play in the lobby: holds and reports."""

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.fair_play.holds import Holds
from deadheat_server.features.fair_play.reports import Reports


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(Holds(lobby))
    lobby.add(Reports(lobby, services))

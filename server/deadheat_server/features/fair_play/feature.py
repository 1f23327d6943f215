"""Fair play in the lobby: holds, reset names, reports, moderators, and players' own data."""

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.fair_play.holds import Holds
from deadheat_server.features.fair_play.own_data import OwnData
from deadheat_server.features.fair_play.passes import Passes
from deadheat_server.features.fair_play.reports import Reports
from deadheat_server.features.fair_play.resets import Resets


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(Holds(lobby))
    lobby.add(Reports(lobby, services))
    lobby.add(Resets(lobby))
    lobby.add(Passes(lobby, services))
    lobby.add(OwnData(lobby, services))

"""Notes the input that a client says its player uses, for the queue and for the matches that follow."""

from deadheat_protocol.features.inputs import PlaysWith
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(InputsFeature())


class InputsFeature(Feature):
    requests = (PlaysWith,)

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if isinstance(message, PlaysWith) and not guest.player.bot:
            guest.input = message.input

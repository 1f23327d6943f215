"""The statuses and notices that guests have yet to be sent. They are gathered, and sent once a tick."""

from collections.abc import Iterable

from deadheat_protocol.wire.messages import Error, FromServer
from deadheat_server.core.effects import Effect, Send
from deadheat_server.core.lobby.guest import Guest


class Updates:
    def __init__(self) -> None:
        self.stale: dict[Guest, None] = {}
        """The guests whose status has changed, in a repeatable order."""
        self.effects: list[Effect] = []
        """Messages and other effects, which go out before the statuses."""

    def touch(self, guests: Iterable[Guest]) -> None:
        self.stale.update(dict.fromkeys(guests))

    def send(self, guests: Iterable[Guest], message: FromServer) -> None:
        if connections := [guest.connection for guest in guests if guest.connection is not None]:
            self.effects.append(Send(connections, message))

    def tell(self, guests: Iterable[Guest], code: str, text: str) -> None:
        """Send these guests a notice: a sentence that every client shows as it is."""
        self.send(guests, Error.of(code, text))

"""What guests have yet to be told. It is gathered, and sent once a tick."""

from collections.abc import Iterable

from deadheat_protocol.messages import Error, FromServer
from deadheat_server.core.effects import Effect, Send
from deadheat_server.core.lobby.guest import Guest


class Updates:
    def __init__(self) -> None:
        self.stale: dict[Guest, None] = {}
        """Those whose status has changed, in a repeatable order."""
        self.effects: list[Effect] = []
        """They go out before the statuses."""

    def touch(self, guests: Iterable[Guest]) -> None:
        self.stale.update(dict.fromkeys(guests))

    def hold(self, guests: Iterable[Guest]) -> None:
        """Say nothing until something else changes."""
        for guest in guests:
            self.stale.pop(guest, None)

    def send(self, guests: Iterable[Guest], message: FromServer, *, revision: int = 1) -> None:
        """Send to those who are connected, and whose clients have the revision that brought the message."""
        if connections := [g.connection for g in guests if g.connection is not None and g.revision >= revision]:
            self.effects.append(Send(connections, message))

    def tell(self, guests: Iterable[Guest], code: str, text: str) -> None:
        """Send a notice, which any client shows."""
        self.send(guests, Error(code, text), revision=0)

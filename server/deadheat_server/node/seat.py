"""One seat of a match: who is connected to it, and what has been heard from them."""

from deadheat_protocol.timing import AWAY_MS, SILENCE_MS
from deadheat_server.effects import Peer
from deadheat_server.node.lag import Lag


class Seat:
    """Outlives its connections, so that dialling again neither refills the budget nor repeats a move."""

    __slots__ = ("heard_ms", "index", "lag", "last_number", "last_ping", "left", "peer", "track", "trip")

    def __init__(self, index: int, now_ms: int) -> None:
        self.index = index
        self.peer: Peer | None = None
        self.heard_ms = now_ms
        """On the server's clock, moved on by the server's stalls."""
        self.left = False
        self.lag = Lag()
        self.last_number = 0
        self.last_ping = -(2**31)
        self.trip: tuple[int, int] | None = None
        """The ping last answered and its round trip, until a snapshot has told the client."""
        self.track = bytearray()

    def forfeit_due_ms(self, now_ms: int) -> int | None:
        """When this seat will forfeit, if it is away."""
        if self.left or (self.peer is not None and now_ms - self.heard_ms <= SILENCE_MS):
            return None
        return self.heard_ms + AWAY_MS

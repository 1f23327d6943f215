"""One seat of a match: who is connected to it, and what has been heard from them."""

from deadheat_protocol.timing import AWAY_MS, SILENCE_MS
from deadheat_server.core.effects import ConnectionId
from deadheat_server.core.node.lateness import Lateness


class MatchSeat:
    """A seat's state outlives its connections, so that reconnecting neither refills the lateness budget nor repeats a
    move.
    """

    __slots__ = (
        "connection",
        "heard_ms",
        "house",
        "index",
        "last_number",
        "last_ping",
        "lateness",
        "left",
        "track",
        "trip",
    )

    def __init__(self, index: int, awake_ms: int) -> None:
        self.index = index
        self.connection: ConnectionId | None = None
        self.heard_ms = awake_ms
        """When the seat's client was last heard, on the clock of `Stalls.awake_ms`."""
        self.house = False
        """True for a seat that the node plays itself, as a bot or as a ghost."""
        self.left = False
        self.lateness = Lateness()
        self.last_number = 0
        self.last_ping = -(2**31)
        self.trip: tuple[int, int] | None = None
        """The seat's last answered ping and its round trip, until a snapshot has told the client of them."""
        self.track = bytearray()

    @property
    def claimed(self) -> bool:
        return self.house or self.connection is not None

    def forfeits_in_ms(self, awake_ms: int) -> int | None:
        """How long until this seat forfeits, if it is away."""
        if self.left or self.house or (self.connection is not None and awake_ms - self.heard_ms <= SILENCE_MS):
            return None
        return self.heard_ms + AWAY_MS - awake_ms

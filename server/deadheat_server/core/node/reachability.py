"""Whether players can reach a node at the address that it gives out. Only a player's arrival can show that."""

from deadheat_server.cluster.messages import Order, Reach

FIRST_REST_MS = 30_000
LONGEST_REST_MS = 600_000


class Reachability:
    def __init__(self) -> None:
        self._arrived_ms: int | None = None
        self._empty_matches = 0
        self._excused: set[str] = set()
        self._rest_ms = FIRST_REST_MS
        self._rested_ms: int | None = None

    @property
    def state(self) -> Reach:
        # If players have reached this node before, one empty match is more likely their fault than the node's.
        if self._arrived_ms is None:
            return "unreached" if self._empty_matches else "untried"
        return "unreached" if self._empty_matches >= 2 else "reached"

    def resting(self, now_ms: int) -> bool:
        return self._rested_ms is not None and now_ms < self._rested_ms

    def arrived(self, now_ms: int) -> None:
        """Note that a player has reached this node and taken their seat."""
        self._arrived_ms, self._empty_matches = now_ms, 0
        self._rest_ms, self._rested_ms = FIRST_REST_MS, None
        self._excused.clear()

    def takes_blame(self, order: Order, ordered_ms: int, now_ms: int) -> bool:
        """Whether the node is to blame for a match's empty seats: it is if no player has reached it since the order."""
        if self._arrived_ms is not None:
            players = {player.id for player in order.players}
            if self._arrived_ms >= ordered_ms or players & self._excused:
                return False
            self._excused |= players
        self._empty_matches += 1
        if not self.resting(now_ms):
            self._rested_ms = now_ms + self._rest_ms
            self._rest_ms = min(LONGEST_REST_MS, 2 * self._rest_ms)
        return True

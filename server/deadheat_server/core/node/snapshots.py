"""A match's snapshots, and the pings that ride on them."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from msgspec.structs import astuple

from deadheat_protocol.match.timeline import Sealed
from deadheat_protocol.timing import NEVER
from deadheat_protocol.wire.messages import Snapshot
from deadheat_server.core.node.lateness import TRIPS_KEPT
from deadheat_server.core.node.seat import MatchSeat

PING_MS = 500
QUICK_PING_MS = 100
_EARLY_MS = 100
"""A ping may go this much early, so that one late tick does not make the next snapshot miss its ping."""


class Snapshots:
    """Makes the snapshots of one match. All times here are match times."""

    __slots__ = ("_pings", "_sent_fields", "_sent_state", "last_ping", "recent_pings")

    def __init__(self) -> None:
        self.last_ping = -NEVER
        self.recent_pings: deque[int] = deque(maxlen=2 * TRIPS_KEPT)
        """The pings that a client may still answer. With a made-up ping time, it could claim a round trip of any
        length.
        """
        self._pings = 0
        self._sent_state: Any = None
        self._sent_fields: tuple[Any, ...] = ()

    def pause_ms(self, usual_ms: int) -> int:
        """The time until the next snapshot.

        It is shorter in the countdown, to measure the first round trips quickly.
        """
        return min(usual_ms, QUICK_PING_MS) if self._pings < TRIPS_KEPT else usual_ms

    def ping_is_due(self, ms: int) -> bool:
        return self._pings < TRIPS_KEPT or ms - self.last_ping > PING_MS - _EARLY_MS

    def are_all_steady(self, seats: Sequence[MatchSeat]) -> bool:
        """Whether each seat's link is steady, and has answered the last ping."""
        for seat in seats:
            if not seat.lateness.steady or seat.last_ping != self.last_ping or seat.connection is None:
                return False
        return True

    def send_next_whole(self) -> None:
        """Make the next snapshot complete, since a newcomer has no earlier snapshot to fill it in from."""
        self._sent_state = None

    def take(self, sealed: Sealed[Any], seats: Sequence[MatchSeat], ms: int, *, ping: bool) -> Snapshot:
        """The next snapshot: the fields that have changed, and the round trips that were timed, since the last one."""
        state, sent = sealed.state, self._sent_state
        self._sent_state = state
        changed: list[Any]
        if state is sent:
            changed = [None] * len(self._sent_fields)
        else:
            before, self._sent_fields = self._sent_fields, astuple(state)
            changed = [*self._sent_fields]
            for index, old in enumerate(() if sent is None else before):
                if changed[index] is old or changed[index] == old:
                    changed[index] = None
        if ping:
            self._pings += 1
            self.last_ping = ms
            self.recent_pings.appendleft(ms)
        trips = []
        for seat in seats:
            trips.append(seat.trip)
            seat.trip = None
        return Snapshot(ms, sealed.at_ms, changed, ping, tuple(trips))

"""Incoming messages, between their arrival on a socket and their handling."""

from collections import deque
from collections.abc import Callable

from deadheat_server.clock import now_ms

BUSY = 6
"""The server counts as busy when it has lately had more socket reads than this in an average tick."""
_TICKS_AVERAGED = 16
"""Socket reads are averaged over this many ticks, since answers to pings come in bursts with quiet ticks between."""
MOST_WAITING = 128

Reader = Callable[[bytes, int], None]


class Inbox:
    """Handles input at once on a quiet server. A busy one notes each message's arrival, and handles it by the next
    tick.

    Waking up for one message costs twice as much as handling it in a batch, where the caches are warm.
    """

    __slots__ = ("_after", "_arrived", "_waiting")

    def __init__(self, after: Callable[[], None]) -> None:
        """`after` is called at the end of each batch of messages."""
        self._after = after
        self._waiting: deque[tuple[Reader, bytes, int]] = deque()
        self._arrived = 0.0

    def put(self, read: Reader, data: bytes) -> None:
        self._waiting.append((read, data, now_ms()))
        self._arrived += 1
        if self._arrived <= BUSY * _TICKS_AVERAGED or len(self._waiting) >= MOST_WAITING:
            self.empty()

    def empty(self) -> None:
        waiting = self._waiting
        while waiting:
            read, data, arrival_ms = waiting.popleft()
            read(data, arrival_ms)
        self._after()

    def tick(self) -> None:
        self._arrived -= self._arrived / _TICKS_AVERAGED
        self.empty()

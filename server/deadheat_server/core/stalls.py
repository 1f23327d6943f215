"""The server's own stalls, and all that follows from them. A stall must never count against a player."""

from deadheat_protocol.timing import REWIND_MS, TICK_HZ

TICK_MS = 1000 // TICK_HZ + 1
OVERLOAD_TICKS = TICK_HZ
ABORT_MS = 5000


class Stalls:
    """Tracks pauses of the server's loop. Timeouts use `awake_ms`, and `held_up_ms` is taken off a move's lateness."""

    __slots__ = ("_gap_ms", "_late_before_ms", "_late_ms", "_strain", "_total_ms", "read_ms", "tick_ms")

    def __init__(self, now_ms: int, tick_hz: int = TICK_HZ) -> None:
        self._gap_ms = 1000 // tick_hz + 1
        self.tick_ms = now_ms
        self.read_ms = now_ms
        """The time of the tick before the last. All input that had arrived by then has been read."""
        self._late_ms = self._late_before_ms = 0
        self._total_ms = 0
        self._strain = 0

    def note_tick(self, now_ms: int) -> None:
        self.read_ms, self.tick_ms = self.tick_ms, now_ms
        self._late_before_ms, self._late_ms = self._late_ms, max(0, now_ms - self.read_ms - self._gap_ms)
        if self._late_ms > self._gap_ms:
            self._total_ms += self._late_ms
        if self._late_ms > self._gap_ms // 2:
            self._strain = min(2 * OVERLOAD_TICKS, self._strain + 2)
        elif self._strain:
            self._strain -= 1

    def awake_ms(self, now_ms: int) -> int:
        """The time on a clock that stands still while the server is stalled."""
        # Count a stall that no tick has noticed yet, since input can be read between the stall and the next tick.
        overdue_ms = now_ms - self.tick_ms - self._gap_ms
        return now_ms - self._total_ms - (overdue_ms if overdue_ms > self._gap_ms else 0)

    def held_up_ms(self, now_ms: int) -> int:
        """How long input that is read now may have waited for the server, which reads it just before or
        after a tick.
        """
        overdue_ms = now_ms - self.tick_ms - self._gap_ms
        return self._late_ms + self._late_before_ms + (overdue_ms if overdue_ms > 0 else 0)

    @property
    def unrates_matches(self) -> bool:
        """True for the tick after a server stall so long that players saw each other's moves too late for a rated
        match.
        """
        return self._late_ms > REWIND_MS

    @property
    def aborts_matches(self) -> bool:
        return self._late_ms > ABORT_MS

    @property
    def overloaded(self) -> bool:
        """True while the server's ticks keep running late. No match is started then."""
        return self._strain >= OVERLOAD_TICKS

"""The server's view of its own punctuality. Its stalls must never count against a player."""

from deadheat_protocol.timing import TICK_HZ

TICK_MS = 1000 // TICK_HZ + 1
OVERLOAD_TICKS = TICK_HZ


class Pulse:
    __slots__ = ("_late_before_ms", "_strain", "late_ms", "read_ms", "tick_ms")

    def __init__(self, now_ms: int) -> None:
        self.tick_ms = now_ms
        self.read_ms = now_ms
        """The time of the tick before the last. Input that was waiting then has been read since."""
        self.late_ms = 0
        """By how much the last tick was more than a tick after the one before."""
        self._late_before_ms = 0
        self._strain = 0

    def beat(self, now_ms: int) -> None:
        self.read_ms, self.tick_ms = self.tick_ms, now_ms
        self._late_before_ms, self.late_ms = self.late_ms, max(0, now_ms - self.read_ms - TICK_MS)
        if self.late_ms > TICK_MS // 2:
            self._strain = min(2 * OVERLOAD_TICKS, self._strain + 2)
        elif self._strain:
            self._strain -= 1

    def stall_ms(self, now_ms: int) -> int:
        """How long input that is read now may have waited for the server. It is read just before or after a tick."""
        overdue_ms = now_ms - self.tick_ms - TICK_MS
        return self.late_ms + self._late_before_ms + (overdue_ms if overdue_ms > 0 else 0)

    @property
    def overloaded(self) -> bool:
        """True while ticks stay late."""
        return self._strain >= OVERLOAD_TICKS

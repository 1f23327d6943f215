"""The client's estimate of the match clock."""

from bisect import bisect_right
from collections import deque
from math import inf
from typing import NamedTuple

SAMPLES_KEPT = 32
CORRECTIONS_KEPT = 64
SLEW = 0.02
"""The rate of a gradual correction: the milliseconds that the clock gains or loses in each millisecond."""
JUMP_MS = 60
"""An error larger than this is not corrected gradually: the clock jumps forward, or stands still until it is right."""
ROUNDING_MS = 15
"""What two true samples may disagree by, from whole milliseconds and from drift."""


class _Correction(NamedTuple):
    """How the clock runs from one local time until the next correction. An offset is match time less local time."""

    from_ms: float
    offset_ms: float
    target_ms: float
    least_ms: float
    """The clock's reading when this correction began. The clock waits at that reading rather than run backwards."""

    def offset_at(self, local_ms: float) -> float:
        most_ms = max(0.0, local_ms - self.from_ms) * SLEW
        return self.offset_ms + max(-most_ms, min(most_ms, self.target_ms - self.offset_ms))

    def time(self, local_ms: float) -> float:
        return max(self.least_ms, local_ms + self.offset_at(local_ms))


class MatchClock:
    """Estimates match time from the fastest recent round trip, which has the least room for error.

    The clock never runs backwards, and a new sample changes only later times. So a press has one stamp, whenever it is
    handled.
    """

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=SAMPLES_KEPT)
        self._corrections: list[_Correction] = []

    def sample(self, server_ms: float, rtt_ms: float, came_ms: float, now_ms: float | None = None) -> None:
        """Add a sample: a message sent at `server_ms` arrived at `came_ms`, on a round trip of `rtt_ms`."""
        offset_ms = server_ms + rtt_ms / 2 - came_ms
        # The truth is within half a round trip of each sample. If it cannot be near both, this computer has slept.
        if self._samples:
            best_rtt_ms, best_offset_ms = min(self._samples)
            if abs(offset_ms - best_offset_ms) > (rtt_ms + best_rtt_ms) / 2 + ROUNDING_MS:
                self._samples.clear()
        self._samples.append((rtt_ms, offset_ms))
        self._aim(min(self._samples)[1], came_ms if now_ms is None else now_ms)

    def hear(self, server_ms: float, now_ms: float) -> None:
        """Note that the server's clock has reached `server_ms`. After the computer has slept, this is the first sign of
        it.
        """
        offset_ms = server_ms - now_ms
        if self._corrections and offset_ms > self._corrections[-1].target_ms + JUMP_MS:
            fastest_ms = min(self._samples)[0] if self._samples else 0
            self._samples.clear()
            self._aim(offset_ms + fastest_ms / 2, now_ms)

    def time(self, local_ms: float) -> int:
        """The match time that was, or will be, on show at this local time. Asking changes nothing."""
        corrections = self._corrections
        if not corrections:
            return 0
        index = max(0, bisect_right(corrections, local_ms, key=lambda each: each.from_ms) - 1)
        return int(corrections[index].time(local_ms) // 1)

    def _aim(self, target_ms: float, now_ms: float) -> None:
        if not self._corrections:
            self._corrections.append(_Correction(now_ms, target_ms, target_ms, -inf))
            return
        last = self._corrections[-1]
        if target_ms == last.target_ms:
            return
        now_ms = max(now_ms, last.from_ms)
        offset_ms, reads_ms = last.offset_at(now_ms), last.time(now_ms)
        # In the countdown nothing is at stake, so the clock is simply set.
        if reads_ms < 0 or abs(target_ms - offset_ms) > JUMP_MS:
            offset_ms = target_ms
        self._corrections = [
            *self._corrections[1 - CORRECTIONS_KEPT :],
            _Correction(now_ms, offset_ms, target_ms, reads_ms),
        ]

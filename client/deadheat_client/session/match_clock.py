"""The client's estimate of the match clock."""

from collections import deque

SAMPLES_KEPT = 32
SLEW = 0.02
"""A small correction takes this many milliseconds from, or adds it to, each millisecond."""
JUMP_MS = 60
"""An error beyond this is not slewed: the clock jumps forward, or stands still until it is right."""
ROUNDING_MS = 15
"""What two true samples may disagree by, from whole milliseconds and from drift."""


class MatchClock:
    """Follows the fastest recent round trip, which has the least room for error. It never runs backwards."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=SAMPLES_KEPT)
        self._target_ms = 0.0
        """Match time less local time, as best known."""
        self._offset_ms = 0.0
        self._local_ms = 0.0
        self._shown_ms = float("-inf")

    def sample(self, server_ms: float, rtt_ms: float, local_ms: float) -> None:
        """Learn that a message sent at `server_ms` came at `local_ms`, on a round trip of `rtt_ms`."""
        offset_ms = server_ms + rtt_ms / 2 - local_ms
        # The truth is within half a round trip of each sample. If it cannot be near both, this computer has slept.
        if self._samples:
            best_rtt_ms, best_offset_ms = min(self._samples)
            if abs(offset_ms - best_offset_ms) > (rtt_ms + best_rtt_ms) / 2 + ROUNDING_MS:
                self._samples.clear()
        self._samples.append((rtt_ms, offset_ms))
        self._aim(min(self._samples)[1], local_ms)

    def hear(self, server_ms: float, local_ms: float) -> None:
        """Learn that the server's clock has already read `server_ms`. After a sleep, this is the first news."""
        offset_ms = server_ms - local_ms
        if offset_ms > self._target_ms + JUMP_MS:
            fastest_ms = min(self._samples)[0] if self._samples else 0
            self._samples.clear()
            self._aim(offset_ms + fastest_ms / 2, local_ms)

    def time(self, local_ms: float) -> int:
        if local_ms > self._local_ms:
            self._slew(local_ms)
        self._shown_ms = max(self._shown_ms, local_ms + self._offset_ms)
        return int(self._shown_ms // 1)

    def _aim(self, target_ms: float, local_ms: float) -> None:
        self._slew(local_ms)
        self._target_ms = target_ms
        # In the countdown nothing is at stake, so the clock is simply set.
        if self._shown_ms < 0 or abs(target_ms - self._offset_ms) > JUMP_MS:
            self._offset_ms = target_ms

    def _slew(self, local_ms: float) -> None:
        most_ms = max(0.0, local_ms - self._local_ms) * SLEW
        self._offset_ms += max(-most_ms, min(most_ms, self._target_ms - self._offset_ms))
        self._local_ms = max(self._local_ms, local_ms)

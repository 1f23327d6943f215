"""Counts that the server keeps as it works, cheap enough for the path of every move."""

from bisect import bisect_left
from collections import Counter


class Histogram:
    """A histogram: how many values fell at or below each bound. The last count is of those above all the bounds."""

    def __init__(self, *bounds_ms: float) -> None:
        self.bounds_ms = bounds_ms
        self.counts = [0] * (len(bounds_ms) + 1)
        self.total_ms = 0.0

    def add(self, value_ms: float) -> None:
        self.counts[bisect_left(self.bounds_ms, value_ms)] += 1
        self.total_ms += value_ms


class Counters:
    def __init__(self) -> None:
        self.moves = 0
        self.voids = _zeroes("late", "early", "rate")
        self.endings = _zeroes("finished", "forfeit", "aborted", "called_off")
        self.failed_orders = _zeroes("refused", "unanswered")
        self.lost_matches = 0
        self.faults = 0
        self.queued = self.rooms = 0
        """How many players are in the queue, and how many rooms are open, while this process has the lobby."""
        self.round_trips = Histogram(5, 10, 25, 50, 100, 150, 200, 300, 500, 1000)
        self.queue_waits = Histogram(250, 500, 1000, 2500, 5000, 10_000, 15_000, 30_000, 60_000, 300_000)
        self.tick_lateness = Histogram(1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 500, 5000)


def _zeroes(*labels: str) -> Counter[str]:
    """Start every labelled count at 0.

    An alert on an increase would miss the first, if the count appeared only then.
    """
    return Counter(dict.fromkeys(labels, 0))

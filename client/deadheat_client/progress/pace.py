"""A run to chase, and how far ahead of it the player is."""

from bisect import bisect_right
from operator import itemgetter

from msgspec import Struct

Series = tuple[tuple[int, int], ...]
"""Each (time, new score) of a run."""


class Pace(Struct, frozen=True):
    whose: str
    """Whose run is being chased, such as "your best"."""
    series: Series

    @property
    def score(self) -> int:
        return self.series[-1][1] if self.series else 0

    def lead_at(self, now_ms: int, score: int) -> int:
        """How far `score` is ahead of the chased run at the same time."""
        return self.lead_after(bisect_right(self.series, now_ms, key=itemgetter(0)), score)

    def lead_after(self, times_scored: int, score: int) -> int:
        """The lead after a number of stages, for a game in which taking one's time costs nothing."""
        reached = self.series[:times_scored][-1:]
        return score - (reached[0][1] if reached else 0)

"""The signs of a machine in one seat's play, and how much each one weighs.

Every limit is beyond the best run measured in hundreds of people, and only what goes past it weighs anything.
A weight is a natural logarithm of odds against a person at that limit, divided by what it takes to act: 1 is enough.
docs/fairness.md has the measurements.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import ceil, lgamma, log, sqrt
from operator import mul
from typing import Protocol

from msgspec import Struct

from deadheat_protocol.rules import Attempts

FEWEST_ATTEMPTS = 4
_LOG_ODDS = 15
"""The natural logarithm of the odds at which the audit acts: about three million to one."""
_SHARE_LUCK = 1
"""An allowance taken off each match's log odds for a share, so that luck just over a limit never adds up."""
_ROUNDING_MS = 0.3
"""The spread of timings that rounding to whole milliseconds can hide."""


class Observation(Struct, frozen=True):
    """What one sign of machine play saw in one match. A weight of 0 is excellent play that a person could produce."""

    weight: float
    presses: int
    reason: str


class Sign(Protocol):
    def observe(self, attempts: Attempts) -> Observation | None: ...


class Steady(Struct, frozen=True):
    """The sign of hits whose timings scatter by less than `limit_ms`. It picks the steadiest large enough group of
    hits.
    """

    limit_ms: float
    log_odds: float = _LOG_ODDS
    share: float = 2 / 3
    """The least share of a seat's attempts that must be this steady for the sign to count."""
    fewest: int = FEWEST_ATTEMPTS
    near_ms: int = 40
    """Hits this near the median are never left out. A clock that ticks once a frame makes most of a steady person's
    timings equal, and only their neighbours show the true spread."""

    def observe(self, attempts: Attempts) -> Observation | None:
        timings, total = _sorted_hits(attempts), len(attempts)
        middle_ms = timings[len(timings) // 2] if timings else 0
        near = bisect_left(timings, middle_ms + self.near_ms + 1) - bisect_left(timings, middle_ms - self.near_ms)
        counts = range(len(timings), max(self.fewest, ceil(self.share * total), near) - 1, -(1 + total // 100))
        if not counts:
            return None
        sums = [0, *accumulate(timings)], [0, *accumulate(map(mul, timings, timings))]
        # A shortcut for nearly all play: if the closest group of the smallest size is too scattered, every larger one
        # is too.
        if _closest_group(*sums, counts[-1])[0] >= 2 * self.limit_ms:
            return None
        groups = [(count, *_closest_group(*sums, count)) for count in counts]

        def log_odds(group: tuple[int, float, float]) -> float:
            count, spread_ms, _ = group
            return (count - 1) * log(self.limit_ms / max(spread_ms, _ROUNDING_MS)) - log_ways(total, count)

        best = count, spread_ms, mean_ms = max(groups, key=log_odds)
        if spread_ms >= 2 * self.limit_ms:
            return None
        reason = (
            f"{count} of {total} attempts hit at {mean_ms:.0f} ms with a spread of {spread_ms:.1f} ms;"
            f" a person's is over {self.limit_ms:g} ms"
        )
        return Observation(max(0, log_odds(best)) / self.log_odds, count, reason)


class Quick(Struct, frozen=True):
    """The sign of hits too soon after their light.

    A person may hit one attempt in a hundred for each `ms_a_percent`.
    """

    limits_ms: tuple[int, ...]
    ms_a_percent: float

    def observe(self, attempts: Attempts) -> Observation | None:
        timings = _sorted_hits(attempts)
        seen = (
            _more_than(
                limit_ms / self.ms_a_percent / 100,
                count,
                len(attempts),
                f"attempts hit within {limit_ms} ms of the light",
            )
            for limit_ms in self.limits_ms
            if (count := bisect_left(timings, limit_ms))
        )
        return strongest(seen)


class Tireless(Struct, frozen=True):
    """The sign of accuracy that lasts beyond human reach, in a game that speeds up with every hit."""

    after_hits: int
    share: float

    def observe(self, attempts: Attempts) -> Observation | None:
        hits = [timing is not None for timing in attempts]
        later = [hit for hit, so_far in zip(hits, accumulate(hits), strict=True) if so_far - hit >= self.after_hits]
        what = f"attempts hit at the speed that follows {self.after_hits} hits"
        return _more_than(self.share, sum(later), len(later), what)


class Signs(Struct, frozen=True):
    """The signs of machine play to look for in a game.

    Only conclusive ones can hold a player; others ask for a review.
    """

    conclusive: tuple[Sign, ...]
    remarkable: tuple[Sign, ...] = ()


# The signs for games of reaction. The steadiest 30 reactions measured had a spread of 9 ms. A hit within 135 ms is
# nearly always a guess. A guess lands in a given 7 ms of Breakpoint's wait once in a hundred, and four times that luck
# is allowed.
REACTING = Signs(
    conclusive=(Steady(limit_ms=6), Quick(tuple(range(45, 136, 15)), ms_a_percent=1.8)),
    remarkable=(Steady(limit_ms=8), Quick((150,), ms_a_percent=3)),
)
# The signs for games of timing. The steadiest 10 taps measured had a spread of 3.3 ms, and the usual one at an easy
# beat is 20. With so much margin in the limit, and so few taps in a match, shorter odds are enough. Crossings keep no
# step with any frame rate.
AIMING = Signs(conclusive=(Steady(limit_ms=3, log_odds=9, near_ms=0),), remarkable=(Steady(limit_ms=4, near_ms=0),))
# The sign for an unknown game is lenient, since its timing may be a rhythm that can be learnt, on a coarse clock.
RHYTHM = Steady(limit_ms=3, share=0.9)


def strongest(observations: Iterable[Observation | None]) -> Observation | None:
    return max(filter(None, observations), key=lambda seen: seen.weight, default=None)


def log_ways(total: int, chosen: int) -> float:
    """The logarithm of the number of ways to pick a few of many. It discounts evidence that was picked for looking
    worst.
    """
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)


def _sorted_hits(attempts: Attempts) -> list[int]:
    return sorted([timing for timing in attempts if timing is not None])


def _more_than(limit: float, count: int, total: int, what: str) -> Observation | None:
    """The log odds against a player who did something in more than the share `limit` of their attempts."""
    if total < FEWEST_ATTEMPTS or count <= limit * total:
        return None
    sides = ((count, limit), (total - count, 1 - limit))
    log_odds = sum(number * log(number / total / chance) for number, chance in sides if number)
    reason = f"{count} of {total} {what}; a person's share is under {limit:.0%}"
    return Observation(max(0, log_odds - _SHARE_LUCK) / _LOG_ODDS, count, reason)


def _closest_group(sums: Sequence[int], squares: Sequence[int], count: int) -> tuple[float, float]:
    """The standard deviation and mean of the `count` timings that lie closest together, from running totals of sorted
    ones.
    """
    scatter, total = min(
        (count * (squares[end] - squares[end - count]) - (total := sums[end] - sums[end - count]) ** 2, total)
        for end in range(count, len(sums))
    )
    return sqrt(scatter / count / (count - 1)), total / count

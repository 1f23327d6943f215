"""Glicko-2, after Mark Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Sequence
from math import exp, floor, hypot, log, pi, sqrt

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.match.results import START_RATING

START_DEVIATION = 350.0
START_VOLATILITY = 0.06
TAU = 0.5
"""Glicko-2's τ: how freely a rating's volatility may change."""

SCALE = 173.7178
"""How many rating points make one unit of the scale on which Glicko-2 does its sums."""

_TOLERANCE = 1e-6


class Rating(Struct, frozen=True, array_like=True, gc=False):
    """A Glicko-2 rating: a strength, how unsure that is, and how erratic the player has been."""

    value: float = START_RATING
    deviation: float = START_DEVIATION
    volatility: float = START_VOLATILITY


def rate(player: Rating, games: Sequence[tuple[Rating, float]]) -> Rating:
    """The rating after one period of games, each given as an opponent and a score: 1, 0.5 or 0."""
    mu, phi = (player.value - START_RATING) / SCALE, player.deviation / SCALE
    information = surprise = 0.0
    for opponent, score in games:
        weight = 1 / sqrt(1 + 3 * (opponent.deviation / SCALE / pi) ** 2)
        odds = exp(weight * (player.value - opponent.value) / SCALE)
        # The variance of the outcome, written so that a lopsided pairing cannot round it to zero.
        information += weight**2 / (odds + 2 + 1 / odds)
        surprise += weight * (score - odds / (1 + odds))
    volatility = _next_volatility(phi, player.volatility, 1 / information, surprise / information)
    phi = 1 / sqrt(1 / (phi**2 + volatility**2) + information)
    return Rating(START_RATING + SCALE * (mu + phi**2 * surprise), min(SCALE * phi, START_DEVIATION), volatility)


def after_absence(rating: Rating, periods: int) -> Rating:
    """The rating after periods without a game. Its deviation grows, but never beyond a newcomer's."""
    deviation = hypot(rating.deviation, SCALE * rating.volatility * sqrt(periods))
    return replace(rating, deviation=min(deviation, START_DEVIATION))


def periods_until_over(rating: Rating, deviation: float) -> int:
    """The fewest periods without a game after which a rating's deviation exceeds this one."""
    room = deviation**2 - rating.deviation**2
    return max(0, floor(room / (SCALE * rating.volatility) ** 2) + 1)


def _next_volatility(phi: float, volatility: float, variance: float, improvement: float) -> float:
    """Step 5 of Glickman's paper: the new volatility, found as a root of its equation by the Illinois method."""
    start, spread = log(volatility**2), phi**2 + variance

    def imbalance(x: float) -> float:
        return exp(x) * (improvement**2 - spread - exp(x)) / (2 * (spread + exp(x)) ** 2) - (x - start) / TAU**2

    if improvement**2 > spread:
        latest = log(improvement**2 - spread)
    else:
        latest = start - TAU
        while imbalance(latest) < 0:
            latest -= TAU
    kept, at_kept, at_latest = start, imbalance(start), imbalance(latest)
    while abs(latest - kept) > _TOLERANCE:
        guess = kept + (kept - latest) * at_kept / (at_latest - at_kept)
        at_guess = imbalance(guess)
        kept, at_kept = (latest, at_latest) if at_guess * at_latest <= 0 else (kept, at_kept / 2)
        latest, at_latest = guess, at_guess
    return exp(kept / 2)

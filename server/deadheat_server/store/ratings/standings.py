"""What a result does to its players' ratings, and the order of the rankings. Both stores share these rules."""

from collections.abc import MutableMapping
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.match.results import Placing, Player, Result
from deadheat_protocol.wire.api import Ranked
from deadheat_server.store.ratings.glicko import Rating, after_absence, periods_until_over, rate

DAY_S = 86_400
PROVISIONAL_OVER = 110

PROVISIONAL_STEP = 10**9
"""The amount that is added to a provisional rating's sort key, to put it after every established one."""

# Deviations are shown to a tenth, and one that is shown as 110.0 must not be marked as over 110.
_HALF_A_TENTH = 0.05


class RatingRecord(Struct, frozen=True, array_like=True, gc=False):
    """A player's rating and tally in one game, as their last rated match left them."""

    rating: Rating = Rating()
    played_s: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0

    def rating_at(self, now_s: int) -> Rating:
        """The rating at a later time.

        Its deviation has grown by one rating period for each whole day without a match.
        """
        return after_absence(self.rating, max(0, now_s - self.played_s) // DAY_S)

    @property
    def lapses_s(self) -> int | None:
        """When absence will make the rating provisional. None if it already was after the last match."""
        days = periods_until_over(self.rating, PROVISIONAL_OVER + _HALF_A_TENTH)
        return self.played_s + days * DAY_S if days else None

    @property
    def sort_key(self) -> int:
        """The rankings' sort key: lowest first, then by id.

        A store adds `PROVISIONAL_STEP` once `lapses_s` has come.
        """
        return (PROVISIONAL_STEP if self.lapses_s is None else 0) - round(self.rating.value * 1000)

    def ranked(self, rank: int, player: Player, now_s: int) -> Ranked:
        rating = self.rating_at(now_s)
        deviation = round(rating.deviation, 1)
        return Ranked(
            rank=rank,
            id=player.id,
            name=player.name,
            bot=player.bot,
            rating=round(rating.value, 1),
            deviation=deviation,
            provisional=deviation > PROVISIONAL_OVER,
            played=self.won + self.drawn + self.lost,
            won=self.won,
            drawn=self.drawn,
            lost=self.lost,
        )


RatingRecords = MutableMapping[tuple[str, str], RatingRecord]
"""Rating records by game and player id."""


def moves_ratings(result: Result) -> bool:
    return result.rated and len(result.players) > 1 and result.end != "aborted"


def apply_result(result: Result, standings: RatingRecords) -> Result:
    """Apply a result to `standings`, as one rating period, and return it with its ratings."""
    if not moves_ratings(result):
        return result
    ended_s = seconds_of(result.ended_at)
    seats = [(player, standings.get((result.game, player.id), RatingRecord())) for player in result.players]
    placings = []
    for player, standing in seats:
        games = [(other.rating_at(ended_s), score_of(player, rival)) for rival, other in seats if rival is not player]
        rating = rate(standing.rating_at(ended_s), games)
        worst = min(score for _, score in games)
        standings[result.game, player.id] = RatingRecord(
            rating,
            played_s=max(standing.played_s, ended_s),
            won=standing.won + (worst == 1),
            drawn=standing.drawn + (worst == 0.5),
            lost=standing.lost + (worst == 0),
        )
        before, after = round(standing.rating.value, 1), round(rating.value, 1)
        placings.append(replace(player, rating_before=before, rating_after=after))
    return replace(result, players=tuple(placings))


def score_of(player: Placing, rival: Placing) -> float:
    """A player's Glicko score against one opponent: 1 for the better place, 0.5 for the same, 0 for the worse."""
    if player.place == rival.place:
        return 0.5
    return float((player.place or 0) < (rival.place or 0))


def seconds_of(timestamp: str) -> int:
    return int(datetime.fromisoformat(timestamp).timestamp())

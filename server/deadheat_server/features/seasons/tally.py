"""What a month's results leave behind for its season. Adding a result twice changes nothing, and order does not matter.

A tally holds only ids and codes, and everyone's, so that moderation is applied as a table is drawn.
"""

from msgspec import Struct

from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.match.results import Result

BEST_WINS = 10
"""How many beaten opponents count for one player in a season."""
LEAST_WIN_POINTS, MOST_WIN_POINTS = 2, 50
_BASE_RATING, _RATING_A_POINT = 1200, 20


class Finish(Struct, frozen=True):
    """The places in a listed tournament, of the entrants who played and were not removed."""

    at: str
    official: bool
    places: dict[str, int]


class Tally(Struct):
    wins: dict[str, dict[str, int]] = {}
    """By winner and then by opponent, the points of their best wins."""
    finishes: dict[str, Finish] = {}
    bots: set[str] = set()

    def add_result(self, result: Result) -> None:
        winners = [player for player in result.players if player.place == 1]
        if not result.rated or len(result.players) != 2 or len(winners) != 1:
            return
        (winner,), (loser,) = winners, (player for player in result.players if player.place != 1)
        if winner.rating_after is None:
            return
        wins = self.wins.get(winner.id, {})
        wins[loser.id] = max(wins.get(loser.id, 0), win_points(winner.rating_after))
        self.wins[winner.id] = dict(sorted(wins.items(), key=lambda win: (-win[1], win[0]))[:BEST_WINS])
        if winner.bot:
            self.bots.add(winner.id)

    def add_tournament(self, tournament: Tournament) -> None:
        played = {player for fixture in tournament.fixtures if fixture.matches for player in fixture.players}
        placed = [each for each in tournament.standings if each.id in played and each.attendance != "removed"]
        places = {each.id: each.place for each in placed if tournament.official or each.place <= 3}
        self.finishes[tournament.tournament] = Finish(held_at(tournament), tournament.official, places)
        self.bots.update(each.id for each in placed if each.bot and each.id in places)


def held_at(tournament: Tournament) -> str:
    return tournament.starts_at or tournament.created_at


def win_points(rating: float) -> int:
    """A win's points follow the winner's new rating. By the loser's, whoever played most would collect upsets."""
    points = int(rating - _BASE_RATING) // _RATING_A_POINT
    return max(LEAST_WIN_POINTS, min(MOST_WIN_POINTS, points))

"""What a month's results leave behind for its season. Adding them again, in their order, changes nothing.

A tally holds only ids and codes, and everyone's, so that moderation is applied as a table is drawn.
"""

from heapq import nlargest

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
    beaten: dict[str, dict[str, list[str]]] = {}
    """By winner and then by game, the first opponents whom they beat."""
    ratings: dict[str, dict[str, float]] = {}
    """By player and then by game, the rating after their last match of the month."""
    finishes: dict[str, Finish] = {}
    bots: set[str] = set()

    def add_result(self, result: Result) -> None:
        for player in result.players:
            if player.rating_after is not None:
                self.ratings.setdefault(player.id, {})[result.game] = player.rating_after
        winners = [player for player in result.players if player.place == 1]
        if len(result.players) != 2 or len(winners) != 1 or winners[0].rating_after is None:
            return
        (winner,), (loser,) = winners, (player for player in result.players if player.place != 1)
        beaten = self.beaten.setdefault(winner.id, {}).setdefault(result.game, [])
        if loser.id not in beaten and len(beaten) < BEST_WINS:
            beaten.append(loser.id)
        if winner.bot:
            self.bots.add(winner.id)

    def points_for_wins(self, player: str) -> int:
        by_opponent: dict[str, int] = {}
        for game, beaten in self.beaten.get(player, {}).items():
            for opponent in beaten:
                by_opponent[opponent] = max(by_opponent.get(opponent, 0), win_points(self.ratings[player][game]))
        return sum(nlargest(BEST_WINS, by_opponent.values()))

    def add_tournament(self, tournament: Tournament) -> None:
        played = tournament.played
        placed = [each for each in tournament.standings if each.id in played and each.attendance != "removed"]
        places = {each.id: each.place for each in placed if tournament.official or each.place <= 3}
        self.finishes[tournament.tournament] = Finish(held_at(tournament), tournament.official, places)
        self.bots.update(each.id for each in placed if each.bot and each.id in places)


def held_at(tournament: Tournament) -> str:
    return tournament.starts_at or tournament.created_at


def win_points(rating: float) -> int:
    """A win's points follow the winner's last rating. By their peak, or by upsets, playing more would earn more."""
    points = int(rating - _BASE_RATING) // _RATING_A_POINT
    return max(LEAST_WIN_POINTS, min(MOST_WIN_POINTS, points))

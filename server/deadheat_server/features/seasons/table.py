"""A season's table, as a pure function of its tally, its daily boards and who may be ranked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from fractions import Fraction
from heapq import nlargest
from typing import NamedTuple

from deadheat_server.features.daily.board import Eligibility, Summary
from deadheat_server.features.seasons.tally import Tally

DAILY_POINTS = 50, 42, 36, 30, 25, 20, 16, 13, 10, 7, 4
"""The points for each place on a daily board. The last are for every place below, too."""
BEST_DAILIES = 5
TOURNAMENT_POINTS = 100, 75, 60, 50, 40, 35, 30, 25, 20, 15, 10
BEST_TOURNAMENTS = 4


class Line(NamedTuple):
    rank: int
    id: str
    points: int
    daily: int
    tournaments: int
    wins: int


class Podium(NamedTuple):
    at: str
    code: str
    place: int
    official: bool


class Table:
    def __init__(self, tally: Tally, boards: Mapping[str, Iterable[Summary]], eligibility: Eligibility) -> None:
        """`boards` is by game."""
        self.daily_wins: Counter[str] = Counter()
        self.podiums: dict[str, list[Podium]] = {}
        dailies: defaultdict[str, list[Fraction]] = defaultdict(list)
        finishes: defaultdict[str, list[int]] = defaultdict(list)

        def admits(player: str, bot: bool) -> bool:
            return eligibility.admits(player, bot) and not eligibility.moderation.is_barred(player)

        for of_game in boards.values():
            earned: defaultdict[str, list[int]] = defaultdict(list)
            for board in of_game:
                scores = zip(board.ids, board.bots, board.scores, strict=True)
                for rank, player in _ranked({player: score for player, bot, score in scores if admits(player, bot)}):
                    earned[player].append(_points(DAILY_POINTS, rank))
                    self.daily_wins[player] += rank == 1
            # Each board counts as the player's average in its game. The best few of many would be their luckiest.
            for player, points in earned.items():
                dailies[player] += [Fraction(sum(points), len(points))] * len(points)
        for code, finish in tally.finishes.items():
            for player, place in finish.places.items():
                if admits(player, player in tally.bots):
                    if finish.official:
                        finishes[player].append(_points(TOURNAMENT_POINTS, place))
                    if place <= 3:
                        self.podiums.setdefault(player, []).append(Podium(finish.at, code, place, finish.official))
        winners = (player for player in tally.beaten if admits(player, player in tally.bots))
        sources = {
            player: (
                int(sum(nlargest(BEST_DAILIES, dailies[player]))),
                sum(nlargest(BEST_TOURNAMENTS, finishes[player])),
                tally.points_for_wins(player),
            )
            for player in {*dailies, *finishes, *winners}
        }
        totals = {player: sum(points) for player, points in sources.items()}
        self.lines = [Line(rank, player, totals[player], *sources[player]) for rank, player in _ranked(totals)]
        self.by_player = {line.id: line for line in self.lines}


def month_of(wall_ms: int) -> str:
    return f"{datetime.fromtimestamp(wall_ms // 1000, UTC):%Y-%m}"


def _points(scale: Sequence[int], place: int) -> int:
    return scale[min(place, len(scale)) - 1]


def _ranked(scores: dict[str, int]) -> Iterator[tuple[int, str]]:
    """The players, best first, with ranks that run 1, 1, 3."""
    ranks: dict[int, int] = {}
    for at, player in enumerate(sorted(scores, key=lambda player: (-scores[player], player)), 1):
        yield ranks.setdefault(scores[player], at), player

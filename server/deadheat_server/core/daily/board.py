"""The best score of each player in one game on one day."""

from bisect import bisect_left, insort
from collections.abc import Iterable

from msgspec import Struct

from deadheat_protocol.daily import BoardLine
from deadheat_protocol.results import Player
from deadheat_server.core.records import Moderation, as_shown


class Eligibility(Struct, frozen=True, eq=False):
    """Who may be on a board. Everyone's score is kept, so a player who is cleared gets their places back."""

    moderation: Moderation
    bots: bool

    def admits(self, player: Player) -> bool:
        barred = player.id in self.moderation.players or player.id in self.moderation.held
        return not barred and (self.bots or not player.bot)


class _Best(Struct, frozen=True, gc=False):
    player: Player
    score: int
    match: str
    number: int
    """Of equal scores, the one that was made first is listed first."""


def _merit(best: _Best) -> tuple[int, int]:
    return -best.score, best.number


class Scores:
    """Kept in order as they come, so that finding a rank never sorts the board."""

    def __init__(self) -> None:
        self._by_player: dict[str, _Best] = {}
        self._added = 0
        self._eligibility: Eligibility | None = None
        self._listed: list[_Best] = []

    def add(self, player: Player, score: int, match: str) -> None:
        self._added += 1
        before = self._by_player.get(player.id)
        if before and score <= before.score:
            return
        best = self._by_player[player.id] = _Best(player, score, match, self._added)
        if self._eligibility is None:
            return
        if before and self._eligibility.admits(before.player):
            del self._listed[bisect_left(self._listed, _merit(before), key=_merit)]
        if self._eligibility.admits(player):
            insort(self._listed, best, key=_merit)

    def best(self, player_id: str) -> int | None:
        best = self._by_player.get(player_id)
        return best.score if best else None

    def total(self, eligibility: Eligibility) -> int:
        return len(self._listed_under(eligibility))

    def lines(self, eligibility: Eligibility, offset: int, limit: int) -> tuple[BoardLine, ...]:
        return self._lines(self._listed_under(eligibility)[offset : offset + limit], eligibility)

    def rank(self, eligibility: Eligibility, player_id: str) -> int | None:
        best = self._by_player.get(player_id)
        return 1 + self._above(eligibility, best.score) if best and eligibility.admits(best.player) else None

    def leaders(self, eligibility: Eligibility, most: int) -> tuple[BoardLine, ...]:
        return tuple(line for line in self.lines(eligibility, 0, most) if line.rank == 1)

    def to_chase(self, eligibility: Eligibility, player_id: str) -> BoardLine | None:
        """The next place up. For a newcomer that is the last place, and for a leader their own."""
        listed, own = self._listed_under(eligibility), self._by_player.get(player_id)
        above = self._above(eligibility, own.score) if own else len(listed)
        chased = listed[above - 1] if above else own
        return self._lines([chased], eligibility)[0] if chased else None

    def _above(self, eligibility: Eligibility, score: int) -> int:
        return bisect_left(self._listed_under(eligibility), (-score, 0), key=_merit)

    def _listed_under(self, eligibility: Eligibility) -> list[_Best]:
        if eligibility is not self._eligibility:
            self._eligibility = eligibility
            self._listed = sorted((b for b in self._by_player.values() if eligibility.admits(b.player)), key=_merit)
        return self._listed

    def _lines(self, bests: Iterable[_Best], eligibility: Eligibility) -> tuple[BoardLine, ...]:
        lines = []
        for best in bests:
            player, rank = as_shown(best.player, eligibility.moderation.names), 1 + self._above(eligibility, best.score)
            lines.append(BoardLine(rank, player.id, player.name, player.bot, best.score, best.match))
        return tuple(lines)

"""The daily challenge's board: the best score of each player in one game on one day."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Set

from msgspec import Struct

from deadheat_protocol.features.daily import BoardLine
from deadheat_protocol.match.results import Player
from deadheat_server.records import Moderation, as_shown

MOST_WINNERS = 10
"""How many of the players who share first place in a daily challenge are named."""


class Eligibility(Struct, frozen=True, eq=False):
    """Who may be on a daily board. Everyone's score is kept, so a held player who is cleared gets their places back."""

    moderation: Moderation
    bots: bool

    def admits(self, player_id: str, bot: bool) -> bool:
        barred = player_id in self.moderation.players or player_id in self.moderation.held
        return not barred and (self.bots or not bot)


class Summary(Struct, frozen=True):
    """A past day's scores in one game, best first. It has everyone, whether or not they may be shown just now.

    The columns are apart, since they unpack several times faster than a record for each player would.
    """

    ids: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    bots: tuple[bool, ...] = ()
    scores: tuple[int, ...] = ()
    matches: tuple[str, ...] = ()

    def board(
        self, eligibility: Eligibility, offset: int, limit: int, among: Set[str] = frozenset()
    ) -> tuple[int, tuple[BoardLine, ...]]:
        """How many players are on a daily board, and one page of its lines. `among` narrows it to some players."""
        shown = [
            at for at, (id_, bot) in enumerate(zip(self.ids, self.bots, strict=True)) if eligibility.admits(id_, bot)
        ]
        wanted = [at for at in shown if self.ids[at] in among] if among else shown
        lines = []
        for at in wanted[offset : offset + limit]:
            rank = 1 + bisect_left(shown, -self.scores[at], key=lambda other: -self.scores[other])
            player = as_shown(Player(self.ids[at], self.names[at], self.bots[at]), eligibility.moderation.names)
            lines.append(BoardLine(rank, player.id, player.name, player.bot, self.scores[at], self.matches[at]))
        return len(wanted), tuple(lines)

    def winners(self, eligibility: Eligibility) -> tuple[int, tuple[BoardLine, ...]]:
        total, lines = self.board(eligibility, 0, MOST_WINNERS)
        return total, tuple(line for line in lines if line.rank == 1)


class _Best(Struct, frozen=True, gc=False):
    player: Player
    score: int
    match: str
    number: int
    """The order in which the score was made. Of equal scores, the earlier is listed first."""


def _merit(best: _Best) -> tuple[int, int]:
    return -best.score, best.number


class Scores:
    """The best scores in one daily challenge. They are kept sorted as they come, so that finding a rank never sorts."""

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
        if before and self._eligibility.admits(before.player.id, before.player.bot):
            del self._listed[bisect_left(self._listed, _merit(before), key=_merit)]
        if self._eligibility.admits(player.id, player.bot):
            insort(self._listed, best, key=_merit)

    def best(self, player_id: str) -> int | None:
        best = self._by_player.get(player_id)
        return best.score if best else None

    def total(self, eligibility: Eligibility) -> int:
        return len(self._listed_under(eligibility))

    def lines(self, eligibility: Eligibility, offset: int, limit: int) -> tuple[BoardLine, ...]:
        return self._lines(self._listed_under(eligibility)[offset : offset + limit], eligibility)

    def lines_among(self, eligibility: Eligibility, ids: Set[str]) -> tuple[BoardLine, ...]:
        """The lines of some players, with their ranks on the whole board."""
        bests = (self._by_player[each] for each in ids if each in self._by_player)
        admitted = (best for best in bests if eligibility.admits(best.player.id, best.player.bot))
        return self._lines(sorted(admitted, key=_merit), eligibility)

    def rank(self, eligibility: Eligibility, player_id: str) -> int | None:
        best = self._by_player.get(player_id)
        return (
            1 + self._above(eligibility, best.score)
            if best and eligibility.admits(best.player.id, best.player.bot)
            else None
        )

    def leaders(self, eligibility: Eligibility) -> tuple[BoardLine, ...]:
        return tuple(line for line in self.lines(eligibility, 0, MOST_WINNERS) if line.rank == 1)

    def summary(self) -> Summary:
        bests = sorted(self._by_player.values(), key=_merit)
        return Summary(
            *zip(*((b.player.id, b.player.name, b.player.bot, b.score, b.match) for b in bests), strict=True)
        )

    def to_chase(self, eligibility: Eligibility, player_id: str) -> BoardLine | None:
        """The line of a daily board for the player to beat: the next place up, the last for a newcomer, and a leader's
        own.
        """
        listed, own = self._listed_under(eligibility), self._by_player.get(player_id)
        above = self._above(eligibility, own.score) if own else len(listed)
        chased = listed[above - 1] if above else own
        return self._lines([chased], eligibility)[0] if chased else None

    def _above(self, eligibility: Eligibility, score: int) -> int:
        return bisect_left(self._listed_under(eligibility), (-score, 0), key=_merit)

    def _listed_under(self, eligibility: Eligibility) -> list[_Best]:
        if eligibility is not self._eligibility:
            self._eligibility = eligibility
            self._listed = sorted(
                (b for b in self._by_player.values() if eligibility.admits(b.player.id, b.player.bot)), key=_merit
            )
        return self._listed

    def _lines(self, bests: Iterable[_Best], eligibility: Eligibility) -> tuple[BoardLine, ...]:
        lines = []
        for best in bests:
            player, rank = as_shown(best.player, eligibility.moderation.names), 1 + self._above(eligibility, best.score)
            lines.append(BoardLine(rank, player.id, player.name, player.bot, best.score, best.match))
        return tuple(lines)

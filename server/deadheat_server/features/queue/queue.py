"""The queue: players wait on tickets, and are paired by rating."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import chain, count
from math import inf
from operator import attrgetter

from msgspec import Struct, field

from deadheat_protocol.catalog import CATALOG, Catalog, traits_of
from deadheat_server.core.lobby.guest import Guest, shared_version
from deadheat_server.features.queue.spoilers import Commitment, LetDowns, Spoilers

FIRST_WINDOW = 100
WIDENING_STEP_MS = 350
ANYONE_MS = 12_000
HURRY = 4
"""While spoilers are active, rating windows widen this much faster, to leave time for a spoiled match and a real one.
"""
UNLIKE_POINTS = 100
"""Between touch and any other input, an opponent seems this much further off in rating. The window ignores it."""
LOOKED_AT = 8
"""How many opponents on either side of a rating are looked at for one with a like input."""
SEPARATED_MS = 30_000
"""For this long a likely spoiler is paired only with other such players, or with those who have found nobody else."""

_AGE = attrgetter("since_ms", "number")
_numbers = count()


class Ticket(Struct, eq=False):
    guest: Guest
    games: tuple[str, ...]
    since_ms: int
    """When the search began. For a player who must wait after spoiling matches, this is in the future."""
    let_downs: LetDowns | None = None
    number: int = field(default_factory=lambda: next(_numbers))


Pair = tuple[Ticket, Ticket, str]
"""Two tickets, and the game that they will play."""
_Choosy = dict[Ticket, Commitment]
"""By ticket, the least commitment that an opponent must have shown, for players who hold out for a sure one."""
_Entry = tuple[float, int, int, Ticket]
"""A ticket's place in a pool: by rating, then by age."""


def search_window(waited_ms: int) -> float:
    """How far from their own rating a player will accept an opponent."""
    # The window grows quadratically, so that a busy server pairs closely and an empty one still pairs soon.
    return FIRST_WINDOW + (waited_ms // WIDENING_STEP_MS) ** 2 if waited_ms < ANYONE_MS else inf


class Queue:
    """The queue: one ticket for each player, for any number of games.

    It is kept sorted, so that pairing need not sort.
    """

    def __init__(self, spoilers: Spoilers, *, bots_apart: bool, catalog: Catalog = CATALOG) -> None:
        self.tickets: dict[Guest, Ticket] = {}
        self.waiting: Counter[str] = Counter()
        """How many tickets there are for each game."""
        self._spoilers, self._bots_apart, self._catalog = spoilers, bots_apart, catalog
        self.blocks: Callable[[Guest, Guest], bool] = lambda guest, other: False
        """Whether a guest has blocked another. The feature that keeps the blocks sets this."""
        self._games: Set[str] = set()
        """The games for which a match could be started now."""
        self._by_age: list[Ticket] = []
        self._pools: defaultdict[tuple[str, bool], list[_Entry]] = defaultdict(list)
        self._entries: dict[Ticket, dict[str, tuple[list[_Entry], _Entry]]] = {}
        self._let_down: dict[Ticket, LetDowns] = {}

    def add(self, ticket: Ticket) -> None:
        """Queue a ticket. A player who is already waiting changes games and keeps their place."""
        if earlier := self.remove(ticket.guest):
            earlier.games, ticket = ticket.games, earlier
        guest = ticket.guest
        self.tickets[guest] = ticket
        self.waiting.update(ticket.games)
        insort(self._by_age, ticket, key=_AGE)
        entries = self._entries[ticket] = {}
        for game in ticket.games:
            pool, entry = self._pools[game, self._is_apart(guest)], (guest.rating(game), *_AGE(ticket), ticket)
            entries[game] = pool, entry
            insort(pool, entry)
        if ticket.let_downs:
            self._let_down[ticket] = ticket.let_downs

    def remove(self, guest: Guest) -> Ticket | None:
        if ticket := self.tickets.pop(guest, None):
            self.waiting.subtract(ticket.games)
            del self._by_age[bisect_left(self._by_age, _AGE(ticket), key=_AGE)]
            for pool, entry in self._entries.pop(ticket).values():
                del pool[bisect_left(pool, entry)]
            self._let_down.pop(ticket, None)
        return ticket

    def pair(
        self, games: Set[str], unanswered: dict[Ticket, LetDowns], expected: Commitment | None, now_ms: int
    ) -> Iterator[Pair]:
        """Remove and yield pairs of tickets for any of these games, for as long as the caller takes them.

        Players whose matches were spoiled go first, and with each other, since each has shown that they will play. So
        do the `unanswered`, who have accepted an offer and still wait for the other side. While other such players are
        `expected` back from offers or matches, these players hold out a little for them.
        """
        self._games = games
        priority = {t: s for t, s in self._let_down.items() if s.earns_priority(now_ms - t.since_ms)} | unanswered
        choosy = {t: least for t, let_downs in priority.items() if (least := let_downs.holds_out_for(expected, now_ms))}
        unanswered = unanswered.copy()
        pairs = chain(
            self._pair_priority(priority, choosy, now_ms),
            self._pair_by_rating(choosy, now_ms),
            self._pair_the_rest(unanswered, choosy, now_ms),
        )
        for pair in pairs:
            for ticket in pair[:2]:
                self.remove(ticket.guest)
                unanswered.pop(ticket, None)
            yield pair

    def _pair_priority(self, priority: dict[Ticket, LetDowns], choosy: _Choosy, now_ms: int) -> Iterator[Pair]:
        """Pair the players who have priority with each other, starting with those who have shown the
        most commitment.
        """
        left = sorted(priority, key=lambda ticket: (-priority[ticket].reached, *_AGE(ticket)))
        while left:
            ticket = left.pop(0)
            least = choosy.get(ticket, Commitment.OFFERED)
            others = (
                other for other in left if priority[other].reached >= least and self._may_risk(ticket, other, now_ms)
            )
            if pair := self._first_playable(ticket, others, now_ms):
                left.remove(pair[1])
                yield pair

    def _pair_by_rating(self, choosy: _Choosy, now_ms: int) -> Iterator[Pair]:
        """Pair the oldest ticket first, each with the nearest rating in its window, preferring a like input."""
        for ticket in self._free(choosy, now_ms):
            games = (game for game in ticket.games if game in self._games)
            choices = [choice for game in games for choice in self._nearest(ticket, game, choosy, now_ms)]
            if choices:
                _, game, other = min(choices, key=lambda choice: (choice[0], choice[2].since_ms))
                yield ticket, other, game

    def _pair_the_rest(self, unanswered: Iterable[Ticket], choosy: _Choosy, now_ms: int) -> Iterator[Pair]:
        """Pair those who would by now take anyone: with a player whose offer is unanswered, or at last a likely
        spoiler.
        """
        for ticket in self._free(choosy, now_ms):
            if self._window(ticket, now_ms) < inf:
                return
            anyone = chain(unanswered, self._free(choosy, now_ms))
            others = (other for other in anyone if other is not ticket and self._may_risk(ticket, other, now_ms))
            if pair := self._first_playable(ticket, others, now_ms):
                yield pair

    def _free(self, choosy: _Choosy, now_ms: int) -> Iterator[Ticket]:
        """The tickets that can be paired now, oldest first. One that is removed during the iteration is skipped."""
        due = self._by_age[: bisect_right(self._by_age, (now_ms, inf), key=_AGE)]
        return (t for t in due if t in self._entries and t not in choosy and not self._games.isdisjoint(t.games))

    def _window(self, ticket: Ticket, now_ms: int) -> float:
        return search_window((HURRY if self._spoilers.are_about else 1) * (now_ms - ticket.since_ms))

    def _nearest(self, ticket: Ticket, game: str, choosy: _Choosy, now_ms: int) -> Iterator[tuple[float, str, Ticket]]:
        """The nearest opponents in this ticket's window, below its rating and above, and how far off each seems."""
        pool, entry = self._entries[ticket][game]
        middle, window = bisect_left(pool, entry), self._window(ticket, now_ms)
        for side in (range(middle - 1, -1, -1), range(middle + 1, len(pool))):
            looked_at = 0
            for index in side:
                rating, _, _, other = pool[index]
                if (gap := abs(rating - entry[0])) > window:
                    break
                if (
                    other not in choosy
                    and self._are_alike(ticket, other)
                    and self._can_play(ticket, other, game, now_ms)
                ):
                    is_like = (ticket.guest.input == "touch") == (other.guest.input == "touch")
                    yield gap if is_like else gap + UNLIKE_POINTS, game, other
                    looked_at += 1
                    if is_like or looked_at == LOOKED_AT:
                        break

    def _first_playable(self, ticket: Ticket, others: Iterable[Ticket], now_ms: int) -> Pair | None:
        pairs = ((ticket, other, game) for other in others for game in ticket.games if game in other.games)
        return next((pair for pair in pairs if self._can_play(*pair, now_ms)), None)

    def _can_play(self, one: Ticket, other: Ticket, game: str, now_ms: int) -> bool:
        return (
            game in self._games
            and max(one.since_ms, other.since_ms) <= now_ms
            and self._is_apart(one.guest) == self._is_apart(other.guest)
            and not self._are_kept_apart(one, other, now_ms)
            and self._share_fair_rules(one.guest, other.guest, game)
        )

    def _share_fair_rules(self, one: Guest, other: Guest, game: str) -> bool:
        """Whether two clients have a version in common. An old one must not force its small dot on a finger."""
        if (version := shared_version((one, other), game)) is None:
            return False
        return "touch" not in (one.input, other.input) or traits_of(game, self._catalog).suits_touch(version)

    def _are_kept_apart(self, one: Ticket, other: Ticket, now_ms: int) -> bool:
        """Whether a block stands between two players. It gives way once they have long been the only two waiting."""
        if not (self.blocks(one.guest, other.guest) or self.blocks(other.guest, one.guest)):
            return False
        return len(self.tickets) > 2 or now_ms - max(one.since_ms, other.since_ms) < ANYONE_MS

    def _are_alike(self, one: Ticket, other: Ticket) -> bool:
        """Whether both players are likely spoilers or neither is. Two at one address are alike, since either could be
        one.

        For a player whose match was spoiled, weaker evidence is enough to avoid an opponent.
        """
        if one.guest.address_group == other.guest.address_group:
            return True
        is_likely, is_possible = self._spoilers.is_likely_spoiler, self._spoilers.is_possible_spoiler
        if (one.let_downs or other.let_downs) and is_possible(one.guest) != is_possible(other.guest):
            return False
        return is_likely(one.guest) == is_likely(other.guest)

    def _may_risk(self, one: Ticket, other: Ticket, now_ms: int) -> bool:
        """Whether two tickets may be paired: they are alike, or one player has waited too long to be choosy."""
        return self._are_alike(one, other) or any(
            now_ms - ticket.since_ms >= (SEPARATED_MS if self._spoilers.is_likely_spoiler(ticket.guest) else ANYONE_MS)
            for ticket in (one, other)
        )

    def _is_apart(self, guest: Guest) -> bool:
        return self._bots_apart and guest.player.bot

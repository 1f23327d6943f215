"""The queue: players wait on tickets, and are paired by rating."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from itertools import chain, count
from math import inf
from operator import attrgetter

from msgspec import Struct, field

from deadheat_server.core.lobby.guest import Guest, shared_version
from deadheat_server.features.queue.spoilers import Commitment, Setbacks, Spoilers

FIRST_WINDOW = 100
WIDENING_STEP_MS = 350
ANYONE_MS = 12_000
HURRY = 4
"""While spoilers are about, windows widen this much faster, to leave time for a spoiled match and then a real one."""
SUSPECT_MS = 30_000
"""For this long a suspect meets only other suspects, and players who have found nobody else."""

_AGE = attrgetter("since_ms", "number")
_numbers = count()


class Ticket(Struct, eq=False):
    guest: Guest
    games: tuple[str, ...]
    since_ms: int
    """A spoiler's is in the future, and they are not paired until then."""
    setbacks: Setbacks | None = None
    number: int = field(default_factory=lambda: next(_numbers))


Pair = tuple[Ticket, Ticket, str]
"""Two tickets, and the game that they will play."""
_Holding = dict[Ticket, Commitment]
"""Those who will not yet take an opponent who has not gone so far."""
_Entry = tuple[float, int, int, Ticket]
"""A ticket's place in a pool: by rating, then by age."""


def search_window(waited_ms: int) -> float:
    """How far from their own rating a player will accept an opponent."""
    # Quadratic, so that a busy server pairs closely and an empty one still pairs soon.
    return FIRST_WINDOW + (waited_ms // WIDENING_STEP_MS) ** 2 if waited_ms < ANYONE_MS else inf


class Queue:
    """One ticket a player, for any number of games. It is kept in order, so that pairing need not sort it."""

    def __init__(self, spoilers: Spoilers, *, bots_apart: bool) -> None:
        self.tickets: dict[Guest, Ticket] = {}
        self.waiting: Counter[str] = Counter()
        """By game."""
        self._spoilers, self._bots_apart = spoilers, bots_apart
        self._games: Set[str] = set()
        """Those that can be started now."""
        self._by_age: list[Ticket] = []
        self._pools: defaultdict[tuple[str, bool], list[_Entry]] = defaultdict(list)
        self._entries: dict[Ticket, dict[str, tuple[list[_Entry], _Entry]]] = {}
        self._let_down: dict[Ticket, Setbacks] = {}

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
        if ticket.setbacks:
            self._let_down[ticket] = ticket.setbacks

    def remove(self, guest: Guest) -> Ticket | None:
        if ticket := self.tickets.pop(guest, None):
            self.waiting.subtract(ticket.games)
            del self._by_age[bisect_left(self._by_age, _AGE(ticket), key=_AGE)]
            for pool, entry in self._entries.pop(ticket).values():
                del pool[bisect_left(pool, entry)]
            self._let_down.pop(ticket, None)
        return ticket

    def pair(
        self, games: Set[str], stranded: dict[Ticket, Setbacks], expected: Commitment | None, now_ms: int
    ) -> Iterator[Pair]:
        """Remove and yield pairs for any of these games, for as long as the caller takes them.

        Those whom spoilers have let down go first, and with each other, since each has shown that they will play. So do
        the `stranded`, who have accepted an offer and still wait for the other side. While others are `expected` back
        from offers or matches of their own, the let-down hold out a little for them.
        """
        self._games = games
        wary = {t: s for t, s in self._let_down.items() if s.makes_wary(now_ms - t.since_ms)} | stranded
        holding = {t: least for t, setbacks in wary.items() if (least := setbacks.holds_out_for(expected, now_ms))}
        stranded = stranded.copy()
        pairs = chain(
            self._pair_wary(wary, holding, now_ms),
            self._pair_by_rating(holding, now_ms),
            self._pair_the_rest(stranded, holding, now_ms),
        )
        for pair in pairs:
            for ticket in pair[:2]:
                self.remove(ticket.guest)
                stranded.pop(ticket, None)
            yield pair

    def _pair_wary(self, wary: dict[Ticket, Setbacks], holding: _Holding, now_ms: int) -> Iterator[Pair]:
        """Those who went furthest towards a match first."""
        left = sorted(wary, key=lambda ticket: (-wary[ticket].reached, *_AGE(ticket)))
        while left:
            ticket = left.pop(0)
            least = holding.get(ticket, Commitment.OFFERED)
            others = (other for other in left if wary[other].reached >= least and self._may_risk(ticket, other, now_ms))
            if pair := self._first_playable(ticket, others, now_ms):
                left.remove(pair[1])
                yield pair

    def _pair_by_rating(self, holding: _Holding, now_ms: int) -> Iterator[Pair]:
        """The longest wait first, each with the nearest rating in its window."""
        for ticket in self._free(holding, now_ms):
            games = (game for game in ticket.games if game in self._games)
            choices = [choice for game in games for choice in self._nearest(ticket, game, holding, now_ms)]
            if choices:
                gap, game, other = min(choices, key=lambda choice: (choice[0], choice[2].since_ms))
                if gap <= self._window(ticket, now_ms):
                    yield ticket, other, game

    def _pair_the_rest(self, stranded: Iterable[Ticket], holding: _Holding, now_ms: int) -> Iterator[Pair]:
        """Whoever would take anyone, and has found nobody, gets one of the stranded, or at last a suspect."""
        for ticket in self._free(holding, now_ms):
            if self._window(ticket, now_ms) < inf:
                return
            anyone = chain(stranded, self._free(holding, now_ms))
            others = (other for other in anyone if other is not ticket and self._may_risk(ticket, other, now_ms))
            if pair := self._first_playable(ticket, others, now_ms):
                yield pair

    def _free(self, holding: _Holding, now_ms: int) -> Iterator[Ticket]:
        """The tickets that can be paired, oldest first. One that is removed meanwhile is passed over."""
        due = self._by_age[: bisect_right(self._by_age, (now_ms, inf), key=_AGE)]
        return (t for t in due if t in self._entries and t not in holding and not self._games.isdisjoint(t.games))

    def _window(self, ticket: Ticket, now_ms: int) -> float:
        return search_window((HURRY if self._spoilers.are_about else 1) * (now_ms - ticket.since_ms))

    def _nearest(
        self, ticket: Ticket, game: str, holding: _Holding, now_ms: int
    ) -> Iterator[tuple[float, str, Ticket]]:
        """The next that can be paired below this ticket's rating, and the next above."""
        pool, entry = self._entries[ticket][game]
        middle = bisect_left(pool, entry)
        for side in (range(middle - 1, -1, -1), range(middle + 1, len(pool))):
            for index in side:
                rating, _, _, other = pool[index]
                if (
                    other not in holding
                    and self._are_alike(ticket, other)
                    and self._can_play(ticket, other, game, now_ms)
                ):
                    yield abs(rating - entry[0]), game, other
                    break

    def _first_playable(self, ticket: Ticket, others: Iterable[Ticket], now_ms: int) -> Pair | None:
        pairs = ((ticket, other, game) for other in others for game in ticket.games if game in other.games)
        return next((pair for pair in pairs if self._can_play(*pair, now_ms)), None)

    def _can_play(self, one: Ticket, other: Ticket, game: str, now_ms: int) -> bool:
        return (
            game in self._games
            and max(one.since_ms, other.since_ms) <= now_ms
            and self._is_apart(one.guest) == self._is_apart(other.guest)
            and shared_version((one.guest, other.guest), game) is not None
        )

    def _are_alike(self, one: Ticket, other: Ticket) -> bool:
        """Suspects are kept apart from the rest, except from those at their own address, where any could be one.

        For someone who has been let down, less is enough to suspect.
        """
        if one.guest.address_group == other.guest.address_group:
            return True
        is_suspect, is_doubtful = self._spoilers.is_suspect, self._spoilers.may_be_a_spoiler
        if (one.setbacks or other.setbacks) and is_doubtful(one.guest) != is_doubtful(other.guest):
            return False
        return is_suspect(one.guest) == is_suspect(other.guest)

    def _may_risk(self, one: Ticket, other: Ticket, now_ms: int) -> bool:
        """Whether the two are alike, or one has waited too long to be choosy."""
        return self._are_alike(one, other) or any(
            now_ms - ticket.since_ms >= (SUSPECT_MS if self._spoilers.is_suspect(ticket.guest) else ANYONE_MS)
            for ticket in (one, other)
        )

    def _is_apart(self, guest: Guest) -> bool:
        return self._bots_apart and guest.player.bot

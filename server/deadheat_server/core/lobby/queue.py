"""The queue: players wait on tickets, and are paired by rating."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from operator import attrgetter

from msgspec import Struct, field

from deadheat_server.core.lobby.guest import Guest, shared_version
from deadheat_server.core.lobby.spoilers import Setbacks

FIRST_WINDOW = 100
WIDENING_STEP_MS = 350
ANYONE_MS = 12_000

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
_Entry = tuple[float, int, int, Ticket]
"""A ticket's place in a pool: by rating, then by age."""


def search_window(waited_ms: int) -> float:
    """How far from their own rating a player will accept an opponent."""
    # Quadratic, so that a busy server pairs closely and an empty one still pairs soon.
    return FIRST_WINDOW + (waited_ms // WIDENING_STEP_MS) ** 2 if waited_ms < ANYONE_MS else float("inf")


class Queue:
    """One ticket a player, for any number of games. It is kept in order, so that pairing need not sort it."""

    def __init__(self, *, bots_apart: bool) -> None:
        self.tickets: dict[Guest, Ticket] = {}
        self.waiting: Counter[str] = Counter()
        """By game."""
        self._bots_apart = bots_apart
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

    def pair(self, now_ms: int, stranded: dict[Ticket, Setbacks], *, others_may_return: bool) -> Iterator[Pair]:
        """Remove and yield pairs, for as long as the caller takes them.

        Those whom spoilers have let down go first, and with each other, since each has shown that they will play. So do
        the `stranded`, who have accepted an offer and still wait for the other side. If `others_may_return` from
        offers of their own, the let-down hold out a little for them.
        """
        wary = {t: s for t, s in self._let_down.items() if s.makes_wary(now_ms - t.since_ms)} | stranded
        holding = {ticket for ticket, setbacks in wary.items() if others_may_return and setbacks.is_fresh(now_ms)}
        yield from self._pair_wary(wary, holding)
        yield from self._pair_by_rating(now_ms, holding)

    def _pair_wary(self, wary: dict[Ticket, Setbacks], holding: set[Ticket]) -> Iterator[Pair]:
        left = sorted(wary, key=lambda ticket: (-wary[ticket].reached, *_AGE(ticket)))
        while left:
            ticket = left.pop(0)
            fit = (other for other in left if ticket not in holding or wary[other].reached == wary[ticket].reached)
            if pair := next(self._playable(ticket, fit), None):
                left.remove(pair[1])
                yield self._take(pair)

    def _pair_by_rating(self, now_ms: int, holding: set[Ticket]) -> Iterator[Pair]:
        """The longest wait first, each with the nearest rating in its window."""
        for ticket in self._by_age.copy():
            if ticket.since_ms > now_ms:
                return
            if ticket not in self._entries or ticket in holding:
                continue
            choices = [choice for game in ticket.games for choice in self._nearest(ticket, game, now_ms, holding)]
            if choices:
                gap, game, other = min(choices, key=lambda choice: (choice[0], choice[2].since_ms))
                if gap <= search_window(now_ms - ticket.since_ms):
                    yield self._take((ticket, other, game))

    def _nearest(
        self, ticket: Ticket, game: str, now_ms: int, holding: set[Ticket]
    ) -> Iterator[tuple[float, str, Ticket]]:
        """The next that can be paired below this ticket's rating, and the next above."""
        pool, entry = self._entries[ticket][game]
        middle = bisect_left(pool, entry)
        for side in (range(middle - 1, -1, -1), range(middle + 1, len(pool))):
            for index in side:
                rating, since_ms, _, other = pool[index]
                if since_ms <= now_ms and other not in holding and shared_version((ticket.guest, other.guest), game):
                    yield abs(rating - entry[0]), game, other
                    break

    def _playable(self, ticket: Ticket, others: Iterable[Ticket]) -> Iterator[Pair]:
        for other in others:
            guests: Sequence[Guest] = ticket.guest, other.guest
            if self._is_apart(ticket.guest) == self._is_apart(other.guest):
                yield from ((ticket, other, g) for g in ticket.games if g in other.games and shared_version(guests, g))

    def _take(self, pair: Pair) -> Pair:
        self.remove(pair[0].guest)
        self.remove(pair[1].guest)
        return pair

    def _is_apart(self, guest: Guest) -> bool:
        return self._bots_apart and guest.player.bot

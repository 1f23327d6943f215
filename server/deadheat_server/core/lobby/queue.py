"""The queue: players wait on tickets, are paired by rating, and accept the offer."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from deadheat_server.core.lobby.guest import Guest, shared_version

FIRST_WINDOW = 100
WIDENING_STEP_MS = 350
ANYONE_MS = 12_000
NEIGHBOURS = 8


class Ticket(Struct, eq=False):
    guest: Guest
    games: tuple[str, ...]
    since_ms: int


class Pairing(Struct, eq=False):
    """Two tickets out of the queue, waiting for their players to accept."""

    tickets: tuple[Ticket, Ticket]
    game: str
    made_ms: int
    unrated: str | None = None
    accepted: set[Guest] = set()

    @property
    def guests(self) -> tuple[Guest, Guest]:
        return self.tickets[0].guest, self.tickets[1].guest


def search_window(waited_ms: int) -> float:
    """How far from their own rating a player will accept an opponent."""
    # Quadratic, so that a busy server pairs closely and an empty one still pairs soon.
    return FIRST_WINDOW + (waited_ms // WIDENING_STEP_MS) ** 2 if waited_ms < ANYONE_MS else float("inf")


class Queue:
    """One ticket a player, for any number of games."""

    def __init__(self, *, bots_apart: bool) -> None:
        self.tickets: dict[Guest, Ticket] = {}
        self._bots_apart = bots_apart

    def add(self, ticket: Ticket) -> None:
        """Queue a ticket. A player who is already waiting changes games and keeps their place."""
        self.tickets.setdefault(ticket.guest, ticket).games = ticket.games

    def waiting(self) -> Counter[str]:
        return Counter(game for ticket in self.tickets.values() for game in ticket.games)

    def pair(self, now_ms: int) -> Iterator[Pairing]:
        """Remove and yield pairs, the longest wait first, each with the nearest rating in its window."""
        pools: defaultdict[tuple[str, bool], list[Ticket]] = defaultdict(list)
        for ticket in self.tickets.values():
            for game in ticket.games:
                pools[self._pool(ticket, game)].append(ticket)
        for (game, _), pool in pools.items():
            pool.sort(key=lambda ticket, game=game: ticket.guest.rating(game))  # type: ignore[misc]
        for ticket in sorted(self.tickets.values(), key=lambda ticket: ticket.since_ms):
            if ticket.guest not in self.tickets:
                continue
            choices = [c for game in ticket.games for c in _near(ticket, game, pools[self._pool(ticket, game)])]
            if not choices:
                continue
            gap, game, other = min(choices, key=lambda choice: (choice[0], choice[2].since_ms))
            if gap <= search_window(now_ms - ticket.since_ms):
                for paired in (ticket, other):
                    del self.tickets[paired.guest]
                    for covered in paired.games:
                        pools[self._pool(paired, covered)].remove(paired)
                yield Pairing((ticket, other), game, now_ms)

    def _pool(self, ticket: Ticket, game: str) -> tuple[str, bool]:
        return game, self._bots_apart and ticket.guest.player.bot


def _near(ticket: Ticket, game: str, pool: list[Ticket]) -> Iterator[tuple[float, str, Ticket]]:
    rating = ticket.guest.rating(game)
    middle = bisect_left(pool, rating, key=lambda other: other.guest.rating(game))
    for other in pool[max(0, middle - NEIGHBOURS) : middle + NEIGHBOURS]:
        if other is not ticket and shared_version((ticket.guest, other.guest), game):
            yield abs(other.guest.rating(game) - rating), game, other

"""Offers: two queued players are offered a match, both must accept, and whoever does not has spoiled it."""

from collections.abc import Callable, Set
from itertools import islice, takewhile
from math import ceil

from msgspec import Struct

from deadheat_protocol.language import sentence
from deadheat_protocol.timing import ACCEPT_MS, GREETING_MS
from deadheat_protocol.wire.messages import Offer
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.services import Services
from deadheat_server.features.queue.queue import Queue, Ticket
from deadheat_server.features.queue.rated_policy import RatedPolicy
from deadheat_server.features.queue.spoilers import Commitment, LetDowns, Spoilers

STARTING_MS = GREETING_MS + 1000
"""A match may be called off for this long after it was ordered, and its players come back to the queue."""
PROMPT_MS = 1500
UNANSWERED_MS = 5000
"""A player who has accepted, and has waited this long in all, may be given another opponent who is surer to play.

So may one who has been let down before. Either way, the other side of the offer first has `PROMPT_MS` to accept.
"""


class Pairing(Struct, eq=False):
    """Two players who have been offered a match. One remains alone if the other was given another opponent."""

    guests: list[Guest]
    game: str
    made_ms: int
    unrated: str | None
    tickets: dict[Guest, Ticket]
    """The queue tickets of the players, which they get back if there is no match."""
    accepted: set[Guest] = set()


class Offers:
    def __init__(
        self, services: Services, rated_policy: RatedPolicy, updates: Updates, start: Callable[[Pairing, int], None]
    ) -> None:
        """`start` is called with each offer that both players have accepted."""
        self.spoilers = Spoilers()
        self.queue = Queue(self.spoilers, catalog=services.catalog, bots_apart=services.settings.public_url is not None)
        self.by_guest: dict[Guest, Pairing] = {}
        self._pairings: dict[Pairing, None] = {}
        """The open offers, oldest first."""
        self._started_ms = -STARTING_MS
        self._expected_back: dict[Guest, int] = {}
        """Players whose opponent did not take their seat and who are in another offer, with the time until which they
        may be back in the queue.
        """
        self._rated_policy, self._updates, self._counters, self._start = rated_policy, updates, services.counters, start

    @property
    def promised(self) -> int:
        """How many matches the open offers will need."""
        return len(self.by_guest) - len(self._pairings)

    def enqueue(self, guest: Guest, games: tuple[str, ...], now_ms: int) -> None:
        if guest in self.by_guest:
            return
        self._expected_back.pop(guest, None)
        wait_ms = self.spoilers.wait_ms(guest, now_ms)
        if wait_ms and guest not in self.queue.tickets:
            text = sentence(
                "You turned down or left several matches lately, so your search starts in {seconds} s.",
                seconds=ceil(wait_ms / 1000),
            )
            self._updates.tell([guest], "spoiled", text)
        self.queue.add(Ticket(guest, games, now_ms + wait_ms, self.spoilers.let_downs(guest)))

    def give_back(self, ticket: Ticket, reached: Commitment | None, now_ms: int) -> None:
        """Put a ticket back in its old place in the queue. If the opponent is to blame, `reached` is this player's
        commitment.
        """
        self._expected_back.pop(ticket.guest, None)
        if reached:
            ticket.let_downs = self.spoilers.let_down(ticket.guest, reached, now_ms)
        if ticket.guest.connection is not None:
            self.queue.add(ticket)
        self._updates.touch([ticket.guest])

    def make(self, one: Guest, other: Guest, game: str, tickets: dict[Guest, Ticket], now_ms: int) -> None:
        pairing = Pairing([one, other], game, now_ms, self._rated_policy.why_unrated(one, other, game), tickets)
        for guest in pairing.guests:
            if earlier := self.by_guest.get(guest):
                earlier.guests.remove(guest)
                if guest in earlier.accepted and (earlier.game, earlier.unrated) == (game, pairing.unrated):
                    pairing.accepted.add(guest)
            self.by_guest[guest] = pairing
        self._pairings[pairing] = None
        self._expect_back(pairing, now_ms + ACCEPT_MS)
        self._updates.touch(pairing.guests)
        self._start_if_accepted(pairing, now_ms)

    def accept(self, guest: Guest, now_ms: int) -> None:
        if (pairing := self.by_guest.get(guest)) is None:
            return
        pairing.accepted.add(guest)
        if len(pairing.guests) == 1:
            self._dissolve(pairing, [], now_ms)
        else:
            self._start_if_accepted(pairing, now_ms)

    def withdraw(self, guest: Guest, now_ms: int) -> None:
        """Take a guest out of the queue, or decline their offer. The other player of the offer keeps their place."""
        self.queue.remove(guest)
        if pairing := self.by_guest.get(guest):
            # A player who accepted an offer, and gives up waiting for a silent opponent, has spoiled nothing.
            gave_up = guest in pairing.accepted and now_ms - pairing.made_ms >= UNANSWERED_MS
            self._dissolve(pairing, [guest], now_ms, blamed=not gave_up)

    def expire(self, now_ms: int) -> None:
        self.spoilers.tick(now_ms)
        self._expected_back = {guest: until_ms for guest, until_ms in self._expected_back.items() if until_ms > now_ms}
        for pairing in [*takewhile(lambda pairing: now_ms - pairing.made_ms >= ACCEPT_MS, self._pairings)]:
            late = [guest for guest in pairing.guests if guest not in pairing.accepted]
            self._updates.tell(late, "not_accepted", sentence("You did not accept in time, and have left the queue."))
            self._dissolve(pairing, late, now_ms)

    def pair(self, games: Set[str], most: int, now_ms: int) -> list[Guest]:
        """Make at most `most` offers, and return the guests who got one."""
        unanswered = {
            ticket: _if_never_answered(pairing, ticket)
            for pairing in takewhile(lambda pairing: now_ms - pairing.made_ms >= PROMPT_MS, self._pairings)
            for guest in pairing.guests
            if guest in pairing.accepted
            and (ticket := pairing.tickets.get(guest))
            and (ticket.let_downs or now_ms - ticket.since_ms >= UNANSWERED_MS)
        }
        pairs = self.queue.pair(games, unanswered, self._expected(now_ms), now_ms)
        offered = []
        for one, other, game in [*islice(pairs, most)]:
            for ticket in (one, other):
                self._counters.queue_waits.add(now_ms - ticket.since_ms)
                offered.append(ticket.guest)
            self.make(one.guest, other.guest, game, {one.guest: one, other.guest: other}, now_ms)
        return offered

    def view(self, guest: Guest, now_ms: int) -> Offer | None:
        if (pairing := self.by_guest.get(guest)) is None:
            return None
        return Offer(pairing.game, pairing.unrated, pairing.made_ms + ACCEPT_MS - now_ms, guest in pairing.accepted)

    def _start_if_accepted(self, pairing: Pairing, now_ms: int) -> None:
        if len(pairing.accepted) == 2:
            self._close(pairing)
            self._started_ms = now_ms
            self._expect_back(pairing, now_ms + STARTING_MS)
            self._start(pairing, now_ms)

    def _expect_back(self, pairing: Pairing, until_ms: int) -> None:
        for guest, ticket in pairing.tickets.items():
            if ticket.let_downs and ticket.let_downs.reached >= Commitment.SEATED:
                self._expected_back[guest] = until_ms

    def _expected(self, now_ms: int) -> Commitment | None:
        """The highest commitment that any player has shown who may soon be back in the queue."""
        if any(self.spoilers.let_downs(guest) for guest in self._expected_back):
            return Commitment.SEATED
        return Commitment.ACCEPTED if self._pairings or now_ms - self._started_ms < STARTING_MS else None

    def _dissolve(self, pairing: Pairing, leavers: list[Guest], now_ms: int, *, blamed: bool = True) -> None:
        self._close(pairing)
        for guest in pairing.guests:
            ticket = pairing.tickets.get(guest)
            if guest in leavers:
                if ticket and blamed:
                    self.spoilers.spoiled(guest, now_ms)
            elif ticket:
                reached = Commitment.ACCEPTED if guest in pairing.accepted else Commitment.OFFERED
                self.give_back(ticket, reached if leavers and blamed else None, now_ms)
                if leavers and blamed:
                    why = sentence("The other player did not accept. You keep your place.")
                else:
                    why = sentence("The other player could not wait. You keep your place.")
                self._updates.tell([guest], "declined", why)
            else:
                self._updates.tell([guest], "declined", sentence("The other player did not accept."))

    def _close(self, pairing: Pairing) -> None:
        del self._pairings[pairing]
        for guest in pairing.guests:
            del self.by_guest[guest]
        self._updates.touch(pairing.guests)


def _if_never_answered(pairing: Pairing, ticket: Ticket) -> LetDowns:
    """A player's record of spoiled matches as it will be if the other side of their offer never answers."""
    reached = max(ticket.let_downs.reached, Commitment.ACCEPTED) if ticket.let_downs else Commitment.ACCEPTED
    return LetDowns(1, reached, pairing.made_ms + UNANSWERED_MS)

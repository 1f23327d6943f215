"""Two-seat matches between strangers: from a ticket, through the offer, to a series of rematches."""

from collections import Counter
from collections.abc import Callable

from deadheat_protocol.messages import Offer, Series
from deadheat_protocol.results import Result
from deadheat_protocol.timing import ACCEPT_MS
from deadheat_server.config.settings import Settings
from deadheat_server.core.counters import Counters
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.core.lobby.queue import Pairing, Queue, Ticket
from deadheat_server.core.lobby.rated_policy import RatedPolicy
from deadheat_server.core.lobby.updates import Updates


class Rivalry:
    """Two players and the score of their series. It requests each of their matches."""

    def __init__(self, pairing: Pairing, updates: Updates, requeue: Callable[[Ticket], None]) -> None:
        self.guests = pairing.guests
        self.game = pairing.game
        self.asking: set[Guest] = set()
        self.wins: Counter[str | None] = Counter()
        """By player id. Draws are under None."""
        self.played = False
        self.tickets = {ticket.guest: ticket for ticket in pairing.tickets}
        """Given back if the first match is called off."""
        self._updates, self._requeue = updates, requeue

    def opponent(self, guest: Guest) -> Guest:
        one, other = self.guests
        return other if guest is one else one

    def finished(self, result: Result, now_ms: int) -> None:
        self.played = True
        winners = [player.id for player in result.players if player.place == 1]
        if winners:
            self.wins[winners[0] if len(winners) == 1 else None] += 1

    def called_off(self, absent: set[str], now_ms: int) -> None:
        if not self.played:
            for ticket in self.tickets.values():
                if ticket.guest.player.id not in absent:
                    self._requeue(ticket)
        elif not absent:
            self._updates.tell(self.guests, "called_off", "The rematch could not be started; ask again.")

    def lost(self, now_ms: int) -> None:
        self.called_off(set(), now_ms)


class Duels:
    def __init__(
        self,
        settings: Settings,
        placements: Placements,
        rated_policy: RatedPolicy,
        updates: Updates,
        counters: Counters,
    ) -> None:
        self.queue = Queue(bots_apart=settings.public_url is not None)
        self.rated_policy = rated_policy
        self._placements, self._updates, self._counters = placements, updates, counters
        self._offers: dict[Guest, Pairing] = {}
        self._rivalries: dict[Guest, Rivalry] = {}

    def enqueue(self, guest: Guest, games: tuple[str, ...], now_ms: int) -> None:
        if guest not in self._offers:
            self._requeue(Ticket(guest, games, now_ms))

    def accept(self, guest: Guest, now_ms: int) -> None:
        if (pairing := self._offers.get(guest)) is None:
            return
        pairing.accepted.add(guest)
        if len(pairing.accepted) < 2:
            return
        self._withdraw(pairing)
        rivalry = Rivalry(pairing, self._updates, self._requeue)
        for each in pairing.guests:
            self._rivalries[each] = rivalry
        self._place(
            rivalry,
            now_ms,
            rated=not (pairing.unrated or self.rated_policy.why_unrated(*pairing.guests, pairing.game, now_ms)),
        )

    def ask_rematch(self, guest: Guest, now_ms: int) -> None:
        rivalry = self._rivalries.get(guest)
        if rivalry is None or not rivalry.played:
            self._updates.tell([guest], "no_rematch", "Your opponent has left.")
            return
        rivalry.asking.add(guest)
        self._updates.touch(rivalry.guests)
        if len(rivalry.asking) == 2:
            rivalry.asking.clear()
            for each in rivalry.guests:
                self.queue.tickets.pop(each, None)
            self._place(rivalry, now_ms, rated=not self.rated_policy.why_unrated(*rivalry.guests, rivalry.game, now_ms))

    def stand_down(self, guest: Guest) -> None:
        """Take back a ticket and a wish for a rematch. The other side of an offer keeps their place."""
        self.queue.tickets.pop(guest, None)
        if pairing := self._offers.get(guest):
            self._dissolve(pairing, keep={*pairing.guests} - {guest})
        if rivalry := self._rivalries.get(guest):
            rivalry.asking.discard(guest)
            self._updates.touch(rivalry.guests)

    def end_series(self, guest: Guest) -> None:
        if rivalry := self._rivalries.get(guest):
            rivalry.tickets.pop(guest, None)
            for each in rivalry.guests:
                del self._rivalries[each]
            self._updates.touch(rivalry.guests)

    def tick(self, now_ms: int) -> None:
        for pairing in dict.fromkeys(p for p in self._offers.values() if now_ms - p.made_ms >= ACCEPT_MS):
            late = [guest for guest in pairing.guests if guest not in pairing.accepted]
            self._updates.tell(late, "not_accepted", "You did not accept in time, and have left the queue.")
            self._dissolve(pairing, keep=pairing.accepted)
        if len(self.queue.tickets) < 2 or self._placements.open_node(now_ms) is None:
            return
        for pairing in self.queue.pair(now_ms):
            pairing.unrated = self.rated_policy.why_unrated(*pairing.guests, pairing.game, now_ms)
            for ticket in pairing.tickets:
                self.end_series(ticket.guest)
                self._offers[ticket.guest] = pairing
                self._counters.queue_waits.add(now_ms - ticket.since_ms)
            self._updates.touch(pairing.guests)

    def queued(self, guest: Guest) -> tuple[str, ...]:
        ticket = self.queue.tickets.get(guest)
        return ticket.games if ticket else ()

    def offer(self, guest: Guest, now_ms: int) -> Offer | None:
        if (pairing := self._offers.get(guest)) is None:
            return None
        return Offer(pairing.game, pairing.unrated, pairing.made_ms + ACCEPT_MS - now_ms, guest in pairing.accepted)

    def series(self, guest: Guest, now_ms: int) -> Series | None:
        rivalry = self._rivalries.get(guest)
        if rivalry is None or not rivalry.played:
            return None
        other, wins = rivalry.opponent(guest), rivalry.wins
        return Series(
            game=rivalry.game,
            opponent=other.player,
            won=wins[guest.player.id],
            drawn=wins[None],
            lost=wins[other.player.id],
            you_ask=guest in rivalry.asking,
            they_ask=other in rivalry.asking,
            unrated=self.rated_policy.why_unrated(guest, other, rivalry.game, now_ms),
        )

    def _place(self, rivalry: Rivalry, now_ms: int, *, rated: bool) -> None:
        if self._placements.place(rivalry.guests, rivalry.game, rivalry, now_ms, rated=rated, listed=True):
            # They are told with their seats, so that no status shows them with nothing to wait for.
            self._updates.hold(rivalry.guests)
        else:
            rivalry.called_off(set(), now_ms)

    def _requeue(self, ticket: Ticket) -> None:
        if ticket.guest.connection is not None:
            self.queue.add(ticket)
        self._updates.touch([ticket.guest])

    def _withdraw(self, pairing: Pairing) -> None:
        for guest in pairing.guests:
            del self._offers[guest]
        self._updates.touch(pairing.guests)

    def _dissolve(self, pairing: Pairing, keep: set[Guest]) -> None:
        self._withdraw(pairing)
        for ticket in pairing.tickets:
            if ticket.guest in keep:
                self._requeue(ticket)
                self._updates.tell([ticket.guest], "declined", "The other player did not accept. You keep your place.")

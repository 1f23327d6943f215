"""Two-seat matches, from the queue or a challenge, and the series of rematches that follows."""

from collections import Counter

from msgspec import Struct, field

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Result
from deadheat_protocol.wire.messages import Series
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.queue.offers import Offers, Pairing
from deadheat_server.features.queue.queue import Ticket
from deadheat_server.features.queue.rated_policy import RatedPolicy
from deadheat_server.features.queue.spoilers import Commitment


class Rivalry(Struct, eq=False):
    """Two players and the score of their series of duels. It is the requester of each of their matches."""

    duels: "Duels"
    guests: tuple[Guest, Guest]
    game: str
    tickets: dict[Guest, Ticket] = {}
    """The queue tickets of the players, which they get back if the first match does not start."""
    asking: set[Guest] = set()
    wins: Counter[str | None] = field(default_factory=Counter)
    """How many matches of the series each player has won, by player id. Draws are counted under None."""
    played: bool = False

    def opponent(self, guest: Guest) -> Guest:
        one, other = self.guests
        return other if guest is one else one

    def finished(self, result: Result, now_ms: int) -> None:
        self.duels.finished(self, result, now_ms)

    def called_off(self, absent: set[str], now_ms: int) -> None:
        self.duels.called_off(self, absent, now_ms)

    def lost(self, now_ms: int) -> None:
        self.duels.offer_again(self, now_ms)


class Duels:
    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.rated_policy = RatedPolicy(lobby, services)
        self.offers = Offers(services, self.rated_policy, lobby.updates, self._start_offered)
        self.queue = self.offers.queue
        self._lobby, self._games = lobby, tuple(services.catalog)
        self._placements, self._updates = lobby.placements, lobby.updates
        self._rivalries: dict[Guest, Rivalry] = {}

    def start(self, one: Guest, other: Guest, game: str, now_ms: int) -> None:
        """Begin a series of duels between two players who have agreed to one."""
        for guest in (one, other):
            self.cancel(guest, now_ms)
        self._place(self._open_series(one, other, game), now_ms)

    def ask_rematch(self, guest: Guest, now_ms: int) -> None:
        rivalry = self._rivalries.get(guest)
        if rivalry is None or not rivalry.played:
            self._updates.tell([guest], "no_rematch", sentence("Your opponent has left."))
        elif guest in self.offers.by_guest:
            self.offers.accept(guest, now_ms)
        else:
            rivalry.asking.add(guest)
            self._updates.touch(rivalry.guests)
            if len(rivalry.asking) == 2:
                rivalry.asking.clear()
                for each in rivalry.guests:
                    self.queue.remove(each)
                self._place(rivalry, now_ms)

    def withdraw(self, guest: Guest, now_ms: int) -> None:
        """Take a guest out of the queue and out of any offer, and drop their request for a rematch."""
        self.offers.withdraw(guest, now_ms)
        if rivalry := self._rivalries.get(guest):
            rivalry.asking.discard(guest)
            self._updates.touch(rivalry.guests)

    def cancel(self, guest: Guest, now_ms: int) -> None:
        self.withdraw(guest, now_ms)
        self._end_series(guest)

    def tick(self, now_ms: int) -> None:
        self.offers.expire(now_ms)
        if len(self.queue.tickets) + self.offers.promised > 1 and (most := self._lobby.spare_capacity(now_ms)) > 0:
            games = {game for game in self._games if self._placements.capacity(now_ms, game)}
            for guest in self.offers.pair(games, most, now_ms):
                if guest in self.offers.by_guest:
                    self._end_series(guest)

    def series(self, guest: Guest) -> Series | None:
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
            they_ask=other in rivalry.asking and not self.queue.blocks(guest, other),
            unrated=self.rated_policy.why_unrated(guest, other, rivalry.game),
        )

    # The methods below hear how a rivalry's match ended.

    def finished(self, rivalry: Rivalry, result: Result, now_ms: int) -> None:
        if rivalry.tickets and result.end != "aborted":
            self._judge_conduct(rivalry, result, now_ms)
        rivalry.played, rivalry.tickets = True, {}
        if winners := [player.id for player in result.players if player.place == 1]:
            rivalry.wins[winners[0] if len(winners) == 1 else None] += 1

    def called_off(self, rivalry: Rivalry, absent: set[str], now_ms: int) -> None:
        if not rivalry.tickets and not absent:
            self._updates.tell(rivalry.guests, "called_off", sentence("The match could not be started; ask again."))
        for guest in rivalry.guests:
            if guest.player.id in absent and not rivalry.played:
                self.offers.spoilers.spoiled(guest, now_ms)
            elif ticket := rivalry.tickets.get(guest):
                self.offers.give_back(ticket, Commitment.SEATED if absent else None, now_ms)

    def offer_again(self, rivalry: Rivalry, now_ms: int) -> None:
        """Offer a match again that was lost with its node. Either player may have walked away, so both must accept."""
        idle = [
            guest
            for guest in rivalry.guests
            if self._rivalries.get(guest) is rivalry
            and guest.connection is not None
            and guest.player.id not in self._placements.by_player
        ]
        if len(idle) == 2:
            for guest in idle:
                self.withdraw(guest, now_ms)
            self.offers.make(*rivalry.guests, rivalry.game, rivalry.tickets, now_ms)
        elif idle and (ticket := rivalry.tickets.get(idle[0])):
            self.offers.give_back(ticket, None, now_ms)

    def _judge_conduct(self, rivalry: Rivalry, result: Result, now_ms: int) -> None:
        """Count a player who took a seat from the queue and never moved as having spoiled the match."""
        one, other = result.players
        idle = [
            player
            for player, opponent in ((one, other), (other, one))
            if not player.moves + player.voided and (opponent.moves or (result.end == "forfeit" and player.place != 1))
        ]
        spoilers = self.offers.spoilers
        for guest, player in zip(rivalry.guests, result.players, strict=True):
            if player in idle:
                spoilers.spoiled(guest, now_ms)
            elif idle:
                spoilers.let_down(guest, Commitment.PLAYED, now_ms)
            else:
                spoilers.played(guest)

    def _start_offered(self, pairing: Pairing, now_ms: int) -> None:
        one, other = pairing.guests
        rivalry = self._rivalries.get(one)
        if rivalry is None or rivalry.opponent(one) is not other or pairing.tickets:
            rivalry = self._open_series(one, other, pairing.game)
        rivalry.tickets = pairing.tickets
        self._place(rivalry, now_ms, said_unrated=pairing.unrated is not None)

    def _open_series(self, one: Guest, other: Guest, game: str) -> Rivalry:
        rivalry = Rivalry(self, (one, other), game)
        for guest in rivalry.guests:
            self._end_series(guest)
            self._rivalries[guest] = rivalry
        return rivalry

    def _end_series(self, guest: Guest) -> None:
        if rivalry := self._rivalries.get(guest):
            rivalry.tickets.pop(guest, None)
            for each in rivalry.guests:
                del self._rivalries[each]
            self._updates.touch(rivalry.guests)

    def _place(self, rivalry: Rivalry, now_ms: int, *, said_unrated: bool = False) -> None:
        rated = not said_unrated and not self.rated_policy.why_unrated(*rivalry.guests, rivalry.game)
        hurried = any(ticket.let_downs and ticket.let_downs.earns_priority(0) for ticket in rivalry.tickets.values())
        guests, game = rivalry.guests, rivalry.game
        if not self._placements.place(guests, game, rivalry, now_ms, rated=rated, listed=True, hurried=hurried):
            self._updates.tell(
                rivalry.tickets, "full", sentence("The server cannot start a match just now. You keep your place.")
            )
            self.called_off(rivalry, set(), now_ms)

"""Duels in the lobby: what a player may ask of the queue, and what their status says of it."""

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Result
from deadheat_protocol.wire import messages
from deadheat_server.core.lobby.feature import Feature, StatusFields
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.queue.duels import Duels


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(QueueFeature(lobby, services))


class QueueFeature(Feature):
    requests = messages.Queue, messages.Accept, messages.Cancel, messages.Rematch

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.duels = Duels(lobby, services)
        self._lobby, self._counters = lobby, services.counters
        lobby.broadcasts.waiting = self.duels.queue.waiting

    @property
    def promised_matches(self) -> int:
        return self.duels.offers.promised

    def receive(self, guest: Guest, message: messages.FromClient, now_ms: int) -> None:
        match message:
            case messages.Queue(games):
                self._enqueue(guest, games, now_ms)
            case messages.Accept():
                self.duels.offers.accept(guest, now_ms)
            case messages.Cancel():
                self.duels.cancel(guest, now_ms)
            case messages.Rematch():
                self._lobby.check_free(guest)
                self.duels.ask_rematch(guest, now_ms)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        # A queue ticket belongs to a connection, and this log-in may have replaced the one that queued.
        self.duels.withdraw(guest, now_ms)

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        self.duels.withdraw(guest, now_ms)

    def called_away(self, guest: Guest, now_ms: int) -> None:
        self.duels.cancel(guest, now_ms)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self.duels.cancel(guest, now_ms)

    def ended(self, result: Result, now_ms: int) -> None:
        self.duels.rated_policy.note(result)

    def tick(self, now_ms: int) -> None:
        self.duels.tick(now_ms)
        self._counters.queued = len(self.duels.queue.tickets)

    def fill_statuses(self, statuses: dict[Guest, StatusFields], now_ms: int) -> None:
        duels = self.duels
        for guest, fields in statuses.items():
            fields["offer"], fields["series"] = duels.offers.view(guest, now_ms), duels.series(guest)
            if ticket := duels.queue.tickets.get(guest):
                fields["queued"], fields["queue_wait_ms"] = ticket.games, max(0, ticket.since_ms - now_ms)

    def _enqueue(self, guest: Guest, games: tuple[str, ...], now_ms: int) -> None:
        lobby = self._lobby
        lobby.check_free(guest)
        guest.check_games(games)
        lobby.call_away(guest, now_ms, self)
        self.duels.offers.enqueue(guest, tuple(dict.fromkeys(games)), now_ms)
        if lobby.spare_capacity(now_ms) <= 0 and guest in self.duels.queue.tickets:
            lobby.updates.tell(
                [guest], "full", sentence("The server cannot start a match just now. You keep your place.")
            )

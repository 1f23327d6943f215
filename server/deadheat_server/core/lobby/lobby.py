"""The lobby's connections: it routes their requests, and keeps each guest told of their status."""

from typing import TypeVar

from deadheat_protocol import messages
from deadheat_protocol.api import RoomView
from deadheat_protocol.messages import REVISION, FromClient, Seat, Status, Welcome
from deadheat_protocol.timing import AWAY_MS
from deadheat_server.core.effects import ConnectionId, Effect, RefusedError, Send, dismiss
from deadheat_server.core.lobby.broadcasts import ROUND_MS, Broadcasts
from deadheat_server.core.lobby.challenges import Challenges
from deadheat_server.core.lobby.duels import NO_CAPACITY, Duels
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guesses import Guesses
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.login import BANNED, Logins
from deadheat_server.core.lobby.phrases import Phrases
from deadheat_server.core.lobby.placement import Change, Placements
from deadheat_server.core.lobby.privacy import PrivacyChoices
from deadheat_server.core.lobby.rated_policy import RatedPolicy
from deadheat_server.core.lobby.room import Room
from deadheat_server.core.lobby.room_controls import RoomControls
from deadheat_server.core.lobby.rooms import Rooms, check_games
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.records import Account, Moderation, as_shown
from deadheat_server.core.services import Services

F = TypeVar("F", bound=Feature)

RESTORING_MS = 3000
_REPLACED = "replaced", "You have logged in from another window, which takes over."


class Lobby:
    def __init__(self, services: Services, placements: Placements) -> None:
        self.guests: dict[str, Guest] = {}
        self.connected: dict[ConnectionId, Guest] = {}
        self._name = services.settings.name
        self._features: list[Feature] = []
        self._handlers: dict[type[FromClient], Feature] = {}
        self._gone: dict[Guest, None] = {}
        """Those without a connection, the longest gone first."""
        self._rounds = self._round_ms = 0

        self.placements, self.updates, self.guesses = placements, Updates(), Guesses()
        self.logins = Logins(services.settings, services.catalog, services.random_bytes)
        self.duels = Duels(services, placements, RatedPolicy(services, self._features), self.updates)
        self.rooms = Rooms(services, placements, self.updates, self.guesses, self._features)
        self.rooms.restore(self.guests, self._is_idle)
        self._broadcasts = Broadcasts(self.connected, self.duels.queue, placements)
        privacy = PrivacyChoices(services, self.guests, self.updates)
        self._challenges = Challenges(self.guests, self.duels, privacy, self.updates, self._why_engaged)
        self.add(privacy)
        self.add(self._challenges)
        self.add(Phrases(self.guests, self.rooms, placements, privacy, self.updates))
        self.add(RoomControls(services, self.rooms, placements, self.updates))

    # For features.

    def add(self, feature: Feature) -> None:
        self._features.append(feature)
        self._handlers |= dict.fromkeys(feature.requests, feature)

    def feature(self, kind: type[F]) -> F:
        return next(feature for feature in self._features if isinstance(feature, kind))

    def check_free(self, guest: Guest, asker: Feature | None = None) -> None:
        """Refuse a guest who is in a match, or whom a feature other than the asker keeps busy."""
        if why := self._why_busy(guest, asker):
            raise RefusedError("busy", why)

    def draw_out(self, guest: Guest) -> None:
        """Take a guest out of the queue, an offer, a series, challenges and their room, to play something else."""
        self.duels.cancel(guest, self._round_ms)
        self._challenges.call_off(guest)
        self.rooms.leave(guest)
        self.updates.touch([guest])

    # For the router.

    def signed_in(self, connection: ConnectionId, account: Account | None) -> list[Effect]:
        """Let in a player whom the store has looked up. The newer of two connections takes over."""
        newcomer = self.logins.admit(connection, account)
        if newcomer is None:
            return []
        guest = self.guests.setdefault(newcomer.player.id, newcomer)
        effects: list[Effect] = []
        if guest.connection is not None:
            if connection < guest.connection:
                raise RefusedError(*_REPLACED, closing=True)
            effects += dismiss([guest.connection], *_REPLACED)
            self._broadcasts.remove(guest.connection)
            del self.connected[guest.connection]
        if newcomer is not guest:
            self.duels.stand_down(guest, self._round_ms)
            guest.log_in_again(newcomer)
        guest.connection = connection
        self.connected[connection] = guest
        self._broadcasts.add(connection)
        self._gone.pop(guest, None)
        self.updates.touch([guest])
        self.rooms.welcome_back(guest)
        self.rooms.touch(guest)
        for feature in self._features:
            feature.arrived(guest, account, self._round_ms)
        welcome = Welcome(guest.player, self._name, tuple(guest.versions), REVISION)
        return [*effects, Send((connection,), welcome), Send((connection,), self._broadcasts.crowd)]

    def receive(self, connection: ConnectionId, message: FromClient, now_ms: int) -> list[Effect]:
        if isinstance(message, messages.Login):
            return [self.logins.check(connection, message, now_ms, self._is_here)]
        if (guest := self.connected.get(connection)) is None:
            raise RefusedError("unexpected", "Log in first.", closing=True)
        if isinstance(message, messages.Pong):
            return []
        self.updates.touch([guest])
        if feature := self._handlers.get(type(message)):
            feature.receive(guest, message, now_ms)
        elif isinstance(message, messages.Cancel):
            self.duels.cancel(guest, now_ms)
        elif isinstance(message, messages.Accept):
            self.duels.offers.accept(guest, now_ms)
        else:
            self._seek_match(guest, message, now_ms)
        return []

    def closed(self, connection: ConnectionId, now_ms: int) -> None:
        self.logins.forget(connection)
        if guest := self.connected.pop(connection, None):
            guest.connection, guest.gone_ms = None, now_ms
            self._broadcasts.remove(connection)
            self._gone[guest] = None
            self.duels.stand_down(guest, now_ms)
            self.rooms.touch(guest)
            for feature in self._features:
                feature.disconnected(guest, now_ms)

    def moderate(self, moderation: Moderation, now_ms: int) -> list[Effect]:
        self.logins.moderation = moderation
        effects: list[Effect] = []
        for player_id in moderation.names.keys() & self.guests.keys():
            guest = self.guests[player_id]
            if (shown := as_shown(guest.player, moderation.names)) is not guest.player:
                guest.player = shown
                self.rooms.touch(guest)
        for guest in [self.guests[player_id] for player_id in moderation.players if player_id in self.guests]:
            if guest.connection is not None:
                effects += dismiss([guest.connection], *BANNED)
                self.closed(guest.connection, now_ms)
            self.rooms.leave(guest)
            self._forget(guest, now_ms)
        return effects

    def tick(self, now_ms: int) -> list[Effect]:
        for change in self.placements.follow(now_ms):
            self._hear(change, now_ms)
        effects = self._do_round(now_ms) if now_ms // ROUND_MS > self._round_ms // ROUND_MS else []
        updates = self.updates
        if (updates.stale or updates.effects) and not self._awaits_rooms():
            # Whoever has begun something else is stale, so this is where their challenges lapse.
            for guest in [*updates.stale]:
                self._challenges.review(guest)
            effects += updates.effects
            effects += self._statuses(now_ms)
            updates.effects.clear()
            updates.stale.clear()
        return effects

    def _awaits_rooms(self) -> bool:
        """A status from before the store has answered would tell a returning member that their room has gone."""
        return not self.rooms.restored and self._rounds * ROUND_MS < RESTORING_MS

    def _is_here(self, player_id: str) -> bool:
        return player_id in self.guests or player_id in self.placements.by_player

    def _why_busy(self, guest: Guest, asker: Feature | None = None) -> str | None:
        if guest.player.id in self.placements.by_player:
            return "You are already in a match."
        return next(filter(None, (feature.why_busy(guest) for feature in self._features if feature is not asker)), None)

    def _why_engaged(self, guest: Guest) -> str | None:
        return "Leave the room first." if guest in self.rooms.by_guest else self._why_busy(guest)

    def _is_idle(self, guest: Guest) -> bool:
        return guest not in self.duels.queue.tickets and guest not in self.duels.offers.by_guest

    def _seek_match(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        self.check_free(guest)
        match message:
            case messages.Queue(games):
                check_games(guest, games)
                self.rooms.leave(guest)
                self.duels.offers.enqueue(guest, tuple(dict.fromkeys(games)), now_ms)
                if self.duels.spare_capacity(now_ms) <= 0 and guest in self.duels.queue.tickets:
                    self.updates.tell([guest], "full", f"{NO_CAPACITY} You keep your place.")
            case messages.Rematch():
                self.duels.ask_rematch(guest, now_ms)
            case messages.CreateRoom(game):
                check_games(guest, (game,))
                self.rooms.create(guest, game, now_ms)
                self.duels.cancel(guest, now_ms)
            case messages.JoinRoom(code):
                self.rooms.join(guest, code, now_ms)
                self.duels.cancel(guest, now_ms)
            case _:
                raise RefusedError("unexpected", "That message is not for the lobby.", closing=True)

    def _forget(self, guest: Guest, now_ms: int) -> None:
        self.duels.cancel(guest, now_ms)
        del self.guests[guest.player.id]
        self._gone.pop(guest, None)
        for feature in self._features:
            feature.departed(guest, now_ms)

    def _forget_if_gone(self, guest: Guest, now_ms: int) -> None:
        """One who is in a match is kept until it ends, when this is asked again."""
        gone = guest.connection is None and now_ms - guest.gone_ms >= AWAY_MS
        if gone and guest.player.id not in self.placements.by_player:
            self.rooms.mark_absent(guest, now_ms)
            self._forget(guest, now_ms)

    def _hear(self, change: Change, now_ms: int) -> None:
        guests = [self.guests[player_id] for player_id in change.players if player_id in self.guests]
        self.updates.touch(guests)
        if change.lost:
            self.updates.tell(
                guests, "match_lost", "The server that ran your match has gone. The match does not count."
            )
        if result := change.result:
            self.duels.rated_policy.note(result, now_ms)
            # During the match they were not told who is waiting.
            self.updates.send(guests, self._broadcasts.crowd, revision=0)
            for placing in result.players:
                if placing.rating_after is not None and placing.id in self.guests:
                    self.guests[placing.id].ratings[result.game] = placing.rating_after
            for feature in self._features:
                feature.ended(result, now_ms)
        for guest in guests:
            self.rooms.touch(guest)
            self._forget_if_gone(guest, now_ms)

    def _do_round(self, now_ms: int) -> list[Effect]:
        """The work that need not be done every tick. None of it goes through every guest, ticket or room."""
        self._rounds, self._round_ms = self._rounds + 1, now_ms
        while self._gone and now_ms - (guest := next(iter(self._gone))).gone_ms >= AWAY_MS:
            del self._gone[guest]
            self._forget_if_gone(guest, now_ms)
        self.rooms.tick(now_ms, self.duels.spare_capacity)
        for feature in self._features:
            feature.tick(now_ms)
        self.duels.tick(now_ms)
        return self._broadcasts.do_round(self._rounds)

    def _statuses(self, now_ms: int) -> list[Effect]:
        views: dict[Room, RoomView] = {}
        sends: list[Effect] = []
        for guest in self.updates.stale:
            if guest.connection is None:
                continue
            room, ticket = self.rooms.by_guest.get(guest), self.duels.queue.tickets.get(guest)
            if room and room not in views:
                views[room] = room.view(now_ms)
            status = Status(
                queued=ticket.games if ticket else (),
                offer=self.duels.offers.view(guest, now_ms),
                seat=self._seat(guest),
                room=views[room] if room else None,
                series=self.duels.series(guest, now_ms),
                challenges=self._challenges.views(guest, now_ms),
                queue_wait_ms=max(0, ticket.since_ms - now_ms) if ticket else 0,
            )
            sends.append(Send((guest.connection,), status))
        return sends

    def _seat(self, guest: Guest) -> Seat | None:
        """A client at revision 0 cannot play a match of one seat, which the same key may have begun elsewhere."""
        placement = self.placements.by_player.get(guest.player.id)
        if placement is None or (placement.order.setup.seats == 1 and not guest.revision):
            return None
        return self.placements.seat(guest.player.id)

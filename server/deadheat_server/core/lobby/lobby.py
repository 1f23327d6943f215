"""The lobby's connections: it routes their requests, and keeps each guest told of their status."""

from deadheat_protocol import messages
from deadheat_protocol.messages import REVISION, Crowd, FromClient, Ping, Status, Welcome
from deadheat_protocol.timing import AWAY_MS, LOBBY_PING_MS
from deadheat_server.core.effects import ConnectionId, Effect, RefusedError, Send, dismiss
from deadheat_server.core.lobby.duels import Duels
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guesses import Guesses
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.login import BANNED, Logins
from deadheat_server.core.lobby.placement import Change, Placements
from deadheat_server.core.lobby.rated_policy import RatedPolicy
from deadheat_server.core.lobby.rooms import Rooms, check_games
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.records import Account, Moderation, as_shown
from deadheat_server.core.services import Services

ROUND_MS = 100
CROWD_MS = 1000
PING_GROUPS = LOBBY_PING_MS // ROUND_MS

_REPLACED = "replaced", "You have logged in from another window, which takes over."
_ROOM_REQUESTS = messages.LeaveRoom, messages.Ready, messages.SetRoom, messages.Remove, messages.Swap


class Lobby:
    def __init__(self, services: Services, placements: Placements) -> None:
        settings, random_bytes = services.settings, services.random_bytes
        self._name = settings.name
        self._features: list[Feature] = []
        self._handlers: dict[type[FromClient], Feature] = {}
        self.updates = Updates()
        self.logins = Logins(settings, services.catalog, random_bytes)
        self.placements = placements
        self.guesses = Guesses()
        self.duels = Duels(
            settings, self.placements, RatedPolicy(settings, self._features), self.updates, services.counters
        )
        self.rooms = Rooms(services, placements, self.updates, self.guesses, self._features)
        self.guests: dict[str, Guest] = {}
        self.connected: dict[ConnectionId, Guest] = {}
        self._gone: dict[Guest, None] = {}
        self._crowd = Crowd(0, {})
        self._round = 0
        self._round_ms = 0

    def add(self, feature: Feature) -> None:
        self._features.append(feature)
        self._handlers |= dict.fromkeys(feature.requests, feature)

    def check_free(self, guest: Guest, asker: Feature | None = None) -> None:
        """Refuse a guest who is in a match, or whom a feature other than the asker keeps busy."""
        if guest.player.id in self.placements.by_player:
            raise RefusedError("busy", "You are already in a match.")
        for feature in self._features:
            if feature is not asker and (why := feature.why_busy(guest)):
                raise RefusedError("busy", why)

    def draw_out(self, guest: Guest) -> None:
        """Take a guest out of the queue, an offer, a series and their room, to play something else."""
        self._cancel(guest)
        self.rooms.leave(guest)
        self.updates.touch([guest])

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
            del self.connected[guest.connection]
            effects += dismiss([guest.connection], *_REPLACED)
        if newcomer is not guest:
            self.duels.stand_down(guest)
            guest.player, guest.address, guest.versions = newcomer.player, newcomer.address, newcomer.versions
            guest.revision = newcomer.revision
            guest.ratings |= newcomer.ratings
        guest.connection = connection
        self.connected[connection] = guest
        self._gone.pop(guest, None)
        self.updates.touch([guest])
        self.rooms.touch(guest)
        for feature in self._features:
            feature.arrived(guest, account, self._round_ms)
        welcome = Welcome(guest.player, self._name, tuple(guest.versions), REVISION)
        return [*effects, Send((connection,), welcome), Send((connection,), self._crowd)]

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
        elif isinstance(message, _ROOM_REQUESTS):
            self.rooms.ask(guest, message)
        elif isinstance(message, messages.Cancel):
            self._cancel(guest)
        elif isinstance(message, messages.Accept):
            self.duels.accept(guest, now_ms)
        else:
            self._seek_match(guest, message, now_ms)
        return []

    def closed(self, connection: ConnectionId, now_ms: int) -> None:
        self.logins.forget(connection)
        if guest := self.connected.pop(connection, None):
            guest.connection, guest.gone_ms = None, now_ms
            self._gone[guest] = None
            self.duels.stand_down(guest)
            self.rooms.touch(guest)
            for feature in self._features:
                feature.disconnected(guest, now_ms)

    def moderate(self, moderation: Moderation, now_ms: int) -> list[Effect]:
        self.logins.moderation = moderation
        effects: list[Effect] = []
        for player_id in moderation.names.keys() & self.guests.keys():
            guest = self.guests[player_id]
            guest.player = as_shown(guest.player, moderation.names)
            self.rooms.touch(guest)
        for player_id in moderation.players & self.guests.keys():
            guest = self.guests[player_id]
            if guest.connection is not None:
                effects += dismiss([guest.connection], *BANNED)
                self.closed(guest.connection, now_ms)
            self._forget(guest, now_ms)
        return effects

    def tick(self, now_ms: int) -> list[Effect]:
        for change in self.placements.follow(now_ms):
            self._hear(change, now_ms)
        effects = self._do_round(now_ms) if now_ms - self._round_ms >= ROUND_MS else []
        updates = self.updates
        effects += updates.effects
        effects += [Send((g.connection,), self._status(g, now_ms)) for g in updates.stale if g.connection is not None]
        updates.effects.clear()
        updates.stale.clear()
        return effects

    def _is_here(self, player_id: str) -> bool:
        return player_id in self.guests or player_id in self.placements.by_player

    def _seek_match(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        self.check_free(guest)
        match message:
            case messages.Queue(games):
                check_games(guest, games)
                self.rooms.leave(guest)
                self.duels.enqueue(guest, tuple(dict.fromkeys(games)), now_ms)
                if self.placements.open_node(now_ms) is None:
                    self.updates.tell([guest], "full", "The server cannot start a match just now. You keep your place.")
            case messages.Rematch():
                self.duels.ask_rematch(guest, now_ms)
            case messages.CreateRoom(game):
                check_games(guest, (game,))
                self.rooms.create(guest, game, now_ms)
                self._cancel(guest)
            case messages.JoinRoom(code):
                self.rooms.join(guest, code, now_ms)
                self._cancel(guest)
            case _:
                raise RefusedError("unexpected", "That message is not for the lobby.", closing=True)

    def _cancel(self, guest: Guest) -> None:
        self.duels.stand_down(guest)
        self.duels.end_series(guest)

    def _forget(self, guest: Guest, now_ms: int) -> None:
        self.draw_out(guest)
        del self.guests[guest.player.id], self._gone[guest]
        for feature in self._features:
            feature.departed(guest, now_ms)

    def _hear(self, change: Change, now_ms: int) -> None:
        guests = [self.guests[player_id] for player_id in change.players if player_id in self.guests]
        self.updates.touch(guests)
        for guest in guests:
            self.rooms.touch(guest)
        if change.lost:
            self.updates.tell(
                guests, "match_lost", "The server that ran your match has gone. The match does not count."
            )
        if result := change.result:
            self.duels.rated_policy.note(result, now_ms)
            # During the match they were not told who is waiting.
            self.updates.send(guests, self._crowd, revision=0)
            for placing in result.players:
                if placing.rating_after is not None and placing.id in self.guests:
                    self.guests[placing.id].ratings[result.game] = placing.rating_after
            for feature in self._features:
                feature.ended(result, now_ms)

    def _do_round(self, now_ms: int) -> list[Effect]:
        """The work that need not be done every tick."""
        self._round_ms = now_ms
        self._round += 1
        for guest in [guest for guest in self._gone if now_ms - guest.gone_ms >= AWAY_MS]:
            if guest.player.id not in self.placements.by_player:
                self._forget(guest, now_ms)
        self.duels.tick(now_ms)
        self.rooms.tick(now_ms)
        for feature in self._features:
            feature.tick(now_ms)
        group = self._round % PING_GROUPS
        effects: list[Effect] = [
            Send([connection for connection in self.connected if connection % PING_GROUPS == group], Ping(0))
        ]
        if self._round % (CROWD_MS // ROUND_MS) == 0:
            crowd = Crowd(len(self.connected), dict(self.duels.queue.waiting()))
            if crowd != self._crowd:
                self._crowd = crowd
                playing = self.placements.by_player
                effects.append(Send([p for p, g in self.connected.items() if g.player.id not in playing], crowd))
        return effects

    def _status(self, guest: Guest, now_ms: int) -> Status:
        room = self.rooms.by_guest.get(guest)
        return Status(
            queued=self.duels.queued(guest),
            offer=self.duels.offer(guest, now_ms),
            seat=self.placements.seat(guest.player.id),
            room=room.view(now_ms) if room else None,
            series=self.duels.series(guest, now_ms),
        )

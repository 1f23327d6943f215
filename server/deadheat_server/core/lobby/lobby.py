"""The lobby: it logs players in, routes their requests to the features, and keeps each guest told of their status."""

from typing import TypeVar

from deadheat_protocol.language import sentence
from deadheat_protocol.timing import AWAY_MS
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.messages import REVISION, FromClient, Seat, Status, Welcome
from deadheat_server.core.effects import ConnectionId, Effect, RefusedError, Send, SignedIn, dismiss
from deadheat_server.core.lobby.broadcasts import ROUND_MS, Broadcasts
from deadheat_server.core.lobby.documents import Documents
from deadheat_server.core.lobby.feature import Feature, StatusFields
from deadheat_server.core.lobby.gate import Gate
from deadheat_server.core.lobby.guesses import Guesses
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.keys import DEVICES
from deadheat_server.core.lobby.login import BANNED, RETIRED, Logins
from deadheat_server.core.lobby.placement import Change, Placements
from deadheat_server.core.lobby.refusals import DELETED
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.services import Services
from deadheat_server.records import Account, Moderation, as_shown

F = TypeVar("F", bound=Feature)

_REPLACED = "replaced", sentence("You have logged in from another window, which takes over.")
_ON_ANOTHER_DEVICE = "replaced", sentence("You are now playing on another device. Join again to play on this one.")


class Lobby:
    def __init__(self, services: Services, placements: Placements) -> None:
        self.guests: dict[str, Guest] = {}
        """By player id, the guests who are connected or have only just dropped out."""
        self.by_key: dict[str, Guest] = {}
        """The same guests, by the key with which each last logged in, for as long as that key plays them."""
        self.connected: dict[ConnectionId, Guest] = {}
        self.moderation = Moderation()
        self.features: list[Feature] = []
        """The features that have loaded, in the order in which they were added."""
        self.placements, self.updates, self.guesses = placements, Updates(), Guesses()
        self.gate, self.documents = Gate(services.journal), Documents(services.journal, self.guests)
        self.broadcasts = Broadcasts(self.connected, placements)
        self.logins = Logins(services.settings, services.catalog, services.random_bytes)
        self._name = services.settings.name
        self._added: list[Feature] = []
        self._handlers: dict[type[FromClient], Feature] = {}
        self._gone: dict[Guest, None] = {}
        """The guests who have no connection, the longest gone first."""
        self._rounds = self._round_ms = 0

    # The methods that features use.

    def add(self, feature: Feature) -> None:
        self._added.append(feature)
        self._handlers |= dict.fromkeys(feature.requests, feature)

    def feature(self, kind: type[F]) -> F:
        return next(feature for feature in self._added if isinstance(feature, kind))

    def why_busy(self, guest: Guest, asker: Feature | None = None) -> str | None:
        """Why a guest is busy, as a sentence: they are in a match, or a feature other than the asker occupies them."""
        if guest.player.id in self.placements.by_player:
            return sentence("You are already in a match.")
        return next(filter(None, (feature.why_busy(guest) for feature in self.features if feature is not asker)), None)

    def check_free(self, guest: Guest, asker: Feature | None = None) -> None:
        if why := self.why_busy(guest, asker):
            raise RefusedError("busy", why)

    def call_away(self, guest: Guest, now_ms: int, asker: Feature | None = None) -> None:
        """Take a guest out of whatever they are waiting for, such as the queue or a room, except with the asker."""
        for feature in self.features:
            if feature is not asker:
                feature.called_away(guest, now_ms)
        self.updates.touch([guest])

    def shut_out(self, guest: Guest, reason: tuple[str, str], now_ms: int) -> list[Effect]:
        """Disconnect a guest with this code and sentence, and forget them at once."""
        effects: list[Effect] = []
        if guest.connection is not None:
            effects += dismiss([guest.connection], *reason)
            self.closed(guest.connection, now_ms)
        self.call_away(guest, now_ms)
        self._forget(guest, now_ms)
        return effects

    def spare_capacity(self, now_ms: int) -> int:
        """How many more matches could start now, besides those that have been offered to players."""
        return self.placements.capacity(now_ms) - sum(feature.promised_matches for feature in self.features)

    def code_names(self, code: str, asker: Feature | None = None) -> str | None:
        """The kind of thing, such as "room", to which a feature other than the asker has given this code."""
        return next(filter(None, (feature.code_names(code) for feature in self.features if feature is not asker)), None)

    # The methods that the router and the store's jobs use.

    def receive(self, connection: ConnectionId, message: FromClient, now_ms: int) -> list[Effect]:
        if isinstance(message, messages.Login):
            self.logins.check(connection, message, now_ms, self.moderation, self._is_here)
            return [self.logins.look_up(connection)] if self.gate.is_open else []
        if (guest := self.connected.get(connection)) is None:
            raise RefusedError("unexpected", sentence("Log in first."), closing=True)
        if isinstance(message, messages.Pong):
            return []
        if (feature := self._handlers.get(type(message))) is None:
            raise RefusedError("unexpected", sentence("That message is not for the lobby."), closing=True)
        self.updates.touch([guest])
        if feature not in self.features:
            raise RefusedError(
                "store_away", sentence("The server cannot read what it has stored for that; tell its owner.")
            )
        feature.receive(guest, message, now_ms)
        return []

    def signed_in(self, connection: ConnectionId, found: SignedIn, now_ms: int) -> list[Effect]:
        """Let in a player whom the store has looked up."""
        if (newcomer := self.logins.admit(connection, found, self.moderation)) is None:
            return []
        if (found.account and found.account.deleted) or self.moderation.is_deleted(newcomer.player.id):
            raise RefusedError(*DELETED, closing=True)
        # The device may have been removed since the store answered.
        self.documents.bring_up_to_date(newcomer)
        if not self.documents.get(DEVICES, newcomer).has(newcomer.player.id, newcomer.key):
            raise RefusedError(*RETIRED, closing=True)
        effects = self._welcome(connection, newcomer, now_ms)
        if found.account and found.account.new:
            for feature in self.features:
                feature.signed_up(self.connected[connection])
        return effects

    def sign_in_failed(self, connection: ConnectionId, now_ms: int) -> list[Effect]:
        """The store is away during a log-in. A guest whom the lobby still has is let in on the same device, and anyone
        else waits.
        """
        guest = self.by_key.get(self.logins.key(connection) or "")
        if guest is None:
            self.logins.wait(connection)
            return []
        account = Account(guest.ratings, new=False, documents=guest.documents)
        return self.signed_in(connection, SignedIn(self.logins.as_known(connection, guest.player), account), now_ms)

    def closed(self, connection: ConnectionId, now_ms: int) -> None:
        self.logins.forget(connection)
        if guest := self.connected.pop(connection, None):
            guest.connection, guest.gone_ms = None, now_ms
            self.broadcasts.remove(connection)
            self._gone[guest] = None
            for feature in self.features:
                feature.disconnected(guest, now_ms)

    def moderate(self, moderation: Moderation, now_ms: int) -> list[Effect]:
        before, self.moderation = self.moderation, moderation
        effects: list[Effect] = []
        for player_id in moderation.names.keys() & self.guests.keys():
            guest = self.guests[player_id]
            if (shown := as_shown(guest.player, moderation.names)) is not guest.player:
                guest.player = shown
                self._note_change(guest)
            if moderation.is_deleted(player_id):
                effects += self.shut_out(guest, DELETED, now_ms)
        for guest in [self.guests[player_id] for player_id in moderation.players if player_id in self.guests]:
            effects += self.shut_out(guest, BANNED, now_ms)
        for feature in self.features:
            feature.moderated(before)
        return effects

    def tick(self, now_ms: int) -> list[Effect]:
        effects: list[Effect] = []
        if len(self.features) < len(self._added) or not self.gate.is_open:
            effects += self._take_in_loaded(now_ms)
        for change in self.placements.follow(now_ms):
            self._hear(change, now_ms)
        if now_ms // ROUND_MS > self._round_ms // ROUND_MS:
            effects += self._do_round(now_ms)
        updates = self.updates
        if updates.stale or updates.effects:
            for guest in [*updates.stale]:
                for feature in self.features:
                    feature.before_status(guest)
            effects += updates.effects
            effects += self._statuses(now_ms)
            updates.effects.clear()
            updates.stale.clear()
        return effects

    def _take_in_loaded(self, now_ms: int) -> list[Effect]:
        """Start letting players in if the features have read their stored state, and start each feature that has."""
        was_open, before = self.gate.is_open, self.features
        self.gate.open_if_read()
        if not self.gate.is_open:
            return []
        self.features = [feature for feature in self._added if self.gate.has_loaded(feature)]
        for feature in self.features:
            for guest in self.connected.values() if feature not in before else ():
                feature.arrived(guest, now_ms)
        return [] if was_open else self.logins.look_up_waiting()

    def _welcome(self, connection: ConnectionId, newcomer: Guest, now_ms: int) -> list[Effect]:
        """Give a guest their connection. If the same player is already connected, the newer connection takes over."""
        guest = self.guests.setdefault(newcomer.player.id, newcomer)
        effects: list[Effect] = []
        if guest.connection is not None:
            if connection < guest.connection:
                raise RefusedError(*_REPLACED, closing=True)
            effects += dismiss([guest.connection], *(_REPLACED if guest.key == newcomer.key else _ON_ANOTHER_DEVICE))
            self.broadcasts.remove(guest.connection)
            del self.connected[guest.connection]
        if newcomer is not guest:
            self._forget_key(guest)
            guest.log_in_again(newcomer)
        self.by_key[guest.key] = guest
        guest.connection = connection
        self.connected[connection] = guest
        self.broadcasts.add(connection)
        self._gone.pop(guest, None)
        self.updates.touch([guest])
        for feature in self.features:
            feature.arrived(guest, now_ms)
        welcome = Welcome(guest.player, self._name, tuple(guest.versions), REVISION)
        return [*effects, Send((connection,), welcome), Send((connection,), self.broadcasts.crowd)]

    def _is_here(self, key_id: str) -> bool:
        return key_id in self.by_key or key_id in self.placements.by_player

    def _note_change(self, guest: Guest) -> None:
        for feature in self.features:
            feature.changed(guest)

    def _forget(self, guest: Guest, now_ms: int) -> None:
        for feature in self.features:
            feature.departed(guest, now_ms)
        del self.guests[guest.player.id]
        self._forget_key(guest)
        self._gone.pop(guest, None)

    def _forget_key(self, guest: Guest) -> None:
        if self.by_key.get(guest.key) is guest:
            del self.by_key[guest.key]

    def _forget_if_gone(self, guest: Guest, now_ms: int) -> None:
        """Forget a guest who stayed away. One who is in a match is kept until it ends, when this is called again."""
        gone = guest.connection is None and now_ms - guest.gone_ms >= AWAY_MS
        if gone and guest.player.id not in self.placements.by_player:
            self._forget(guest, now_ms)

    def _hear(self, change: Change, now_ms: int) -> None:
        guests = [self.guests[player_id] for player_id in change.players if player_id in self.guests]
        self.updates.touch(guests)
        if change.lost:
            self.updates.tell(
                guests, "match_lost", sentence("The server that ran your match has gone. The match does not count.")
            )
        if result := change.result:
            # Players in a match are not told how many are online, so send them the latest count now.
            self.updates.send(guests, self.broadcasts.crowd)
            for placing in result.players:
                if placing.rating_after is not None and placing.id in self.guests:
                    self.guests[placing.id].ratings[result.game] = placing.rating_after
            for feature in self.features:
                feature.ended(result, now_ms)
        for guest in guests:
            self._note_change(guest)
            self._forget_if_gone(guest, now_ms)

    def _do_round(self, now_ms: int) -> list[Effect]:
        """Do the lobby's work that is due ten times a second. None of it goes through every guest, ticket or room."""
        self._rounds, self._round_ms = self._rounds + 1, now_ms
        while self._gone and now_ms - (guest := next(iter(self._gone))).gone_ms >= AWAY_MS:
            del self._gone[guest]
            self._forget_if_gone(guest, now_ms)
        self.documents.tick(now_ms)
        for feature in self.features:
            feature.tick(now_ms)
        return [*self.logins.tick(now_ms, may_look_up=self.gate.is_open), *self.broadcasts.do_round(self._rounds)]

    def _statuses(self, now_ms: int) -> list[Effect]:
        # A status waits until its seat is known, since it would show a player who is busy with nothing to wait for.
        statuses: dict[Guest, StatusFields] = {
            guest: {"seat": self._seat(guest)}
            for guest in self.updates.stale
            if guest.connection is not None and not self.placements.awaits_seat(guest.player.id)
        }
        for feature in self.features:
            feature.fill_statuses(statuses, now_ms)
        return [Send((guest.connection or 0,), Status(**fields)) for guest, fields in statuses.items()]

    def _seat(self, guest: Guest) -> Seat | None:
        """Tell a guest of their seat. A simple client is not told of a solo match, which it could not play."""
        placement = self.placements.by_player.get(guest.player.id)
        if placement is None or (placement.order.setup.seats == 1 and guest.is_simple):
            return None
        return self.placements.seat(guest.player.id)

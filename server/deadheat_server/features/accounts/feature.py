"""A player's requests about their devices and codes."""

from datetime import UTC, datetime
from functools import partial

from msgspec.structs import replace

from deadheat_protocol.features.accounts import (
    CODE_BITS,
    AccountView,
    CodeKind,
    DeviceView,
    GoBack,
    KeyRetired,
    MakeCode,
    NewAccountCode,
    RemoveDevice,
    ShowAccount,
    Switched,
    UseCode,
    clean_account_code,
    code_from,
    kind_of,
)
from deadheat_protocol.language import sentence
from deadheat_protocol.names import TextError, printable
from deadheat_protocol.wire.messages import Error, FromClient, FromServer
from deadheat_server.core.effects import ConnectionId, RefusedError, Send, dismiss
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.keys import DEVICES, Device, Steps, read
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.lobby.login import RETIRED
from deadheat_server.core.rate_limits import AddressBuckets, Bucket
from deadheat_server.core.services import Services
from deadheat_server.documents import DocumentChange
from deadheat_server.features.accounts import devices
from deadheat_server.features.accounts.progress import PROGRESS, SharedProgress
from deadheat_server.features.fair_play.passes import Passes
from deadheat_server.features.friends.friendships import CIRCLE

GUESSES_AN_ADDRESS, GUESSES_IN_ALL, GUESSES_MS = 10, 300, 600_000
_REQUESTS, _REQUESTS_MS = 30, 120_000
_MOST_PENDING = 4


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(Accounts(lobby, services))
    lobby.add(SharedProgress(lobby, services))


class _Asker:
    """The device that made a request. Another may take the guest over before the store has answered."""

    def __init__(self, guest: Guest, connection: ConnectionId) -> None:
        self.guest, self.connection = guest, connection
        self.player_id, self.key, self.address = guest.player.id, guest.key, guest.address

    @property
    def is_here(self) -> bool:
        return self.guest.connection == self.connection


class Accounts(Feature):
    requests = ShowAccount, MakeCode, UseCode, GoBack, RemoveDevice

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.abandoned: dict[str, None] = {}
        """The players to whom no device can return. A background job takes them from here."""
        self._lobby, self._services = lobby, services
        self._guesses = AddressBuckets(GUESSES_AN_ADDRESS, GUESSES_MS)
        self._all_guesses = Bucket(GUESSES_IN_ALL, GUESSES_MS)
        self._rates: dict[Guest, Bucket] = {}
        self._pending: dict[str, int] = {}
        """By player id, how many requests wait for the store."""
        self._now_ms = 0

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        if not self._rates.setdefault(guest, Bucket(_REQUESTS, _REQUESTS_MS)).take(now_ms):
            raise RefusedError("rate", sentence("Too many messages; that one was ignored."))
        asker = _Asker(guest, guest.connection or 0)
        if (pending := self._pending.get(asker.player_id, 0)) >= _MOST_PENDING:
            raise RefusedError("store_away", sentence("The server cannot save that just now; try again in a moment."))
        steps = self._steps(asker, message)
        self._pending[asker.player_id] = pending + 1
        self._advance(asker, steps, None, None, now_ms)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._rates.pop(guest, None)

    def _steps(self, asker: _Asker, message: FromClient) -> Steps[None]:
        match message:
            case MakeCode(kind):
                return self._make_code(asker, kind)
            case UseCode(code, label):
                return self._use_code(asker, code, printable(label))
            case GoBack(player_id):
                return self._go_back(asker, player_id)
            case RemoveDevice(key_id):
                return self._remove(asker, key_id)
        assert isinstance(message, ShowAccount)
        return self._show(asker, printable(message.label))

    def _advance(self, asker: _Asker, steps: Steps[None], done: object, data: bytes | None, now_ms: int) -> None:
        """Take a request's next step, now that the store has answered its last."""
        self._now_ms = now_ms
        if isinstance(done, DocumentChange) and done.name == DEVICES.name:
            self._lobby.documents.note_stored(done.owner, done.name, data, now_ms)
        try:
            request = steps.send(data)
        except (StopIteration, RefusedError) as end:
            if isinstance(end, RefusedError):
                self._send(asker, end.message)
            if left := self._pending.pop(asker.player_id) - 1:
                self._pending[asker.player_id] = left
        else:
            self._services.journal.ask(request, partial(self._advance, asker, steps, request))

    def _show(self, asker: _Asker, label: str = "") -> Steps[None]:
        player_id = asker.player_id
        stored = yield from read(DEVICES, player_id)
        own = next((device for device in stored.of(player_id) if device.key == asker.key), None)
        if own and (own.untold_s or (label and not own.label)):
            if own.untold_s:
                self._send(asker, Error.of("recovery_issued", _issued_by_owner(own.untold_s)))
            change = partial(replace, label=own.label or label, untold_s=0)
            edit = partial(devices.with_device_changed, player_id, asker.key, change)
            stored = yield from devices.edit_devices(player_id, edit)
        earlier = yield from devices.earlier_players(asker.key)
        listed = tuple(DeviceView(device.key, device.label) for device in stored.of(player_id))
        # A code from the server's owner is not one that the player has put somewhere safe.
        has_code = bool((code := stored.codes.get("recovery")) and code.made_by)
        self._send(asker, AccountView(listed, asker.key, has_code, self._has_results(asker.guest), earlier))

    def _make_code(self, asker: _Asker, kind: CodeKind) -> Steps[None]:
        code = code_from(self._services.random_bytes(CODE_BITS[kind] // 8))
        yield from devices.issue(asker.player_id, code, asker.key, self._now_s)
        self._send(asker, NewAccountCode(kind, code))
        yield from self._show(asker)

    def _use_code(self, asker: _Asker, typed: str, label: str) -> Steps[None]:
        try:
            code = clean_account_code(typed)
        except TextError as error:
            raise RefusedError("wrong_code", error.args[0]) from None
        self._check_can_switch(asker.guest)
        # A recovery code is too long to guess, so strangers who use up the server's guesses cannot block recovery.
        is_short = kind_of(code) == "link"
        if not self._guesses.take(asker.address, self._now_ms) or (
            is_short and not self._all_guesses.take(self._now_ms)
        ):
            raise RefusedError("too_many_guesses", sentence("Too many wrong codes; wait a minute and try again."))
        player_id = yield from devices.player_of_code(code, asker.key, self._now_s)
        self._guesses.give_back(asker.address)
        if is_short:
            self._all_guesses.give_back()
        if player_id == asker.player_id:
            raise RefusedError("own_code", sentence("This device already is that player. Use the code on another one."))
        if player_id in self._lobby.moderation.players:
            raise RefusedError("banned_player", sentence("That player is banned from this server."))
        yield from devices.redeem(player_id, code, Device(asker.key, label))
        self._lobby.feature(Passes).revoke(player_id)
        yield from self._switch(asker, player_id)
        yield devices.CODE_PLAYER.change(devices.code_owner(devices.digest(code)), lambda _: "")

    def _go_back(self, asker: _Asker, player_id: str) -> Steps[None]:
        self._check_can_switch(asker.guest)
        if player_id not in (yield from devices.earlier_players(asker.key)):
            raise RefusedError("no_such_device", sentence("This device can no longer play as that player."))
        if player_id in self._lobby.moderation.players:
            raise RefusedError("banned_player", sentence("That player is banned from this server."))
        yield from self._switch(asker, player_id)

    def _switch(self, asker: _Asker, player_id: str) -> Steps[None]:
        is_kept = self._is_worth_keeping(asker.guest)
        yield from devices.point_key(asker.key, player_id, asker.player_id if is_kept else None)
        if not is_kept:
            self.abandoned[asker.player_id] = None
        self._lobby.by_key.pop(asker.key, None)
        self._send(asker, Switched(player_id))
        self._disconnect(asker, "switched", sentence("This device now plays as another player. Join again."))

    def _remove(self, asker: _Asker, key_id: str) -> Steps[None]:
        player_id = asker.player_id
        if not (yield from read(DEVICES, player_id)).has(player_id, key_id):
            raise RefusedError("no_such_device", sentence("This player has no such device."))
        stored = yield from devices.edit_devices(player_id, partial(devices.without_device, key_id))
        if stored.has(player_id, key_id):
            raise RefusedError("last_device", sentence("That is this player's only device. Add another one first."))
        self._lobby.feature(Passes).revoke(player_id)
        yield from self._show(asker)
        guest = self._lobby.guests.get(player_id)
        if guest and guest.key == key_id and guest.connection is not None:
            self._send(removed := _Asker(guest, guest.connection), KeyRetired())
            self._disconnect(removed, *RETIRED)

    def _check_can_switch(self, guest: Guest) -> None:
        if guest.player.id in self._lobby.placements.by_player:
            raise RefusedError("busy", sentence("You are already in a match."))

    def _has_results(self, guest: Guest) -> bool:
        progress = self._lobby.documents.get(PROGRESS, guest)
        return bool(guest.ratings or progress.games or progress.bests)

    def _is_worth_keeping(self, guest: Guest) -> bool:
        stored = self._lobby.documents.get(DEVICES, guest)
        if self._has_results(guest) or len(stored.listed) > 1 or "recovery" in stored.codes:
            return True
        is_moderator = self._lobby.moderation.is_moderator(guest.player.id)
        return is_moderator or bool(self._lobby.documents.get(CIRCLE, guest).friends)

    def _send(self, asker: _Asker, message: FromServer) -> None:
        if asker.is_here:
            self._lobby.updates.effects.append(Send((asker.connection,), message))

    def _disconnect(self, asker: _Asker, code: str, text: str) -> None:
        if asker.is_here:
            self._lobby.call_away(asker.guest, self._now_ms)
            self._lobby.updates.effects += dismiss([asker.connection], code, text)
            self._lobby.closed(asker.connection, self._now_ms)

    @property
    def _now_s(self) -> int:
        return self._services.wall_ms() // 1000


def _issued_by_owner(at_s: int) -> str:
    return sentence(
        "On {date}, this server's owner issued a recovery code for your player. If you did not ask for one, check "
        "your devices under Account, and make a new recovery code there.",
        date=datetime.fromtimestamp(at_s, UTC).date(),
    )

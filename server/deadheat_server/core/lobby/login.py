"""Logging in: the nonce, the signature, waiting for the store, and who is turned away."""

from collections.abc import Callable
from urllib.parse import urlsplit

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import TextError, clean_name, printable
from deadheat_protocol.wire.hosts import ip_of, is_local
from deadheat_protocol.wire.login import player_id, statement
from deadheat_protocol.wire.messages import Error, Login, Nonce
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import ConnectionId, Effect, RefusedError, Send, SignedIn, SignIn
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.rate_limits import HOUR_MS, AddressBuckets
from deadheat_server.records import Moderation, as_shown

BANNED = "banned", sentence("You are banned from this server.")
RETIRED = "key_retired", sentence("This device was removed from its player, or that player was deleted.")
RETRY_MS = 1000
"""How often the log-ins that wait for the store are looked up again."""
EXPLAIN_MS = 3000
"""How long a log-in waits before its player is told why."""
_WAITING = Error.of(
    "waiting_for_store", sentence("The server is waiting for its store, and will let you in when that answers.")
)


class _Greeted(Struct, frozen=True):
    nonce: bytes
    address: str
    own_address: str


class _Checked(Struct):
    """A log-in whose signature is good, and whose account has yet to be read."""

    guest: Guest
    may_be_new: bool
    charged: bool
    """Whether this log-in was counted against its address's limit on new players."""
    explain_ms: int | None
    """When to tell the player that their log-in waits for the store. None once they have been told."""
    keep_name: bool
    successor: str | None


class Logins:
    def __init__(self, settings: Settings, catalog: Catalog, random_bytes: Callable[[int], bytes]) -> None:
        self._catalog, self._random_bytes = catalog, random_bytes
        self._public_host = urlsplit(settings.public_url).hostname if settings.public_url else None
        self._listening_host = settings.host
        self._newcomers = AddressBuckets(settings.max_new_identities, HOUR_MS)
        self._greeted: dict[ConnectionId, _Greeted] = {}
        self._checked: dict[ConnectionId, _Checked] = {}
        self._waiting: dict[ConnectionId, None] = {}
        """The log-ins that wait for the store, and are not being looked up just now."""
        self._retry_ms = 0

    def greet(self, connection: ConnectionId, address: str, own_address: str) -> Nonce:
        """The random bytes that a new connection must sign to log in. `own_address` is where it reached this server."""
        self._greeted[connection] = greeted = _Greeted(self._random_bytes(32), address, own_address)
        return Nonce(greeted.nonce)

    def check(
        self,
        connection: ConnectionId,
        login: Login,
        now_ms: int,
        moderation: Moderation,
        is_here: Callable[[str], bool],
    ) -> None:
        """Check a log-in's signature, name and limits, which need no store. Each connection gets one attempt."""
        if (greeted := self._greeted.pop(connection, None)) is None:
            raise RefusedError("unexpected", sentence("This connection has already logged in."), closing=True)
        try:
            Ed25519PublicKey.from_public_bytes(login.key).verify(login.signature, statement(greeted.nonce, login.host))
        except (InvalidSignature, ValueError):
            raise RefusedError(
                "bad_signature", sentence("The log-in is not signed for this connection."), closing=True
            ) from None
        self._check_host(login.host, greeted.own_address)
        try:
            player = as_shown(Player(player_id(login.key), clean_name(login.name), login.bot), moderation.names)
        except TextError as error:
            raise RefusedError(
                "bad_name", sentence("Choose another name: {reason}.", reason=error), closing=True
            ) from None
        if player.id in moderation.players:
            raise RefusedError(*BANNED, closing=True)
        versions = {
            game: shared
            for game, rules in self._catalog.items()
            if (shared := frozenset(v for v in login.versions.get(game, ()) if 1 <= v <= rules.version))
        }
        # Count the log-in as a new player's now, and undo that if the player turns out to be known, so that parallel
        # log-ins cannot race the limit. A player who is already here is not counted.
        exempt = not self._public_host or is_here(player.id)
        charged = not exempt and self._newcomers.take(greeted.address, now_ms)
        guest = Guest(player, greeted.address, versions, login.revision)
        guest.dials_late = login.dials_late
        may_be_new = exempt or charged
        successor = player_id(login.key + greeted.nonce) if login.afresh and may_be_new else None
        self._checked[connection] = _Checked(
            guest, may_be_new, charged, now_ms + EXPLAIN_MS, login.keep_name, successor
        )
        self.wait(connection)

    def key(self, connection: ConnectionId) -> str | None:
        checked = self._checked.get(connection)
        return checked.guest.key if checked else None

    def as_known(self, connection: ConnectionId, known: Player) -> Player:
        """The player of a log-in whose key is known to play `known`."""
        checked = self._checked[connection]
        given = checked.guest.player
        return replace(given, id=known.id, name=known.name if checked.keep_name else given.name)

    def wait(self, connection: ConnectionId) -> None:
        if connection in self._checked:
            self._waiting[connection] = None

    def look_up(self, connection: ConnectionId) -> SignIn:
        del self._waiting[connection]
        checked = self._checked[connection]
        return SignIn(
            connection,
            checked.guest.player,
            checked.guest.address,
            checked.may_be_new,
            checked.keep_name,
            checked.successor,
        )

    def look_up_waiting(self) -> list[Effect]:
        return [self.look_up(connection) for connection in [*self._waiting]]

    def tick(self, now_ms: int, *, may_look_up: bool) -> list[Effect]:
        """Once a second, tell the players who have waited long why they wait, and ask the store again."""
        if not self._waiting or now_ms < self._retry_ms:
            return []
        self._retry_ms, impatient = now_ms + RETRY_MS, []
        for connection in self._waiting:
            checked = self._checked[connection]
            if checked.explain_ms is not None and now_ms >= checked.explain_ms:
                checked.explain_ms = None
                impatient.append(connection)
        return [Send(impatient, _WAITING), *(self.look_up_waiting() if may_look_up else ())]

    def admit(self, connection: ConnectionId, found: SignedIn, moderation: Moderation) -> Guest | None:
        """Finish a log-in, and return its guest with their account. None if the connection has gone."""
        if (checked := self._checked.pop(connection, None)) is None:
            return None
        guest, account = checked.guest, found.account
        guest.player = as_shown(found.player, moderation.names)
        if guest.player.id in moderation.players:
            raise RefusedError(*BANNED, closing=True)
        if found.retired:
            if checked.charged:
                self._newcomers.give_back(guest.address)
            raise RefusedError(*RETIRED, closing=True)
        if account is None:
            text = sentence("Too many new players have come from your address; try again later.")
            raise RefusedError("too_many_players", text, closing=True)
        guest.ratings, guest.documents = dict(account.ratings), dict(account.documents)
        if checked.charged and not account.new:
            self._newcomers.give_back(guest.address)
        return guest

    def forget(self, connection: ConnectionId) -> None:
        self._greeted.pop(connection, None)
        self._checked.pop(connection, None)
        self._waiting.pop(connection, None)

    def _check_host(self, signed_host: str, own_address: str) -> None:
        """Refuse a log-in that was signed for another server, which could be passing it on to pose as its player."""
        host = _host_key(signed_host)
        if self._public_host:
            if host != _host_key(self._public_host):
                text = sentence("This server only takes log-ins made to {public_host}.", public_host=self._public_host)
                raise RefusedError("wrong_host", text, closing=True)
        elif not is_local(host) and host not in (_host_key(own_address), _host_key(self._listening_host)):
            text = sentence(
                "This server does not know itself as {signed_host}; its owner must give it a --public-url.",
                signed_host=printable(signed_host),
            )
            raise RefusedError("wrong_host", text, closing=True)


def _host_key(host: str) -> str:
    """A host's name or address in one spelling."""
    try:
        return str(ip_of(host) or host.rstrip(".").encode("idna").decode().lower())
    except UnicodeError:
        return host

"""Logging in: the challenge, the signature, and who is turned away."""

from collections.abc import Callable
from urllib.parse import urlsplit

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.login import player_id, statement
from deadheat_protocol.messages import Challenge, Login
from deadheat_protocol.names import TextError, clean_name
from deadheat_protocol.results import Player
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import ConnectionId, RefusedError, SignIn
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.rate_limits import HOUR_MS, AddressBuckets
from deadheat_server.core.records import Account, Moderation, as_shown

BANNED = "banned", "You are banned from this server."


class Logins:
    def __init__(self, settings: Settings, catalog: Catalog, random_bytes: Callable[[int], bytes]) -> None:
        self.moderation = Moderation()
        self._catalog = catalog
        self._random_bytes = random_bytes
        self._host = urlsplit(settings.public_url).hostname if settings.public_url else None
        self._newcomers = AddressBuckets(settings.max_new_identities, HOUR_MS)
        self._challenged: dict[ConnectionId, tuple[bytes, str]] = {}
        self._signing_in: dict[ConnectionId, tuple[Guest, bool, bool]] = {}

    def challenge(self, connection: ConnectionId, address: str) -> Challenge:
        nonce = self._random_bytes(32)
        self._challenged[connection] = nonce, address
        return Challenge(nonce)

    def check(self, connection: ConnectionId, login: Login, now_ms: int, is_here: Callable[[str], bool]) -> SignIn:
        """Check a log-in as far as can be done without the store. A nonce is good for one try."""
        if connection not in self._challenged:
            raise RefusedError("unexpected", "This connection has already logged in.", closing=True)
        nonce, address = self._challenged.pop(connection)
        try:
            Ed25519PublicKey.from_public_bytes(login.key).verify(login.signature, statement(nonce, login.host))
        except (InvalidSignature, ValueError):
            raise RefusedError("bad_signature", "The log-in is not signed for this connection.", closing=True) from None
        if self._host and _host_key(login.host) != _host_key(self._host):
            raise RefusedError("wrong_host", f"This server only takes log-ins made to {self._host}.", closing=True)
        try:
            player = as_shown(Player(player_id(login.key), clean_name(login.name), login.bot), self.moderation.names)
        except TextError as error:
            raise RefusedError("bad_name", f"Choose another name: {error}.", closing=True) from None
        if player.id in self.moderation.players:
            raise RefusedError(*BANNED, closing=True)
        versions = {
            game: shared
            for game, rules in self._catalog.items()
            if (shared := frozenset(v for v in login.versions.get(game, ()) if 1 <= v <= rules.version))
        }
        # A place is taken now and given back if the player turns out to be known, so log-ins cannot race the limit.
        # Someone who is already here needs none, or a store that is away could keep them from their seat.
        exempt = not self._host or is_here(player.id)
        charged = not exempt and self._newcomers.take(address, now_ms)
        may_be_new = exempt or charged
        self._signing_in[connection] = Guest(player, address, versions, login.revision), may_be_new, charged
        return SignIn(connection, player, address, may_be_new)

    def admit(self, connection: ConnectionId, account: Account | None) -> Guest | None:
        """The guest, or None if the connection has gone. While the store is away, nobody has an account."""
        if connection not in self._signing_in:
            return None
        guest, may_be_new, charged = self._signing_in.pop(connection)
        if account is None and not may_be_new:
            text = "Too many new players have come from your address; try again later."
            raise RefusedError("too_many_players", text, closing=True)
        if guest.player.id in self.moderation.players:
            raise RefusedError(*BANNED, closing=True)
        if account:
            guest.ratings = dict(account.ratings)
            if charged and not account.new:
                self._newcomers.give_back(guest.address)
        return guest

    def forget(self, connection: ConnectionId) -> None:
        self._challenged.pop(connection, None)
        self._signing_in.pop(connection, None)


def _host_key(host: str) -> str:
    try:
        return host.rstrip(".").encode("idna").decode().lower()
    except UnicodeError:
        return host

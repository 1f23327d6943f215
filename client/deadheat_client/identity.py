"""Who a client plays as."""

from typing import Protocol

from msgspec import Struct

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.wire.login import player_id, statement
from deadheat_protocol.wire.messages import Login


class PublicKey(Protocol):
    def public_bytes_raw(self) -> bytes: ...


class SigningKey(Protocol):
    """An Ed25519 private key: `cryptography`'s, or a browser's."""

    def sign(self, data: bytes, /) -> bytes: ...

    def public_key(self) -> PublicKey: ...


class Identity(Struct, frozen=True):
    key: SigningKey
    name: str
    bot: bool = False
    keep_name: bool = False
    """True if a player whom the server knows is to keep their name there."""
    afresh: bool = False
    """True if the key is to begin as a new player, should it no longer have one."""

    @property
    def id(self) -> str:
        return player_id(self.key.public_key().public_bytes_raw())

    def login(self, nonce: bytes, host: str, catalog: Catalog) -> Login:
        """The answer to a challenge from the server dialled as `host`."""
        versions = {game: tuple(range(1, rules.version + 1)) for game, rules in catalog.items()}
        signature = self.key.sign(statement(nonce, host))
        public = self.key.public_key().public_bytes_raw()
        return Login(
            public, signature, host, self.name, self.bot, versions, keep_name=self.keep_name, afresh=self.afresh
        )

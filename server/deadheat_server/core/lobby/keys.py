"""Which player a key plays.

A key's own document points to a player, and that player's list of devices decides whether the key is let in. So adding
or removing a device is one atomic change. A player with no list has one device: the key whose hash is their id.
"""

from collections.abc import Generator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deadheat_server.core.journal import ReadDocument
from deadheat_server.documents import DocumentChange, DocumentKind

T = TypeVar("T")
Steps = Generator[ReadDocument | DocumentChange, Any, T]
"""Work on documents, without I/O. It yields each request, and is sent the bytes that the document then holds."""


class Key(Struct, frozen=True):
    player: str = ""
    """The player whom the key plays. If empty, it is the one whose id is the key's hash."""
    earlier: tuple[str, ...] = ()
    """Players with results whom the key played before, the latest first."""
    first_player_deleted: bool = False
    """Whether the player whose id is this key's hash has been deleted."""


class Device(Struct, frozen=True):
    key: str
    label: str = ""
    cookie: str = ""
    """The hash of the cookie with which a browser can replace this key."""
    untold_s: int = 0
    """When the server's owner issued a recovery code, if this device has yet to hear of that."""
    added_by: str = ""
    """The hash of the code that added it, so that it can finish using that code if the lobby stopped halfway."""


class Code(Struct, frozen=True):
    digest: str
    made_by: str
    """The device that asked for the code. It is empty if the server's owner did."""
    expires_s: int | None = None


class Devices(Struct, frozen=True):
    listed: tuple[Device, ...] = ()
    codes: dict[str, Code] = {}
    """The unused code of each kind."""

    def of(self, player_id: str) -> tuple[Device, ...]:
        return self.listed or (Device(player_id),)

    def has(self, player_id: str, key_id: str) -> bool:
        return any(device.key == key_id for device in self.of(player_id))


KEY = DocumentKind("key", Key, Key())
DEVICES = DocumentKind("secret-devices", Devices, Devices())


class Placed(Struct, frozen=True):
    """Where a key leads."""

    player_id: str
    retired: bool = False
    """True if the key no longer plays that player."""


def key_owner(key_id: str) -> str:
    return f"keys/{key_id}"


def read(kind: DocumentKind[T], owner: str) -> Steps[T]:
    return kind.read((yield ReadDocument(owner, kind.name)))


def place_key(key_id: str, successor: str | None = None, banned: frozenset[str] = frozenset()) -> Steps[Placed]:
    """Find a key's player. A retired key becomes the new player `successor`, if given, unless its last was banned."""
    key = yield from read(KEY, key_owner(key_id))
    player_id = key.player or key_id
    if not (player_id == key_id and key.first_player_deleted):
        devices = yield from read(DEVICES, player_id)
        if devices.has(player_id, key_id):
            return Placed(player_id)
    if successor is None or player_id in banned:
        return Placed(player_id, retired=True)
    yield DEVICES.change(successor, lambda _: Devices((Device(key_id),)))
    yield KEY.change(key_owner(key_id), lambda stored: replace(stored, player=successor))
    return Placed(successor)

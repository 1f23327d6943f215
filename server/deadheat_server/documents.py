"""Documents: small stored records, each under an owner and a name, which are changed atomically.

A player's documents are owned by their id, and are read with their log-in. Any other owner has a slash in it, such as
`daily/boards/groove`. The stores know nothing of what a document holds.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")

UPGRADES = "server/upgrades"
"""The owner of the documents that mark which features have upgraded their data from an older store format."""
Edit = Callable[[bytes | None], bytes | None]
"""Turns a document's stored bytes into its new ones, where None is no document.

A store may call an edit more than once and on another thread, and may apply it twice after a lost reply. So an edit
must have no side effects, must not raise, and must change nothing the second time.
"""


class Document(Struct, frozen=True):
    owner: str
    name: str
    data: bytes
    expires_s: int | None = None
    """The Unix time after which the store deletes the document."""


class DocumentChange(Struct, frozen=True):
    owner: str
    name: str
    edit: Edit
    expires_s: int | None = None


def put(owner: str, name: str, data: bytes | None, expires_s: int | None = None) -> DocumentChange:
    """The change that replaces a document whatever it held or, with no data, deletes it."""
    return DocumentChange(owner, name, lambda _: data, expires_s)


class DocumentKind(Generic[T]):
    """One kind of player's document. A feature declares a kind as a constant, and needs no code in either store."""

    def __init__(self, name: str, value_type: type[T], default: T) -> None:
        self.name, self._default = name, default
        self._decoder = msgspec.msgpack.Decoder(value_type)

    def read(self, data: bytes | None) -> T:
        """The value in a document's bytes. A document that is absent, or damaged past reading, gives the default."""
        if data is not None:
            with suppress(msgspec.DecodeError):
                return self._decoder.decode(data)
        return self._default

    def change(self, owner: str, edit: Callable[[T], T], expires_s: int | None = None) -> DocumentChange:
        """The change that applies an edit to a document's value. A value that equals the default is not stored."""

        def edit_bytes(data: bytes | None) -> bytes | None:
            value = edit(self.read(data))
            return None if value == self._default else msgspec.msgpack.encode(value)

        return DocumentChange(owner, self.name, edit_bytes, expires_s)

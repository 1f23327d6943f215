"""Telling the store that a process has been using from another one, or from an older copy of the same."""

from time import time_ns
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from deadheat_server.store.errors import another_store, lost_store, rolled_back_store


class Marks(NamedTuple):
    """A store's id and counters, by which a server recognises it."""

    id: str
    """The store's id, drawn at random when the store is made, and again when an import begins."""
    restored_ms: int
    """The Unix time at which an import into the store last finished, or 0."""
    writes: int
    """How many durable transactions the store has had."""


class KnownStore(Struct, frozen=True):
    """The store that a process expects. A data folder keeps this between runs."""

    id: str
    writes: int
    since_ms: int
    """When the process first used this store. A store that is filled by an import after that time may take its place.
    """


class Identity:
    def __init__(self, location: str, known: KnownStore | None = None) -> None:
        """With no `known` store, the first store that is seen becomes the known one."""
        self.known = known
        self.replacements = 0
        """How many times an imported store has taken the place of the known one."""
        self._location = location

    def confirm(self, found: Marks | None, before: KnownStore | None) -> None:
        """Raise `StoreError` unless the marks are those of the known store, or of one imported in its place.

        `before` is what `known` was when the marks were asked for, since a later write may have overtaken the reading.
        """
        known = self.known
        if found is None:
            raise lost_store(self._location)
        if known is None or found.restored_ms > known.since_ms:
            self.known = KnownStore(found.id, found.writes, max(time_ns() // 1_000_000, found.restored_ms))
            self.replacements += known is not None
        elif found.id != known.id:
            raise another_store(self._location)
        elif before and before.id == found.id and found.writes < before.writes:
            raise rolled_back_store(self._location, before.writes - found.writes)
        else:
            self.note_writes(found.writes)

    def note_writes(self, writes: int) -> None:
        if (known := self.known) and writes > known.writes:
            self.known = replace(known, writes=writes)

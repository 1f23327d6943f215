"""Where progress is kept: a folder of the profile, or the browser's storage."""

from contextlib import AbstractContextManager
from typing import Protocol

from deadheat_protocol.errors import DeadHeatError


class StorageError(DeadHeatError):
    """The storage is full, or cannot be used."""


class Storage(Protocol):
    """Small documents of UTF-8 JSON, by name. Each method may raise `StorageError`."""

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, data: bytes) -> None:
        """Leave either the old document or all of the new one."""

    def locked(self) -> AbstractContextManager[object]:
        """Keep other programs from writing for the length of the block."""

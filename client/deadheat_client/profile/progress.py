"""The folder of a profile in which its progress is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deadheat_client.profile.files import locked, reason, write_whole
from deadheat_client.progress.storage import StorageError
from deadheat_protocol.language import tr

_MOST_BYTES = 2**20
"""Far more than any document holds. A longer file is read only this far, and so counts as damaged."""


class ProgressFolder:
    """A `Storage` with a file for each document."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, name: str) -> bytes | None:
        try:
            with self._path(name).open("rb") as file:
                return file.read(_MOST_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StorageError(
                tr("cannot read {name}: {reason}", name=self._path(name), reason=reason(error))
            ) from error

    def write(self, name: str, data: bytes) -> None:
        try:
            write_whole(self._path(name), data)
        except OSError as error:
            raise StorageError(
                tr("cannot save {name}: {reason}", name=self._path(name), reason=reason(error))
            ) from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with locked(self._folder):
                yield
        except OSError as error:
            raise StorageError(
                tr("cannot use {folder}: {reason}", folder=self._folder, reason=reason(error))
            ) from error

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"

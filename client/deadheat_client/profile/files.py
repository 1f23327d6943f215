"""Writing a profile's files so that neither a crash nor a second process loses anything."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr

_LOCK_WAIT_S = 10


class ProfileError(DeadHeatError):
    """A profile that cannot be used, or a value that does not belong in one."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other threads and processes out of the folder, making it if need be. Raises `OSError`."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / ".lock").acquire(_LOCK_WAIT_S, poll_interval=0.005):
        yield


def read_at_most(path: Path, size: int) -> bytes:
    """Any file may turn out to be huge, or endless."""
    with path.open("rb") as file:
        return file.read(size)


def write_whole(path: Path, data: bytes) -> None:
    """Leave either the old file or all of the new one, which only its owner can read."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def set_aside(path: Path, why: str = "damaged") -> Path:
    """Move a file to a name that is not in use. Call it while `locked`."""
    names = (path.with_name(f"{path.name}.{why}-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def reason(error: OSError) -> str:
    if isinstance(error, TimeoutError):
        return tr("another program is holding it")
    if isinstance(error, FileExistsError | NotADirectoryError):
        return tr("a file is where a folder should be")
    return (error.strerror or str(error)).lower()

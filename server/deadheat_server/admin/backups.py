"""The export and import actions: a backup's way to and from a file or a pipe."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from deadheat_protocol.names import printable
from deadheat_server.admin.stores import any_store
from deadheat_server.config.settings import Settings
from deadheat_server.store import Store
from deadheat_server.store.backup import BackupError, check_backup, looks_like_backup, restore_backup, write_backup

_PIPE = "-"


async def export_backup(store: Store, name: str) -> None:
    try:
        with _writing(name) as file:
            contents = await write_backup(store, file)
    except OSError as error:
        raise BackupError(f"cannot write {name} ({error.strerror}); check the folder and its disk") from error
    print(printable(f"exported {store.location} ({contents})"), file=sys.stderr if name == _PIPE else sys.stdout)


async def import_backup(settings: Settings, name: str) -> None:
    try:
        with _reading(name) as file:
            contents = check_backup(file)
            # The server that made the backup may have kept more replays than these settings would.
            roomy = replace(settings, keep_replays=max(settings.keep_replays, contents.replays))
            async with any_store(roomy) as store:
                await restore_backup(store, file, contents)
    except OSError as error:
        raise BackupError(f"cannot read {name} ({error.strerror}); check the path") from error
    print(printable(f"imported into {store.location} ({contents})"))


@contextmanager
def _writing(name: str) -> Iterator[IO[bytes]]:
    """An older backup of that name stays until the new one is whole. Only its owner may read it: it has addresses."""
    if name == _PIPE:
        if sys.stdout.isatty():
            raise BackupError("a backup is not text; give a file's name, or send the output to one")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(name).expanduser().resolve()
    if path.exists() and not _may_replace(path):
        raise BackupError(f"{name} exists and is not a backup; give a new file's name, or - for standard output")
    descriptor, unfinished = tempfile.mkstemp(".unfinished", f"{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return not file.read(1) or looks_like_backup(file)


@contextmanager
def _reading(name: str) -> Iterator[IO[bytes]]:
    """A copy, since it is read twice: a pipe could not be, and a file might change in between."""
    with tempfile.TemporaryFile() as copy:
        if name == _PIPE:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        else:
            with Path(name).expanduser().open("rb") as file:
                shutil.copyfileobj(file, copy)
        yield copy

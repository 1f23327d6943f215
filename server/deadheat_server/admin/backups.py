"""The export, import and verify actions: a backup's way to and from a file or a pipe."""

import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from deadheat_protocol.names import printable
from deadheat_server.admin.stores import opened_store
from deadheat_server.config.settings import Settings
from deadheat_server.store import Store
from deadheat_server.store.backup import (
    BackupError,
    Contents,
    check_backup,
    looks_like_backup,
    restore_backup,
    write_backup,
)

_PIPE = "-"
_SALVAGED = ".salvaged"


async def export_backup(store: Store, name: str) -> None:
    """Write a backup to a file or a pipe. If the store is damaged, this saves what it can and raises `BackupError`."""
    try:
        if name == _PIPE:
            (contents, lost), place = await _export_to_pipe(store), "the output"
        else:
            contents, lost, place = await _export_to_file(store, name)
    except OSError as error:
        raise BackupError(f"cannot write {name} ({error.strerror}); check the folder and its disk") from error
    if lost:
        raise BackupError(
            f"the store at {store.location} is damaged, and these could not be read ({_counts(lost)}); "
            f"all the rest ({contents}) is in {place}, to import into a new store"
        )
    print(
        printable(f"exported {store.location} ({contents}) to {place}"),
        file=sys.stderr if name == _PIPE else sys.stdout,
    )


async def import_backup(settings: Settings, name: str) -> None:
    with _reading(name) as file:
        contents = check_backup(file)
        # Keep every replay of the backup, since the server that made it may have had a higher `keep_replays`.
        roomy = replace(settings, keep_replays=max(settings.keep_replays, len(contents.match_ids)))
        async with opened_store(roomy, "create") as store:
            await restore_backup(store, file, contents)
    print(printable(f"imported into {store.location} ({contents})"))


def verify_backup(name: str) -> None:
    with _reading(name) as file:
        contents = check_backup(file)
    print(printable(f"the backup is whole ({contents})"))
    print(f"last match: {contents.last_match_at or 'none'}")
    print(f"bans: {contents.bans}, holds and clearings: {contents.rulings}")
    print(printable(f"streams in the journal: {_counts(contents.streams) or 'none'}"))


async def _export_to_pipe(store: Store) -> tuple[Contents, Counter[str]]:
    if sys.stdout.isatty():
        raise BackupError("a backup is not text; give a file's name, or send the output to one")
    written = await write_backup(store, sys.stdout.buffer)
    sys.stdout.buffer.flush()
    return written


async def _export_to_file(store: Store, name: str) -> tuple[Contents, Counter[str], str]:
    """Replace an older backup only once the new file is whole. The file is private, since it holds addresses."""
    path, older = _older_backup(name)
    with _unfinished_beside(path) as file:
        contents, lost = await write_backup(store, file)
        if lost and older:
            path = path.with_name(path.name + _SALVAGED)
        elif older and (len(contents.match_ids) < len(older.match_ids) or (older.players and not contents.players)):
            # A store never forgets a match. One with fewer matches than the older backup must be a different store.
            raise BackupError(
                f"{name} holds more ({older}) than the store at {store.location} ({contents}), and is left as it was; "
                "check that this is the right store, or export to another file"
            )
        _finish(file, path)
    return contents, lost, str(path)


def _older_backup(name: str) -> tuple[Path, Contents | None]:
    """The path to write a backup to, and the contents of the backup that is there now, if there is a whole one."""
    path = Path(name).expanduser().resolve()
    if not path.exists():
        return path, None
    if path.is_file():
        with path.open("rb") as file:
            if not file.read(1) or looks_like_backup(file):
                with suppress(BackupError):
                    return path, check_backup(file)
                return path, None
    raise BackupError(f"{name} exists and is not a backup; give a new file's name, or - for standard output")


@contextmanager
def _unfinished_beside(path: Path) -> Iterator[IO[bytes]]:
    descriptor, unfinished = tempfile.mkstemp(".unfinished", f"{path.name}.", path.parent)
    os.close(descriptor)
    try:
        with Path(unfinished).open("wb") as file:
            yield file
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _finish(file: IO[bytes], path: Path) -> None:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    Path(file.name).replace(path)


@contextmanager
def _reading(name: str) -> Iterator[IO[bytes]]:
    """Open a backup so that it can be read more than once. One that comes through a pipe is copied to a file first."""
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if name == _PIPE else stack.enter_context(Path(name).expanduser().open("rb"))
            yield file if file.seekable() else stack.enter_context(_copy_of(file))
    except OSError as error:
        raise BackupError(f"cannot read {name} ({error.strerror}); check the path") from error


def _copy_of(pipe: IO[bytes]) -> IO[bytes]:
    try:
        with ExitStack() as stack:
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, copy)
            copy.flush()
            stack.pop_all()
    except OSError as error:
        remedy = "free some space there, set TMPDIR to another, or give the backup as a file"
        raise BackupError(f"cannot copy the backup to the temporary folder ({error.strerror}); {remedy}") from error
    return copy


def _counts(counts: Counter[str]) -> str:
    return ", ".join(f"{what}: {count}" for what, count in sorted(counts.items()))

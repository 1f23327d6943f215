"""Opening a store to serve it: it must be durable, be the data folder's own, and have no rival server."""

import asyncio
import logging
import os
import socket
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from deadheat_protocol.names import printable
from deadheat_server.config.loading import data_folder
from deadheat_server.config.settings import Settings
from deadheat_server.store import Store, StoreError, open_store, sqlite_path
from deadheat_server.store.identity import KnownStore
from deadheat_server.tasks import Tasks

log = logging.getLogger(__name__)

MEMORY_FILE = "store.json"
"""The file in a data folder that names its store, and that store's count of writes."""
_SAVE_S = 0.25


@asynccontextmanager
async def served_store(settings: Settings, *, new_store: bool) -> AsyncIterator[Store]:
    """Open the store for a server. With `new_store`, the data folder forgets the store that it served before."""
    memory = _Memory(data_folder(settings) / MEMORY_FILE)
    async with AsyncExitStack() as stack:
        if path := sqlite_path(settings):
            stack.enter_context(_only_server(path.resolve()))
        known = None if new_store else memory.read()
        store = await open_store(settings, known=known, durable=not settings.volatile_store)
        stack.push_async_callback(store.close)
        await memory.save(store)
        stack.push_async_callback(memory.save, store)
        tasks = Tasks()
        tasks.spawn(memory.follow(store))
        stack.push_async_callback(tasks.stop)
        yield store


def name_server(settings: Settings, url: str) -> None:
    """Leave this server's address beside its SQLite file, for the message that turns a second server away."""
    if path := sqlite_path(settings):
        _describe_server(path.resolve(), f", at {url}")


@contextmanager
def _only_server(path: Path) -> Iterator[None]:
    """Lock a SQLite file against other servers. The system drops the lock when the process ends, however it ends."""
    lock = FileLock(f"{path}.lock", blocking=False, thread_local=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        first = "it has not yet said which"
        with suppress(OSError):
            first = printable(Path(f"{path}.server").read_text("utf-8", "replace")[:300])
        remedy = "stop that one, or give this one its own --data-dir or --store"
        raise StoreError(f"another server is using the store at {path} ({first}); {remedy}") from None
    except OSError as error:
        raise StoreError(f"cannot use the store at {path} ({error.strerror}); check its folder and its disk") from error
    try:
        _describe_server(path, "")
        yield
    finally:
        with suppress(OSError):
            Path(f"{path}.server").unlink()
        lock.release()


def _describe_server(path: Path, place: str) -> None:
    with suppress(OSError):
        Path(f"{path}.server").write_text(f"process {os.getpid()} on {socket.gethostname()}{place}", "utf-8")


class _Memory:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._saved: KnownStore | None = None
        self._failing = False

    def read(self) -> KnownStore | None:
        try:
            self._saved = msgspec.json.decode(self._path.read_bytes(), type=KnownStore)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, msgspec.DecodeError) as error:
            remedy = "check that the store is the right one, and start the server once with --new-store"
            raise StoreError(
                f"cannot read {self._path}, which names this folder's store ({error}); {remedy}"
            ) from error
        return self._saved

    async def follow(self, store: Store) -> None:
        while True:
            await asyncio.sleep(_SAVE_S)
            await self.save(store)

    async def save(self, store: Store) -> None:
        if (known := store.identity.known) == self._saved:
            return
        try:
            await asyncio.to_thread(self._write, msgspec.json.encode(known))
            self._saved, self._failing = known, False
        except OSError as error:
            if not self._failing:
                log.warning("cannot write %s (%s), so a loss of data could go unnoticed", self._path, error.strerror)
            self._failing = True

    def _write(self, data: bytes) -> None:
        """Replace the file in one step. Processes that share a data folder each use a temporary file of their own."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, unfinished = tempfile.mkstemp(".unfinished", f"{MEMORY_FILE}.", self._path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            Path(unfinished).replace(self._path)
        finally:
            Path(unfinished).unlink(missing_ok=True)

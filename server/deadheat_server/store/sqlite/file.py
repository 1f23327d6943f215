"""A SQLite file behind threads, so that the loop never waits for the disk."""

import asyncio
import errno
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import TypeVar

import msgspec

from deadheat_server.store.errors import NoStoreError, StoreError, damaged_store, lost_store
from deadheat_server.store.identity import Identity, KnownStore, Marks
from deadheat_server.store.interface import Access
from deadheat_server.store.sqlite import schema

log = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

# Opening a SQLite store may take long: another process may be migrating it, and making one syncs it several times.
_OPENING_S = 120.0
# Enough memory for SQLite to keep a large store's indexes while it reads a player's thousands of matches.
_CACHE_KB = 32_000
_PRIVATE = 0o600


class _Lane:
    """One SQLite connection, and the one thread that uses it. The connection is dropped if its file is deleted or
    replaced.
    """

    def __init__(self, path: Path, patience_s: float, identity: Identity | None) -> None:
        """A lane with no `identity` to confirm is only for reading."""
        self.thread = ThreadPoolExecutor(1, "sqlite")
        self._path, self._patience_s, self._identity = path, patience_s, identity
        self._connection: sqlite3.Connection | None = None
        self._connected_to: tuple[int, ...] | None = None

    def transact(self, work: Work[T], *opening: str, counted: bool = False) -> T:
        """Run work in a SQLite transaction. One that is `counted` adds to the store's count of writes, if it writes."""
        try:
            return self._transact(work, opening, counted)
        except (sqlite3.DatabaseError, msgspec.DecodeError):
            # A query that failed half read would keep every later one on this connection at its old view of the file.
            self.close()
            raise

    def _transact(self, work: Work[T], opening: tuple[str, ...], counted: bool) -> T:
        identity = self._identity
        before, writes = identity.known if identity else None, 0
        with self._connected() as db:
            for statement in opening:
                db.execute(statement)
            marks = _marks(db) if identity else None
            if identity:
                identity.confirm(marks, before)
            changes = db.total_changes
            answer = work(db)
            if marks and counted and db.total_changes != changes:
                writes = marks.writes + 1
                db.execute("UPDATE identity SET writes = ?", (writes,))
        if identity:
            # Check that the file is still there, since a write to a deleted file is not stored.
            if self._file_now() != self._connected_to:
                raise lost_store(str(self._path))
            identity.note_writes(writes)
        return answer

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = self._connected_to = None

    def _connected(self) -> sqlite3.Connection:
        file = self._file_now()
        if self._connection is None or file != self._connected_to:
            self.close()
            if file is None:
                raise lost_store(str(self._path))
            self._connection = (
                _connect(self._path, "mode=rw", self._patience_s) if self._identity else self._connect_to_read()
            )
            self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            # Without this, most builds of SQLite leave a deleted player's name in the file's free space.
            self._connection.execute("PRAGMA secure_delete = ON").close()
            self._connected_to = file
        return self._connection

    def _file_now(self) -> tuple[int, ...] | None:
        try:
            stat = self._path.stat()
        except FileNotFoundError:
            return None
        return (stat.st_dev, stat.st_ino) if self._identity else (stat.st_ino, stat.st_mtime_ns, self._in_use())

    def _in_use(self) -> bool:
        return self._path.with_name(f"{self._path.name}-wal").exists()

    def _connect_to_read(self) -> sqlite3.Connection:
        # Open an unused store as immutable. Otherwise SQLite makes two files beside it, which a read-only disk would
        # refuse.
        db = _connect(self._path, "mode=ro" if self._in_use() else "immutable=1", self._patience_s)
        try:
            schema.stand_in_for_missing_tables(db)
            db.execute("PRAGMA query_only = TRUE")
        except BaseException:
            db.close()
            raise
        return db


class SqliteFile:
    """Runs SQLite transactions. Reads have a thread of their own, so that a crowd on the web pages delays no result."""

    def __init__(self, path: Path, access: Access, patience_s: float, known: KnownStore | None) -> None:
        self.path = path.resolve()
        self._access, self._patience_s = access, patience_s
        self.identity = Identity(str(self.path), known)
        identity = None if access == "read" else self.identity
        self._reader, self._writer = _Lane(self.path, patience_s, identity), _Lane(self.path, patience_s, identity)
        self._closed = False
        # An export need not log damage, since it reports for itself what it could not read.
        self._damage_logged = access == "read"

    async def open(self) -> bool:
        """Make or migrate the file, and return whether the store is new."""
        try:
            return await self._run(self._writer, self._prepare, _OPENING_S)
        except BaseException:
            await self.close()
            raise

    async def read(self, work: Work[T]) -> T:
        return await self._transact(self._reader, work, "BEGIN")

    async def write(self, work: Work[T], *, synced: bool = True) -> T:
        """Run a writing transaction. Unless it is `synced`, it survives the process's death but perhaps not a power
        cut.
        """
        level = "FULL" if synced else "NORMAL"
        return await self._transact(
            self._writer, work, f"PRAGMA synchronous = {level}", "BEGIN IMMEDIATE", counted=synced
        )

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for lane in (self._reader, self._writer):
            await asyncio.wrap_future(lane.thread.submit(lane.close))
            lane.thread.shutdown(wait=False)

    def full(self) -> StoreError:
        return StoreError(f"the disk of the store at {self.path} is full; free some space on it", "full")

    async def _transact(self, lane: _Lane, work: Work[T], *opening: str, counted: bool = False) -> T:
        try:
            return await self._run(lane, lambda: lane.transact(work, *opening, counted=counted), self._patience_s)
        except StoreError as error:
            if error.kind == "lost":
                # Close both connections. An open one holds the old write-ahead log, which a new file here would take
                # for its own.
                for each in (self._reader, self._writer):
                    each.thread.submit(each.close)
            elif error.kind == "damaged" and not self._damage_logged:
                self._damage_logged = True
                log.error("%s", error)
            raise

    async def _run(self, lane: _Lane, job: Callable[[], T], patience_s: float) -> T:
        if self._closed:
            raise StoreError(f"the store at {self.path} is closed")
        submitted = lane.thread.submit(job)
        answer = asyncio.wrap_future(submitted)
        try:
            await asyncio.wait([answer], timeout=patience_s)
            # Wait for a job that has already begun: it may yet succeed, and the caller must not be told that it failed.
            if submitted.cancel():
                raise self._busy()
            return await answer
        except asyncio.CancelledError:
            answer.cancel()
            raise
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise damaged_store(str(self.path), error) from error
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from error

    def _busy(self) -> StoreError:
        return StoreError(f"the store at {self.path} is busy; check what else is using the file")

    def _explained(self, error: sqlite3.Error | OSError) -> StoreError:
        name, number = getattr(error, "sqlite_errorname", ""), getattr(error, "errno", None)
        cause = getattr(error, "strerror", None) or error
        if name.startswith("SQLITE_BUSY"):
            return self._busy()
        if name in {"SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"} or number == errno.ENOSPC:
            return self.full()
        if name.startswith("SQLITE_READONLY") or number == errno.EROFS:
            remedy = "check its permissions, its folder's, and how its disk is mounted"
            return StoreError(f"the store at {self.path} cannot be written ({cause}); {remedy}", "read_only")
        # An error with no SQLite name is Python's own, about text that is not UTF-8, which also means damage.
        if name.startswith("SQLITE_CORRUPT") or (isinstance(error, sqlite3.OperationalError) and not name):
            return damaged_store(str(self.path), cause)
        if name == "SQLITE_NOTADB":
            remedy = "check the path, or import a backup into a new store"
            return StoreError(f"{self.path} is not a database, or its start is damaged; {remedy}", "damaged")
        return StoreError(f"cannot use the store at {self.path} ({cause}); check the file and its disk")

    def _prepare(self) -> bool:
        if self._access == "create":
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(_PRIVATE)
        elif not self.path.exists():
            raise NoStoreError(str(self.path))
        is_new = False
        if self._access != "read":
            with closing(_connect(self.path, "mode=rwc", _OPENING_S)) as db:
                is_new = self._migrate(db)
            self._make_private()
        self._writer.transact(self._version, "BEGIN")
        return is_new

    def _make_private(self) -> None:
        """The store holds addresses and the daily secret. SQLite gives any new side file the main file's mode."""
        for suffix in ("", "-wal", "-shm"):
            # Ignore errors: a SQLite side file may be absent, and a file that belongs to another user is theirs to
            # protect.
            with suppress(OSError):
                Path(f"{self.path}{suffix}").chmod(_PRIVATE)

    def _migrate(self, db: sqlite3.Connection) -> bool:
        """Migrate the file. Each step is its own transaction, which first checks whether another process has done it
        already.
        """
        with db:
            db.execute("BEGIN")
            version = self._version(db)
        if version == 0:
            with db:
                db.execute("BEGIN IMMEDIATE")
                if self._version(db) == 0:
                    schema.create(db)
                    # Delete any old index of the write-ahead log, which a server may still have open from a deleted
                    # store of this name.
                    self.path.with_name(f"{self.path.name}-shm").unlink(missing_ok=True)
        self._use_write_ahead_log(db)
        for reached, step in schema.MIGRATIONS.after(version, f"the store at {self.path}"):
            with db:
                db.execute("BEGIN IMMEDIATE")
                if self._version(db) < reached:
                    step(db)
                    db.execute(f"PRAGMA user_version = {reached}")
                    if version:
                        log.info("migrated the store at %s to format version %d", self.path, reached)
        return version == 0

    def _version(self, db: sqlite3.Connection) -> int:
        """The file's format version, or 0 for an empty file that may become a store. Any file that cannot be used is
        refused.
        """
        if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            if self._access != "create":
                raise NoStoreError(str(self.path))
            return 0
        if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
            raise StoreError(f"{self.path} is another program's database; give the store a file of its own")
        version = schema.version_of(db)
        schema.MIGRATIONS.check(version, f"the store at {self.path}")
        return version

    def _use_write_ahead_log(self, db: sqlite3.Connection) -> None:
        # Retry by hand, since SQLite does not wait for a lock when it changes journal mode, and another process may
        # hold one.
        deadline = monotonic() + self._patience_s
        while True:
            try:
                db.execute("PRAGMA journal_mode = WAL").close()
                return
            except sqlite3.OperationalError:
                if monotonic() > deadline:
                    raise
                sleep(0.01)


def _marks(db: sqlite3.Connection) -> Marks | None:
    """The store's id and counters. None for a file that is not yet a store of today's format, as during an import."""
    if schema.version_of(db) != schema.MIGRATIONS.version:
        return None
    return Marks(*db.execute("SELECT id, restored, writes FROM identity").fetchone())


def _connect(path: Path, mode: str, patience_s: float) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=patience_s, isolation_level=None)

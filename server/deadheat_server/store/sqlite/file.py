"""A SQLite file behind threads, so that the loop never waits for the disk."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic, sleep
from typing import TypeVar

from deadheat_server.store.interface import FORMAT_VERSION, StoreError, check_format

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

_APPLICATION_ID = int.from_bytes(b"DHt1", "big")

# Making the file syncs it several times, which can be slow on a busy disk.
_OPENING_S = 30.0

BAND_BITS = 13
"""A band is about eight rating points wide."""

_ENTER_BAND = f"""INSERT INTO bands SELECT new.game, new.sort_key >> {BAND_BITS}, 1 WHERE new.sort_key IS NOT NULL
                  ON CONFLICT (game, band) DO UPDATE SET players = players + 1"""
_LEAVE_BAND = f"UPDATE bands SET players = players - 1 WHERE game = old.game AND band = old.sort_key >> {BAND_BITS}"

_SCHEMA = (
    """CREATE TABLE players (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, bot INTEGER NOT NULL, address TEXT NOT NULL, seen_s INTEGER NOT NULL
    ) WITHOUT ROWID""",
    # A banned player's sort key is NULL.
    """CREATE TABLE standings (
        player TEXT, game TEXT, standing BLOB NOT NULL, sort_key INTEGER, lapses_s INTEGER, PRIMARY KEY (player, game)
    ) WITHOUT ROWID""",
    "CREATE INDEX ladder ON standings (game, sort_key, player)",
    "CREATE INDEX lapses ON standings (lapses_s) WHERE lapses_s IS NOT NULL",
    # How many players each narrow band of sort keys holds, so that finding a rank need not count everyone above it.
    "CREATE TABLE bands (game TEXT, band INTEGER, players INTEGER NOT NULL, PRIMARY KEY (game, band)) WITHOUT ROWID",
    f"CREATE TRIGGER ranked AFTER INSERT ON standings BEGIN {_ENTER_BAND}; END",
    f"CREATE TRIGGER moved AFTER UPDATE OF sort_key ON standings BEGIN {_LEAVE_BAND}; {_ENTER_BAND}; END",
    # `number` is the order of recording. `listed` counts only listed matches, so that any page of them is a range.
    """CREATE TABLE matches (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, listed INTEGER UNIQUE, ended_at TEXT NOT NULL,
        result BLOB NOT NULL, story BLOB NOT NULL
    )""",
    """CREATE TABLE seats (
        player TEXT, number INTEGER, game TEXT NOT NULL, listed INTEGER NOT NULL, place INTEGER, rating REAL,
        PRIMARY KEY (player, number)
    ) WITHOUT ROWID""",
    "CREATE TABLE replays (number INTEGER PRIMARY KEY, replay BLOB NOT NULL)",
    "CREATE TABLE banned_players (id TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE banned_networks (network TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE taken_names (player TEXT, name TEXT, PRIMARY KEY (player, name)) WITHOUT ROWID",
    "CREATE TABLE proxies (network TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class _Lane:
    """One connection, and the one thread that uses it."""

    def __init__(self, path: Path, patience_s: float) -> None:
        self.thread = ThreadPoolExecutor(1, "sqlite")
        self._path, self._patience_s = path, patience_s
        self._connection: sqlite3.Connection | None = None

    def connection(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._path, timeout=self._patience_s, isolation_level=None)
        return self._connection

    def transact(self, work: Work[T], *opening: str) -> T:
        with self.connection() as connection:
            for statement in opening:
                connection.execute(statement)
            return work(connection)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()


class SqliteFile:
    """Runs transactions. Reads have a thread of their own, so that a crowd on the web page delays no result."""

    def __init__(self, path: Path, patience_s: float) -> None:
        self.path = path.resolve()
        self._patience_s = patience_s
        self._reader, self._writer = _Lane(self.path, patience_s), _Lane(self.path, patience_s)
        self._closed = False

    async def open(self) -> None:
        try:
            await self._run(self._writer, self._prepare, _OPENING_S)
        except StoreError:
            await self.close()
            raise

    async def read(self, work: Work[T]) -> T:
        return await self._run(self._reader, lambda: self._reader.transact(work, "BEGIN"), self._patience_s)

    async def write(self, work: Work[T], *, synced: bool = True) -> T:
        """Unless it is `synced`, a write survives the process but perhaps not a power cut."""
        opening = f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}", "BEGIN IMMEDIATE"
        return await self._run(self._writer, lambda: self._writer.transact(work, *opening), self._patience_s)

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for lane in (self._reader, self._writer):
            await asyncio.wrap_future(lane.thread.submit(lane.close))
            lane.thread.shutdown(wait=False)

    async def _run(self, lane: _Lane, job: Callable[[], T], patience_s: float) -> T:
        if self._closed:
            raise StoreError(f"the store at {self.path} is closed")
        try:
            async with asyncio.timeout(patience_s):
                return await asyncio.get_running_loop().run_in_executor(lane.thread, job)
        except TimeoutError:
            raise StoreError(f"the store at {self.path} is busy; check what else is using the file") from None
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise StoreError(f"cannot use the store at {self.path} ({cause}); check the file and its disk") from error

    def _prepare(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self._writer.transact(self._is_new, "BEGIN"):
            self._writer.transact(self._create, "BEGIN IMMEDIATE")
        # SQLite does not wait for a lock when it changes mode, and another process may be opening the file too.
        deadline = monotonic() + self._patience_s
        while True:
            try:
                self._writer.connection().execute("PRAGMA journal_mode = WAL").close()
                return
            except sqlite3.OperationalError:
                if monotonic() > deadline:
                    raise
                sleep(0.01)

    def _is_new(self, db: sqlite3.Connection) -> bool:
        if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return True
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise StoreError(f"{self.path} is another program's database; give the store a file of its own")
        check_format(db.execute("PRAGMA user_version").fetchone()[0], str(self.path))
        return False

    def _create(self, db: sqlite3.Connection) -> None:
        if self._is_new(db):
            for statement in _SCHEMA:
                db.execute(statement)

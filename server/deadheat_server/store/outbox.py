"""The one path of every result: a synced file, then the store, and only then is the file deleted.

A file is the eight bytes `DHOUTBOX`, the format version as two bytes, the CRC-32 of the rest as four, and the `Record`
as MessagePack. Processes may share a folder with no lock: a match is recorded once, whoever asks and however often.
"""

import asyncio
import errno
import logging
import os
import shutil
import struct
import tempfile
import zlib
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from time import monotonic, time, time_ns
from typing import Self

import msgspec

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats.migrations import MigrationsInMemory, NewerFormatError, only_adds
from deadheat_protocol.match.results import Result
from deadheat_server.records import Record, not_counting
from deadheat_server.store import Store, StoreError
from deadheat_server.store.interface import ROOM_FOR_A_RESULT

log = logging.getLogger(__name__)

MIGRATIONS: MigrationsInMemory[bytes] = MigrationsInMemory(only_adds)
"""The migrations of an outbox record. Version 2 adds the tournament or daily challenge that a result belongs to."""

SUFFIX = ".result"
ASIDE = ".aside"
RATINGS_WAIT_S = 1.0
RETRY_S = 0.5
LAST_TRY_S = 5.0
GIVE_UP_S = 5.0
"""How long players wait for a result that neither the disk nor the store will take."""

_MAGIC = b"DHOUTBOX"
_HEADER = struct.Struct(">8sHI")
_UNFINISHED = ".unfinished"
_ABANDONED_AFTER_S = 3600


class OutboxError(DeadHeatError):
    """The outbox's folder cannot be used, or a result could be neither written nor recorded."""


@dataclass(slots=True)
class _Waiting:
    """A result on its way to the store. Once no player waits for it, only its file holds the record."""

    path: Path
    record: Record | None = None
    written: asyncio.Future[bool] | None = None
    recorded: Result | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the result is recorded, or given up on."""
    since_s: float = field(default_factory=monotonic)


def folder_for(store: Store, outboxes: Path) -> Path:
    """The outbox's folder for this store. Each store has its own, so that none records results that were meant for
    another.
    """
    return outboxes / sha256(os.fsencode(store.location)).hexdigest()[:12]


class Outbox:
    """The outbox, which gives results to the store in the order in which they came, however long the store is away."""

    def __init__(self, folder: Path, store: Store) -> None:
        self.folder = folder_for(store, folder)
        self.set_aside = 0
        """How many results were set aside because the store refused them, as of the last `check`."""
        self._store = store
        self._waiting: deque[_Waiting] = deque()
        self._disk = ThreadPoolExecutor(1, "outbox")
        self._wake = asyncio.Event()
        self._closing = False
        self._last_ns = 0

    @property
    def size(self) -> int:
        """How many results wait for the store."""
        return len(self._waiting)

    async def __aenter__(self) -> Self:
        try:
            self._waiting.extend(map(_Waiting, await asyncio.wrap_future(self._disk.submit(self._left_over))))
        except OSError as error:
            self._disk.shutdown()
            raise OutboxError(_cannot_write(self.folder, error)) from error
        if self._waiting:
            log.info("recording %d results left in the outbox", self.size)
        self._recording = asyncio.create_task(self._record_all(), name="outbox")
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._recording, LAST_TRY_S)
        await asyncio.to_thread(self._disk.shutdown)
        if lost := [waiting.path.stem.partition("-")[2] for waiting in self._unwritten()]:
            log.error("neither the disk nor the store would take these matches, which are lost: %s", ", ".join(lost))
        if staying := self.size - len(lost):
            log.warning("%d results stay in %s, to be recorded at the next start", staying, self.folder)
        for waiting in self._waiting:
            waiting.done.set()

    async def check(self) -> None:
        """Raise `OutboxError` unless a result could be written now."""
        try:
            await asyncio.wrap_future(self._disk.submit(self._try_folder))
        except OSError as error:
            raise OutboxError(_cannot_write(self.folder, error)) from error

    async def keep(self, record: Record) -> Result:
        """Save a result so that it cannot be lost. It is returned with its ratings, or without them if the store is
        slow.

        Raises `OutboxError` if neither the disk nor the store takes it in time. The match then does not count, and is
        stored as such if that becomes possible.
        """
        self._last_ns = max(self._last_ns + 1, time_ns())
        waiting = _Waiting(self.folder / f"{self._last_ns:020}-{record.result.match}{SUFFIX}", record)
        waiting.written = asyncio.wrap_future(self._disk.submit(_write, waiting.path, record))
        self._waiting.append(waiting)
        self._wake.set()
        written = await asyncio.shield(waiting.written)
        with suppress(TimeoutError):
            async with asyncio.timeout(RATINGS_WAIT_S if written else None):
                await waiting.done.wait()
        if written:
            waiting.record = None
        elif waiting.recorded is None:
            raise OutboxError(f"match {record.result.match} could be neither written to {self.folder} nor recorded")
        return waiting.recorded or record.result

    async def _record_all(self) -> None:
        away = False
        while self._waiting or not self._closing:
            if not self._waiting:
                await self._wake.wait()
                self._wake.clear()
                continue
            last_try = self._closing
            try:
                await self._record(self._waiting[0])
            except (StoreError, OSError) as error:
                self._give_up_on_unwritten()
                if last_try:
                    return
                if not away:
                    log.warning("results wait in the outbox: %s", error)
                away = True
                await asyncio.sleep(RETRY_S)
            else:
                if away:
                    log.info("the store is back; recording the results that waited")
                away = False
                self._waiting.popleft().done.set()

    def _unwritten(self) -> list[_Waiting]:
        return [each for each in self._waiting if each.written and each.written.done() and not each.written.result()]

    def _give_up_on_unwritten(self) -> None:
        """Give up on overdue results that have no file. This runs between tries at the store, so no try can then rate
        one.
        """
        for waiting in self._unwritten():
            if waiting.record and monotonic() - waiting.since_s >= GIVE_UP_S:
                waiting.record = not_counting(waiting.record)
                waiting.done.set()

    async def _record(self, waiting: _Waiting) -> None:
        if waiting.written is not None:
            await asyncio.shield(waiting.written)
        record = waiting.record or await asyncio.wrap_future(self._disk.submit(_read, waiting.path))
        if record is None:
            return
        try:
            waiting.recorded = await self._store.record_result(record)
        except StoreError:
            raise
        except Exception:
            # Set the result aside, since trying again would fail again and hold up every result behind it.
            log.exception("the store cannot take match %s", record.result.match)
            self._disk.submit(_set_aside, waiting.path, "cannot be recorded")
        else:
            self._disk.submit(waiting.path.unlink, missing_ok=True)

    def _try_folder(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.set_aside = sum(1 for _ in self.folder.glob(f"*{ASIDE}"))
        tempfile.TemporaryFile(dir=self.folder).close()
        if shutil.disk_usage(self.folder).free < ROOM_FOR_A_RESULT:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _left_over(self) -> list[Path]:
        self.folder.mkdir(parents=True, exist_ok=True)
        for path in self.folder.glob(f"*{_UNFINISHED}"):
            # Delete an old half-written file, whose result nobody was shown. A recent one may still be being written.
            with suppress(OSError):
                if time() - path.stat().st_mtime > _ABANDONED_AFTER_S:
                    path.unlink()
        for other in {path.parent for path in self.folder.parent.glob(f"*/*{SUFFIX}")} - {self.folder}:
            log.warning("results in %s wait for another store; if this is it, move them to %s", other, self.folder)
        return sorted(self.folder.glob(f"*{SUFFIX}"))


def _write(path: Path, record: Record) -> bool:
    unfinished = path.with_suffix(_UNFINISHED)
    try:
        body = msgspec.msgpack.encode(record)
        path.parent.mkdir(parents=True, exist_ok=True)
        # A daily try's record holds the day's seed, so only this user may read it.
        unfinished.touch(0o600)
        with unfinished.open("wb") as file:
            file.write(_HEADER.pack(_MAGIC, MIGRATIONS.version, zlib.crc32(body)) + body)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except (OSError, ValueError, OverflowError) as error:
        log.error("cannot write %s (%s); the result is held back until the store has it", path, error)
        with suppress(OSError):
            unfinished.unlink()
        return False
    # Sync the folder, to make the file's new name durable. Windows and some file systems neither need nor allow that.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return True


def _read(path: Path) -> Record | None:
    """The record in an outbox file. None if another process has recorded it, or this version cannot read it."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    except (PermissionError, IsADirectoryError) as error:
        log.error("cannot read %s (%s); mend that and start the server again", path, error.strerror)
        return None
    try:
        return record_in(data, path)
    except NewerFormatError as error:
        log.error("%s", error)
    except OutboxError:
        _set_aside(path, "is damaged")
    return None


def record_in(data: bytes, path: Path) -> Record:
    """The record in an outbox file's bytes. Raises `OutboxError` if they are damaged, or `NewerFormatError`."""
    with suppress(struct.error, msgspec.DecodeError):
        magic, version, checksum = _HEADER.unpack_from(data)
        body = data[_HEADER.size :]
        if magic == _MAGIC:
            MIGRATIONS.check(version, str(path))
            if checksum == zlib.crc32(body):
                return msgspec.msgpack.decode(MIGRATIONS.apply(body, version, str(path)), type=Record)
    raise OutboxError(f"{path} is damaged; delete it, or put a whole copy in its place")


def _set_aside(path: Path, reason: str) -> None:
    with suppress(FileNotFoundError):
        aside = path.replace(path.with_suffix(ASIDE))
        log.error("a result %s, and is set aside as %s; `deadheat-server admin retry` tries it again", reason, aside)


def _cannot_write(folder: Path, error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return f"the disk of the outbox at {folder} is full; free some space on it"
    return f"cannot use {folder} ({error.strerror}); mend that, or give another --data-dir"

"""The one path of every result: a synced file, then the store, and only then is the file deleted.

A file is the eight bytes `DHOUTBOX`, the format version as two bytes, the CRC-32 of the rest as four, and the `Record`
as MessagePack. Processes may share a folder with no lock: a match is recorded once, whoever asks and however often.
"""

import asyncio
import logging
import os
import struct
import zlib
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from time import time, time_ns
from typing import Self

import msgspec

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.results import Result
from deadheat_server.core.records import Record
from deadheat_server.store import Store, StoreError

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
SUFFIX = ".result"
RATINGS_WAIT_S = 1.0
RETRY_S = 0.5
LAST_TRY_S = 5.0

_MAGIC = b"DHOUTBOX"
_HEADER = struct.Struct(">8sHI")
_UNFINISHED = ".unfinished"
_ABANDONED_AFTER_S = 3600


class OutboxError(DeadHeatError):
    """The outbox's folder cannot be used, or a result could be neither written nor recorded."""


@dataclass(slots=True)
class _Waiting:
    """A result on its way. Once nobody waits for it, only its file holds the record."""

    path: Path
    record: Record | None = None
    written: asyncio.Future[bool] | None = None
    recorded: Result | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event)


class Outbox:
    """Records results in the order in which they were kept, however long the store is away."""

    def __init__(self, folder: Path, store: Store) -> None:
        # Servers with different stores may share a data folder, and must not record each other's results.
        self.folder = folder / sha256(os.fsencode(store.location)).hexdigest()[:12]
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
            raise OutboxError(f"cannot use {self.folder} ({error.strerror}); give another --data-dir") from error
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
        if self._waiting:
            log.warning("%d results stay in %s, to be recorded at the next start", self.size, self.folder)
        for waiting in self._waiting:
            waiting.done.set()

    async def keep(self, record: Record) -> Result:
        """The result with its ratings or, if the store is slow, without them. Either way it can no longer be lost."""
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
            # Trying again would fail again, and hold up every result behind this one.
            log.exception("the store cannot take match %s", record.result.match)
            self._disk.submit(_set_aside, waiting.path, "cannot be recorded")
        else:
            self._disk.submit(waiting.path.unlink, missing_ok=True)

    def _left_over(self) -> list[Path]:
        self.folder.mkdir(parents=True, exist_ok=True)
        for path in self.folder.glob(f"*{_UNFINISHED}"):
            # Nobody was shown its result. A recent one may be another process's, still being written.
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
        with unfinished.open("wb") as file:
            file.write(_HEADER.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except (OSError, ValueError, OverflowError) as error:
        log.error("cannot write %s (%s); the result is held back until the store has it", path, error)
        return False
    # The new name is safe once the folder is synced. Windows and some file systems neither need nor allow that.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return True


def _read(path: Path) -> Record | None:
    """None if another process has recorded it, or it is not a record that this version can read."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    except (PermissionError, IsADirectoryError) as error:
        log.error("cannot read %s (%s); mend that and start the server again", path, error.strerror)
        return None
    with suppress(struct.error, msgspec.DecodeError):
        magic, version, checksum = _HEADER.unpack_from(data)
        if magic == _MAGIC and version > FORMAT_VERSION:
            log.error("%s has the newer format version %d; update Dead Heat to record it", path, version)
            return None
        if magic == _MAGIC and checksum == zlib.crc32(data[_HEADER.size :]):
            return msgspec.msgpack.decode(data[_HEADER.size :], type=Record)
    _set_aside(path, "is damaged")
    return None


def _set_aside(path: Path, reason: str) -> None:
    with suppress(FileNotFoundError):
        log.error("a result in the outbox %s, and is set aside as %s", reason, path.replace(path.with_suffix(".aside")))

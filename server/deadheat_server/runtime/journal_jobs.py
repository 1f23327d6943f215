"""Carries out the journal's requests against the store, one at a time."""

import asyncio
import logging
import secrets
from contextlib import suppress

from deadheat_server.core.journal import Append, Journal, Load, RatedSince, Read, Replace, Request, Settle, Streams
from deadheat_server.core.records import JournalEvent
from deadheat_server.store import Store, StoreError
from deadheat_server.store.outbox import Outbox

log = logging.getLogger(__name__)

RETRY_S = 0.25
LAST_TRY_S = 2


class JournalJobs:
    def __init__(self, journal: Journal, store: Store, outbox: Outbox) -> None:
        self._journal, self._store, self._outbox = journal, store, outbox
        self._wake, self._idle = asyncio.Event(), asyncio.Event()

    def poll(self) -> None:
        """Call it every tick."""
        if self._journal.next_request:
            self._idle.clear()
            self._wake.set()

    async def finish(self) -> None:
        """Wait until nothing does, unless the store is slow."""
        self.poll()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), LAST_TRY_S)

    async def run(self) -> None:
        while True:
            while request := self._journal.next_request:
                try:
                    self._journal.done(await self._insist(request))
                except Exception:
                    # Trying again would fail again, and hold up every request behind this one.
                    log.exception("the store cannot carry out a %s of the journal", type(request).__name__)
                    self._journal.skip()
            self._idle.set()
            self._wake.clear()
            await self._wake.wait()

    async def _insist(self, request: Request) -> object:
        # A write that failed may still have happened. Under the same key, it happens only once.
        key = secrets.token_hex(8)
        while True:
            with suppress(StoreError):
                # A result that waits in this process's outbox must reach the store before the store is asked about it.
                if not (isinstance(request, Settle) and self._outbox.size):
                    return await self._carry_out(request, key)
            await asyncio.sleep(RETRY_S)

    async def _carry_out(self, request: Request, key: str) -> object:
        store = self._store
        match request:
            case Append(stream, event):
                return await store.append(stream, key, event)
            case Replace(stream, events):
                await store.replace_stream(stream, [JournalEvent(str(n), event) for n, event in enumerate(events)])
                return None
            case Read(stream):
                return await self._read(stream)
            case Streams(prefix):
                return await store.streams(prefix)
            case Load(prefix):
                return {stream: await self._read(stream) for stream in await store.streams(prefix)}
            case Settle(match_id):
                return await store.discount(match_id)
            case RatedSince(since_s):
                return await store.rated_since(since_s)

    async def _read(self, stream: str) -> list[bytes]:
        return [event.data for event in await self._store.events(stream)]

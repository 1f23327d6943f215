"""Carries out the journal's requests against the store, one at a time."""

import asyncio
import logging
import secrets
from contextlib import suppress
from time import monotonic

from deadheat_protocol.match.replay import ReplayError, read_replay
from deadheat_protocol.match.results import Player
from deadheat_server.core.journal import (
    Append,
    Journal,
    KeepReplay,
    Read,
    ReadDocument,
    ReadPlayers,
    ReadReplay,
    ReadResults,
    Replace,
    Request,
    Resolve,
    Streams,
    subject_of,
)
from deadheat_server.documents import DocumentChange
from deadheat_server.records import JournalEvent
from deadheat_server.store import Store, StoreError
from deadheat_server.store.outbox import Outbox

log = logging.getLogger(__name__)

RETRY_S = 0.25
SET_ASIDE_RETRY_S = 10
LAST_TRY_S = 2


class JournalJobs:
    def __init__(self, journal: Journal, store: Store, outbox: Outbox) -> None:
        self._journal, self._store, self._outbox = journal, store, outbox
        self._wake, self._idle = asyncio.Event(), asyncio.Event()
        self._retry_due_s = 0.0
        self._replacements = store.identity.replacements

    def poll(self) -> None:
        """Start carrying out any new journal requests. The server calls this at every tick."""
        if self._journal.failing and monotonic() >= self._retry_due_s:
            self._retry_due_s = monotonic() + SET_ASIDE_RETRY_S
            self._journal.retry_set_aside()
        if self._journal.next_request:
            self._idle.clear()
            self._wake.set()

    async def finish(self) -> None:
        """Wait for pending journal writes, for at most `LAST_TRY_S`."""
        self.poll()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), LAST_TRY_S)

    async def run(self) -> None:
        journal = self._journal
        while True:
            while request := journal.next_request:
                try:
                    journal.done(await self._insist(request))
                except Exception as error:
                    if (subject := subject_of(request)) not in journal.failing:
                        bug = None if isinstance(error, StoreError) else error
                        log.error("the store cannot use the %s, so that is set aside: %s", subject, error, exc_info=bug)
                    journal.set_aside()
            self._idle.set()
            self._wake.clear()
            await self._wake.wait()

    async def _insist(self, request: Request) -> object:
        """Carry out a journal request, retrying while the whole store is in trouble. Any other error is raised."""
        # Give the write a key, and reuse it on retries. A write that failed may still have happened, and must happen
        # only once.
        key = secrets.token_hex(8)
        while True:
            if self._store.identity.replacements != self._replacements:
                # A backup has replaced the store. This lobby is about to be closed, and must add nothing to it.
                await asyncio.Future()
            try:
                # A result that waits in this process's outbox must reach the store before the store is asked about it.
                if not (isinstance(request, Resolve) and self._outbox.size):
                    return await self._carry_out(request, key)
            except StoreError as error:
                if error.kind == "damaged":
                    raise
            await asyncio.sleep(RETRY_S)
            with suppress(StoreError):
                await self._store.check()

    async def _carry_out(self, request: Request, key: str) -> object:
        store = self._store
        match request:
            case Append(stream, event):
                await store.append(stream, key, event)
            case Replace(stream, events):
                await store.replace_stream(stream, [JournalEvent(str(n), event) for n, event in enumerate(events)])
            case Read(stream):
                return [event.data for event in await store.events(stream)]
            case Streams(prefix):
                return await store.streams(prefix)
            case ReadDocument(owner, name):
                return await store.document(owner, name)
            case DocumentChange():
                return (await store.change_documents([request]))[0]
            case ReadPlayers(ids):
                return [Player(known.id, known.name, known.bot) for each in ids if (known := await store.player(each))]
            case ReadResults(offset, limit, player_id):
                return (await store.matches(offset, limit, player_id)).matches
            case ReadReplay(match_id):
                with suppress(ReplayError):
                    return await asyncio.to_thread(read_replay, await store.replay(match_id) or b"")
            case Resolve(match_id):
                return await store.discount(match_id)
            case KeepReplay(match_id):
                await store.keep_replays([match_id])
        return None

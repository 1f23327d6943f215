"""Fair play's background jobs: the audit, telling players what was decided, keeping evidence, and deleting."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from functools import partial
from time import time

from msgspec.structs import replace

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.formats import codec
from deadheat_protocol.language import sentence
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.documents import DocumentKind, put
from deadheat_server.features.fair_play.cases import CASES_STREAM, Acted, Reported, matches_in
from deadheat_server.features.fair_play.holds import Holds
from deadheat_server.features.fair_play.notices import (
    ACTION_NOTICES,
    NOTICES,
    Notice,
    Notices,
    notice_of_action,
    notices_of,
    with_notices,
)
from deadheat_server.features.fair_play.own_data import OwnData
from deadheat_server.features.fair_play.resets import Resets
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.features.fair_play.stored.addresses import expire_addresses
from deadheat_server.features.fair_play.stored.auditor import Auditor
from deadheat_server.features.fair_play.stored.deletion import sweep
from deadheat_server.features.fair_play.stored.listing import case_events, read_case_event
from deadheat_server.features.social.inbox import INBOX, Inboxes, Letters, letter, with_letter
from deadheat_server.records import JournalEvent
from deadheat_server.runtime.jobs import Job
from deadheat_server.store import Store, StoreError

POLL_S = 1
BY_PLAYER = "the player"
_LEAVING_POLL_S = 0.25
_ADDRESSES_S = 6 * 3600
_REST_S = 0.005
_PROGRESS = "fair-play/progress"
"""The owner of the documents that record how far fair play's background jobs have come."""
_NOTICES_AT_ONCE = 50


def jobs(store: Store, lobby: Lobby, services: Services) -> list[Job]:
    auditor = Auditor(store, services.catalog, holding=bool(services.settings.public_url))
    return [
        Job("the audit", auditor.step),
        Job("telling players of holds", Notifier(store, lobby, services.catalog).step),
        Job("keeping the replays of cases", EvidenceKeeper(store).step),
        Job("deleting players", partial(_delete_leavers, store, lobby.feature(OwnData))),
        Job("erasing deleted players", _InPieces(partial(sweep, store), POLL_S).step),
        Job("forgetting old addresses", _InPieces(partial(expire_addresses, store), _ADDRESSES_S).step),
    ]


async def _delete_leavers(store: Store, own_data: OwnData) -> float:
    """Delete a player who asked for it. The lobby tells them when it sees the change, and so hides them too."""
    if player_id := next(iter(own_data.leaving), None):
        try:
            if player := await store.player(player_id):
                await act(store, "forget", player, BY_PLAYER)
            else:
                own_data.deletion_failed(player_id)
        except StoreError:
            own_data.deletion_failed(player_id)
        finally:
            del own_data.leaving[player_id]
    return _REST_S if own_data.leaving else _LEAVING_POLL_S


class _InPieces:
    """Runs long work as a job, one piece for each step. After a pause, or a failure, the work begins again."""

    def __init__(self, begin: Callable[[int], AsyncIterator[None]], pause_s: float) -> None:
        self._begin, self._pause_s = begin, pause_s
        self._work: AsyncIterator[None] | None = None

    async def step(self) -> float:
        work, self._work = self._work or self._begin(int(time())), None
        try:
            await anext(work)
        except StopAsyncIteration:
            return self._pause_s
        self._work = work
        return _REST_S


class _Progress:
    """How far a background job has come.

    It is saved after the work, which can be repeated, so a crash loses nothing.
    """

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name = store, name
        self._count: int | None = None

    async def read(self) -> int:
        if self._count is None:
            data = await self._store.document(_PROGRESS, self._name)
            self._count = codec.unpack(data) if data else 0
        return self._count

    async def save(self, count: int) -> None:
        await self._store.change_documents([put(_PROGRESS, self._name, codec.pack(count))])
        self._count = count


class Notifier:
    """Stores the notices that holds, clearings and moderators' other actions cause, with a copy in each inbox."""

    def __init__(self, store: Store, lobby: Lobby, catalog: Catalog) -> None:
        self._store, self._lobby, self._catalog = store, lobby, catalog
        self._holds = lobby.feature(Holds)
        self._rulings, self._actions = _Progress(store, "rulings"), _Progress(store, "actions")
        self._caught_up = False

    async def step(self) -> float:
        done = await self._rulings.read()
        for number, ruling in enumerate(await self._store.rulings(done), done):
            await self._add(NOTICES, await asyncio.to_thread(notices_of, number, ruling, self._catalog), ruling.at_s)
            await self._rulings.save(number + 1)
            # Apply only new refunds to the guests. Those from before the lobby opened are already in the ratings that
            # log-ins read.
            if self._caught_up:
                self._holds.apply_refunds(ruling)
        self._caught_up = True
        await self._follow_actions()
        return POLL_S

    async def _follow_actions(self) -> None:
        done = await self._actions.read()
        events = await case_events(self._store, done)
        for number, event in enumerate(events, done):
            if isinstance(event, Acted) and (notice := notice_of_action(number, event)):
                await self._add(ACTION_NOTICES, {event.player: [notice]}, event.at_s)
                if event.action == "restore-name" and (player := await self._store.player(event.player)):
                    self._lobby.feature(Resets).restored(player)
        if events:
            await self._actions.save(done + len(events))

    async def _add(self, kind: DocumentKind[Notices], notices: Mapping[str, list[Notice]], at_s: int) -> None:
        told = [player_id for player_id in notices if not self._lobby.moderation.is_deleted(player_id)]
        for start in range(0, len(told), _NOTICES_AT_ONCE):
            ids = told[start : start + _NOTICES_AT_ONCE]
            changes = [kind.change(each, partial(with_notices, notices[each])) for each in ids]
            changes += [INBOX.change(each, partial(_with_copies, notices[each], at_s)) for each in ids]
            stored = await self._store.change_documents(changes)
            self._holds.notices_added(kind, zip(ids, stored[: len(ids)], strict=True), now_ms())
            for player_id, inbox in zip(ids, stored[len(ids) :], strict=True):
                self._lobby.feature(Inboxes).note_stored(player_id, inbox, now_ms())


def _with_copies(notices: list[Notice], at_s: int, letters: Letters) -> Letters:
    for index, notice in enumerate(notices):
        text = sentence(notice.key, **notice.arguments)
        letters = with_letter(letter(f"{notice.code}-{notice.ruling}-{index}", text, at_s), letters)
    return letters


class EvidenceKeeper:
    """Keeps the replay of each match that a report or the audit names, and the name of a player who was reported for
    it while they were away.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._progress = store, _Progress(store, CASES_STREAM)

    async def step(self) -> float:
        done = await self._progress.read()
        if stored := await self._store.events(CASES_STREAM, done):
            events = await asyncio.to_thread(lambda: [*map(read_case_event, stored)])
            await self._store.keep_replays(matches_in(events))
            for before, event in zip(stored, events, strict=True):
                if isinstance(event, Reported) and event.complaint == "name" and not event.name:
                    await self._note_name(before, event)
            await self._progress.save(done + len(events))
        return POLL_S

    async def _note_name(self, before: JournalEvent, report: Reported) -> None:
        if player := await self._store.player(report.player):
            after = JournalEvent(before.key, codec.pack(replace(report, name=player.name)))
            await self._store.rewrite_events(CASES_STREAM, [(before, after)])

"""Fair play's background jobs: the audit, telling players of holds, and keeping the replays that cases rest on."""

import asyncio
from functools import partial

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.formats import codec
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.documents import put
from deadheat_server.features.fair_play.cases import CASES_STREAM, matches_in
from deadheat_server.features.fair_play.holds import Holds
from deadheat_server.features.fair_play.notices import NOTICES, notices_of, with_notices
from deadheat_server.features.fair_play.stored.auditor import Auditor
from deadheat_server.features.fair_play.stored.listing import case_events
from deadheat_server.runtime.jobs import Job
from deadheat_server.store import Store

POLL_S = 1
_PROGRESS = "fair-play/progress"
"""The owner of the documents that record how far fair play's background jobs have come."""
_NOTICES_AT_ONCE = 50


def jobs(store: Store, lobby: Lobby, services: Services) -> list[Job]:
    auditor = Auditor(store, services.catalog, holding=bool(services.settings.public_url))
    return [
        Job("the audit", auditor.step),
        Job("telling players of holds", Notifier(store, lobby.feature(Holds), services.catalog).step),
        Job("keeping the replays of cases", EvidenceKeeper(store).step),
    ]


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
    """When a player is held for review or cleared, this job stores the notices for them and for their refunded
    opponents.
    """

    def __init__(self, store: Store, holds: Holds, catalog: Catalog) -> None:
        self._store, self._holds, self._catalog = store, holds, catalog
        self._progress = _Progress(store, "rulings")
        self._caught_up = False

    async def step(self) -> float:
        done = await self._progress.read()
        for number, ruling in enumerate(await self._store.rulings(done), done):
            notices = [*(await asyncio.to_thread(notices_of, number, ruling, self._catalog)).items()]
            for start in range(0, len(notices), _NOTICES_AT_ONCE):
                batch = dict(notices[start : start + _NOTICES_AT_ONCE])
                changes = [
                    NOTICES.change(player_id, partial(with_notices, added)) for player_id, added in batch.items()
                ]
                self._holds.notices_added(
                    zip(batch, await self._store.change_documents(changes), strict=True), now_ms()
                )
            await self._progress.save(number + 1)
            # Apply only new refunds to the guests. Those from before the lobby opened are already in the ratings that
            # log-ins read.
            if self._caught_up:
                self._holds.apply_refunds(ruling)
        self._caught_up = True
        return POLL_S


class EvidenceKeeper:
    """Keeps the replay of each match that a report or the audit names from expiring."""

    def __init__(self, store: Store) -> None:
        self._store, self._progress = store, _Progress(store, CASES_STREAM)

    async def step(self) -> float:
        done = await self._progress.read()
        if events := await case_events(self._store, done):
            await self._store.keep_replays(matches_in(events))
            await self._progress.save(done + len(events))
        return POLL_S

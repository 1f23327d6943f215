"""All that runs only while this process's lobby has the players: upgrades, the journal, and the features' jobs."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Mapping

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.runtime.jobs import Job, Jobs
from deadheat_server.runtime.journal_jobs import JournalJobs
from deadheat_server.runtime.upgrades import Upgrade, run_upgrades
from deadheat_server.store import Store, StoreError
from deadheat_server.store.outbox import Outbox
from deadheat_server.tasks import Tasks

log = logging.getLogger(__name__)

_RETRY_S = 1
_GATE_POLL_S = 0.02

MakeJobs = Callable[[Store, Lobby, Services], list[Job]]


class OpenLobby:
    def __init__(
        self,
        lobby: Lobby,
        services: Services,
        store: Store,
        outbox: Outbox,
        upgrades: Mapping[str, Upgrade],
        job_makers: Iterable[MakeJobs],
    ) -> None:
        self.lobby, self.journal = lobby, services.journal
        self.journal_jobs, self.jobs = JournalJobs(services.journal, store, outbox), Jobs()
        self.loaded = asyncio.Event()
        self.tasks = Tasks()
        self.tasks.spawn(
            self._start(store, upgrades, [job for make in job_makers for job in make(store, lobby, services)])
        )

    async def _start(self, store: Store, upgrades: Mapping[str, Upgrade], jobs: list[Job]) -> None:
        await _upgrade(store, upgrades)
        self.tasks.spawn(self.journal_jobs.run())
        while not self.lobby.gate.is_open:  # noqa: ASYNC110
            await asyncio.sleep(_GATE_POLL_S)
        self.loaded.set()
        for job in jobs:
            self.tasks.spawn(self.jobs.run(job))


async def _upgrade(store: Store, upgrades: Mapping[str, Upgrade]) -> None:
    """Run the features' upgrades, retrying while the store is in trouble, which the health check reports."""
    while True:
        try:
            return await run_upgrades(store, upgrades)
        except StoreError as error:
            if error.kind == "damaged":
                log.error("the lobby goes on without checking whether the store needs an upgrade: %s", error)
                return None
        await asyncio.sleep(_RETRY_S)

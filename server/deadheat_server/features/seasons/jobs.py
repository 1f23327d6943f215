"""The job that counts stored results and finished tournaments into their seasons, old ones included."""

import logging

from deadheat_protocol.errors import MalformedError
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.seasons.feature import SeasonFeature
from deadheat_server.features.seasons.stored import COUNTED, count_results, count_tournament
from deadheat_server.features.tournaments.feature import TournamentFeature
from deadheat_server.features.tournaments.log import SUMMARIES, read_summary
from deadheat_server.features.tournaments.view import view_of
from deadheat_server.runtime.jobs import Job
from deadheat_server.store import Store

log = logging.getLogger(__name__)

POLL_S = 4
BETWEEN_BATCHES_S = 0.25


def jobs(store: Store, lobby: Lobby, services: Services) -> list[Job]:
    return [Job("counting the season", _Counter(store, lobby).step)]


class _Counter:
    def __init__(self, store: Store, lobby: Lobby) -> None:
        self._store, self._tournaments = store, lobby.feature(TournamentFeature)
        self._changes = lobby.feature(SeasonFeature).changes
        self._counted: set[str] | None = None

    async def step(self) -> float:
        if self._counted is None:
            self._counted = set(await self._store.document_names(COUNTED))
        more, months = await count_results(self._store)
        self._changes.update(months)
        if code := next(iter(self._tournaments.ended_codes() - self._counted), None):
            await self._count_tournament(code)
            self._counted.add(code)
        return BETWEEN_BATCHES_S if code or more else POLL_S

    async def _count_tournament(self, code: str) -> None:
        runner = self._tournaments.runners.get(code)
        try:
            ended = (
                view_of(runner.record) if runner else read_summary(await self._store.document(SUMMARIES, code) or b"")
            )
        except MalformedError:
            log.warning("tournament %s has no summary, and is left out of its season", code)
        else:
            self._changes[await count_tournament(self._store, ended)] += 1

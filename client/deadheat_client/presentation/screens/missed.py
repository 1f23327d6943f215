"""A match of the player's own that ended while they were away. It is fetched, added to their progress and told."""

from functools import partial

from deadheat_client import routes
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.match.interrupted import InterruptedModel
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.features.daily import AskDaily, Daily
from deadheat_protocol.language import tr
from deadheat_protocol.match.replay import read_replay, rerun
from deadheat_protocol.text.results import outcome
from deadheat_protocol.wire.messages import Ended

_PATIENCE_MS = 30_000
"""How long the server is asked for the match. One that it never finished has no result to find."""


class MissedMatch:
    def __init__(self, lobby: Model, visit: Visit, match_id: str, *, shows_try: bool) -> None:
        """With `shows_try`, a daily try opens on its own result."""
        self._lobby, self._visit, self._match_id, self._shows_try = lobby, visit, match_id, shows_try
        self._replay = Feed.of(lobby, visit.address, lambda: routes.replay(match_id, self._daily_key))
        self._until_ms = lobby.platform.now_ms() + _PATIENCE_MS
        self._report: ResultModel | None = None
        if visit.latest(Daily) is None:
            # The answer holds the key to the replay, if the match was one of today's tries.
            visit.request(AskDaily())

    @property
    def _daily_key(self) -> str | None:
        daily = self._visit.latest(Daily)
        return daily.key if daily else None

    def update(self, now_ms: float) -> None:
        if self._report:
            self._report.update(now_ms)
        elif now_ms < self._until_ms and (data := self._replay.value):
            self._until_ms = now_ms
            self._lobby.work(partial(_ending_of, data), self._tell, self._lobby.app.warn)
        elif now_ms < self._until_ms:
            self._replay.update(now_ms)

    def _tell(self, ended: Ended) -> None:
        lobby, visit, result = self._lobby, self._visit, ended.result
        seat = next(
            (seat for seat, player in enumerate(result.players) if player.id == visit.your_id and not player.ghost),
            None,
        )
        if seat is None or result.match != self._match_id:
            return
        lobby.profile.save_replay(result.match, ended.replay)
        status = visit.now.status
        if (
            result.daily
            and self._shows_try
            and not (visit.now.in_match or status.queued or status.offer or status.room)
        ):
            visit.recall(ended)
            return
        self._report = ResultModel(lobby, ended, seat, visit.address)
        if not any(isinstance(model, InterruptedModel) for model in lobby.app.models):
            lobby.app.toast(tr("Your last match ended while you were away. {outcome}", outcome=outcome(result)))


def _ending_of(data: bytes) -> Ended:
    replay = read_replay(data)
    return Ended(replay.result, rerun(replay, CATALOG).story.forms, data)

"""A match that the lobby has given the player, and the rematches that follow it."""

from functools import partial

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.match.live import LiveMatchModel
from deadheat_client.presentation.models.match.rematch import Prospect, matches_in, prospect_of
from deadheat_client.presentation.models.match.result import ResultModel
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.phrases import PhrasesModel
from deadheat_client.presentation.models.visit import visit_to
from deadheat_client.presentation.platform import Online
from deadheat_protocol.features.social import PHRASES, Say
from deadheat_protocol.wire.api import PlayerPage
from deadheat_protocol.wire.messages import Cancel, FromClient, Queue

_RECORD_POLL_MS = 3000


class VersusModel(LiveMatchModel):
    """Leaving ends the series. It neither leaves the room nor closes the connection, which are the lobby's."""

    def __init__(self, app: App, online: Online, address: Address) -> None:
        super().__init__(app, online, address)
        self._record: Feed[PlayerPage] | None = None
        self._visit = visit_to(app, address)
        self.prospect = Prospect()

    @property
    def line(self) -> str:
        return self.prospect.line

    @property
    def next_action(self) -> Action:
        request = self.prospect.request
        if request is None and self.prospect.opponent_left and self._next_opponent:
            return self._next_opponent
        return Action(self.prospect.label, None if request is None else partial(self._request, request))

    @property
    def more_actions(self) -> list[Action]:
        actions = [self._next_opponent] if self._next_opponent and not self.prospect.opponent_left else []
        if self._visit:
            actions.append(Action(PHRASES["good_game"], partial(self._request, Say("good_game"))))
            actions.append(Action("Say…", self.opener(PhrasesModel, self._visit)))
        return [*actions, *super().more_actions]

    @property
    def next_is_asked(self) -> bool:
        return self.prospect.asked

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self.report is None or self not in self.app.models:
            return
        with self.online.session() as session:
            status, you, since_ms = session.status, session.you, now_ms - session.status_ms
        if self.match and self.match.discounted:
            self.report.discount()
        if self._record:
            self._record.update(now_ms)
        # The server leaves out locked rooms, and the player's history what they played elsewhere.
        records = [self._record.value.against if self._record and self._record.value else None, self.report.record]
        record = max(filter(None, records), key=matches_in, default=None)
        self.prospect = prospect_of(status, you.id if you else None, since_ms, record)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        you = self.profile.player_id
        others = [player.id for player in report.result.players if player.id != you]
        self._record = None
        if len(others) == 1:
            route = partial(routes.player, you, report.result.game, others[0])
            self._record = Feed.of(self, "your record", self.address, route, _RECORD_POLL_MS)

    def quit_warning(self) -> str | None:
        return "You are in a match, and will forfeit it unless you come back soon." if self.at_stake else None

    def give_up(self, reason: str) -> None:
        self.leave()
        super().give_up(reason)

    def forfeit(self) -> None:
        frame = self.frame
        # A duel ends at once, so its result is worth waiting for. A larger match goes on without us.
        duel = frame is not None and len(frame.players) - len(frame.forfeited) == 2
        with self.online.session():
            connected = self.match is not None and self.match.phase == "live"
            if self.match:
                self.match.leave()
        if not (duel and connected):
            self.leave()

    def leave(self) -> None:
        with self.online.session() as session:
            if session.match and session.match.phase == "joining":
                session.match.leave()
            if not session.status.queued:
                session.request(Cancel())
            session.dismiss_match()
        self.close()

    @property
    def _next_opponent(self) -> Action | None:
        """After a duel from the queue or a challenge: back to the queue, for the same games as before."""
        visit, result = self._visit, self.report.result if self.report else None
        if visit is None or result is None or result.tournament or visit.now.status.room:
            return None

        def queue() -> None:
            self.leave()
            visit.request(Queue(visit.last_queued if result.game in visit.last_queued else (result.game,)))

        return Action("Next opponent", queue)

    def _request(self, request: FromClient) -> None:
        with self.online.session() as session:
            session.request(request)

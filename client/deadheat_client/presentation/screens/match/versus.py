"""A match that the lobby has given the player, and the rematches that follow it."""

from functools import partial

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation.platform import Online
from deadheat_client.presentation.screens.dialogs import waiting_page
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.match.live import LiveMatchModel
from deadheat_client.presentation.screens.match.rematch import Prospect, prospect_of
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.phrases import PhrasesModel
from deadheat_client.presentation.screens.visit import visit_to
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Screen
from deadheat_protocol.language import tr
from deadheat_protocol.wire.api import PlayerPage
from deadheat_protocol.wire.messages import Cancel, FromClient, Queue

_RECORD_POLL_MS = 3000


class VersusModel(LiveMatchModel):
    """A match against others on a server. Leaving it ends a series, but neither leaves a room nor disconnects."""

    def __init__(self, app: App, online: Online, address: Address) -> None:
        super().__init__(app, online, address)
        self._record: Feed[PlayerPage] | None = None
        self._visit = visit_to(app, address)
        self.prospect = Prospect()

    @property
    def line(self) -> str:
        return self.prospect.line

    @property
    def calls_player(self) -> str:
        return "" if self.report else tr("Your match is on")

    @property
    def next_action(self) -> Action | None:
        if self.prospect.opponent_left and self._next_opponent:
            return self._next_opponent.in_role("primary")
        return self.prospect.action

    @property
    def more_actions(self) -> list[Action | None]:
        others = (
            [player for player in self.report.result.players if player.id != self.profile.player_id]
            if self.report
            else []
        )
        has_listener = self._visit is not None and any(not player.bot for player in others)
        say = Action("say", tr("Say…"), self.opener(PhrasesModel, self._visit)) if has_listener else None
        return [None if self.prospect.opponent_left else self._next_opponent, say]

    def layout(self, now_ms: float) -> Screen:
        if self.report or self.frame or not self._visit or self._visit.has_been_free:
            return super().layout(now_ms)
        return waiting_page(tr("Joining the match"), self.leave)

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
        # The record is the server's, and not from this client's own history, so that both players read the same.
        record = self._record.value.against if self._record and self._record.value else None
        self.prospect = prospect_of(status, you.id if you else None, since_ms, record, self._request)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        you = self.profile.player_id
        others = [player.id for player in report.result.players if player.id != you]
        self._record = None
        if len(others) == 1:
            route = partial(routes.player, you, report.result.game, others[0])
            self._record = Feed.of(self, self.address, route, _RECORD_POLL_MS)

    def quit_warning(self) -> str | None:
        return tr("You are in a match, and will forfeit it unless you come back soon.") if self.at_stake else None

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
        """The button that goes back to the queue for the same games, after a duel from the queue or a challenge."""
        visit, result = self._visit, self.report.result if self.report else None
        if visit is None or result is None or result.tournament or visit.now.status.room:
            return None

        def queue() -> None:
            self.leave()
            visit.request(Queue(visit.last_queued if result.game in visit.last_queued else (result.game,)))

        return Action("next_opponent", tr("Next opponent"), queue)

    def _request(self, request: FromClient) -> None:
        with self.online.session() as session:
            session.request(request)

"""One try at a daily challenge, and its result."""

from functools import partial

from deadheat_client import links
from deadheat_client.presentation import wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.models.daily.tries import Tries
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.match.game_over import GameOver, figures_of
from deadheat_client.presentation.models.match.live import LiveMatchModel
from deadheat_client.presentation.models.match.share import share_action
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.sharing import SharedLink
from deadheat_client.presentation.stage import Stage
from deadheat_client.progress.pace import Pace
from deadheat_client.routes import json_route
from deadheat_protocol.features.daily import BoardLine, TryPace


class TryModel(LiveMatchModel):
    waiting_for = "Starting your try"

    def __init__(self, app: App, tries: Tries, game: str) -> None:
        visit, standing = tries.visit, tries.standing(game)
        super().__init__(app, visit.online, visit.address)
        self._tries, self._game = tries, game
        self._best_before = standing.best if standing else None
        self._link = SharedLink(self, visit.address, partial(links.daily, game=self._game))
        series = self.platform.history.notes(self._game, "daily").best_series
        self.pace = Pace("your best", series) if series else None
        if standing and standing.chase:
            route = json_route(TryPace, "daily", "pace", standing.chase.match)
            self.fetch(visit.address, route, partial(self._chase, standing.chase), lambda _: None)

    @property
    def game_over(self) -> GameOver | None:
        if self.report is None:
            return None
        result, recording = self.report.result, self.report.recording.value
        score, state = result.players[0].score, recording.run.timeline.sealed.state if recording else None
        is_best = result.end != "aborted" and score > (self._best_before or 0)
        title = "TRY GIVEN BACK" if result.end == "aborted" else "YOUR BEST TODAY" if is_best else "TRY OVER"
        figures = figures_of(self._game, self.report.forms[0], state)
        return GameOver(title, is_best, score, self._comparison, figures, self.report.review)

    @property
    def see_board(self) -> Action:
        return Action("See the board", self.leave)

    @property
    def try_again(self) -> Action:
        standing = self._tries.standing(self._game)
        if standing is None or not standing.tries_left:
            return Action("No tries left", None)
        return Action(f"Try again ({standing.tries_left} left)", self._try_again)

    @property
    def share(self) -> Action:
        assert self.report is not None
        result, standing = self.report.result, self._tries.standing(self._game)
        if result.end == "aborted" or result.daily is None:
            return Action("Share", None)
        score = result.players[0].score
        said = wording.counted(score, "point")
        if self._is_todays and standing and standing.rank and standing.best == score:
            said += f", {wording.rank_among(standing.rank, standing.total)}"
        heading = f"{wording.title(self._game)}, daily challenge of {result.daily}"
        return share_action(self, heading, said, self.report.review, self._link)

    def update(self, now_ms: float) -> None:
        self._link.update(now_ms)
        super().update(now_ms)

    def paint_header(self, stage: Stage, box: Rect, frame: Frame) -> None:
        hud.draw_solo_header(stage, box, frame, self.pace, ("Best today", self._best_before))

    def back(self) -> None:
        if self.at_stake:
            detail = "It counts as used, with the score that you have so far. It goes on while you decide."
            self.app.push(Confirm(self.app, "End this try?", detail, "End it", self.forfeit, "Keep playing"))
        else:
            super().back()

    def quit_warning(self) -> str | None:
        return "You are in a try, which will count as used." if self.at_stake else None

    def give_up(self, reason: str) -> None:
        self.leave()
        super().give_up(reason)

    def forfeit(self) -> None:
        with self.online.session():
            connected = self.match is not None and self.match.phase == "live"
            if self.match:
                self.match.leave()
        if not connected:
            self.leave()

    def leave(self) -> None:
        with self.online.session() as session:
            session.dismiss_match()
        self.close()

    @property
    def _is_todays(self) -> bool:
        return bool(self.report and self._tries.daily and self._tries.daily.date == self.report.result.daily)

    @property
    def _comparison(self) -> str:
        if self.report and self.report.result.end == "aborted":
            return "The server stopped it, so it does not count"
        return self._tries.best(self._game) if self._is_todays else "It counts for the day on which it began"

    def _try_again(self) -> None:
        self.leave()
        self._tries.start(self._game)

    def _chase(self, line: BoardLine, pace: TryPace) -> None:
        own = line.id == self.profile.player_id
        self.pace = Pace("your best" if own else f"{wording.ordinal(line.rank)} place", pace.series)

"""One try at a daily challenge, and its result."""

from functools import partial

from deadheat_client import links
from deadheat_client.presentation import icons
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.screens.daily.tries import Tries
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.match.game_over import GameOver, figures_of
from deadheat_client.presentation.screens.match.live import LiveMatchModel
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.match.share import share_action
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Screen
from deadheat_client.progress.pace import Pace
from deadheat_client.progress.played import variant_name
from deadheat_client.routes import json_route
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.features.daily import BoardLine, TryPace
from deadheat_protocol.language import tr, tr_later, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title


class TryModel(LiveMatchModel):
    waiting_for = tr_later("Starting your try")

    def __init__(self, app: App, tries: Tries, game: str) -> None:
        visit, standing = tries.visit, tries.standing(game)
        super().__init__(app, visit.online, visit.address)
        self._tries, self._game = tries, game
        self._best_before = standing.best if standing else None
        self._link = SharedLink(self, visit.address, partial(links.daily, game=self._game))
        variant = variant_name(game, large_dot=traits_of(game).large_dot_from is not None)
        series = self.platform.history.notes(variant, "daily").best_series
        self.pace = Pace(tr("your best"), series) if series else None
        if standing and standing.chase:
            route = json_route(TryPace, "daily", "pace", standing.chase.match)
            self.fetch(visit.address, route, partial(self._chase, standing.chase), lambda _: None)

    @property
    def game_over(self) -> GameOver | None:
        if self.report is None:
            return None
        result, recording = self.report.result, self.report.recording.value
        score, state = result.players[0].score, recording.run.timeline.sealed.state if recording else None
        # After a reload the best from before the try is not known, so the day's standing has the last word.
        standing = self._tries.standing(self._game)
        is_unbeaten = standing is not None and (not self._is_todays or score >= (standing.best or 0))
        is_best = result.end != "aborted" and is_unbeaten and score > (self._best_before or 0)
        title = (
            tr("Try given back") if result.end == "aborted" else tr("Your best today") if is_best else tr("Try over")
        )
        shown = figures_of(self._game, self.report.forms[0], state)
        return GameOver(title, is_best, score, self._comparison, shown, self.report.review)

    def result_page(self, report: ResultModel) -> Screen:
        over, standing = self.game_over, self._tries.standing(self._game)
        assert over is not None
        board, again = Action("see_board", tr("See the board"), self.leave, "primary", icon=icons.BARS), None
        if standing and standing.tries_left:
            label = trn("Try again ({count} left)", "Try again ({count} left)", standing.tries_left)
            again = Action("try_again", label, self._try_again)
        return over.page(self, (board, again), (report.replay, self._share_action(report)))

    def caption(self, frame: Frame) -> str:
        return figures.joined(tr("Daily challenge"), frame.title)

    def _share_action(self, report: ResultModel) -> Action | None:
        result, standing = report.result, self._tries.standing(self._game)
        if result.end == "aborted" or result.daily is None:
            return None
        score = result.players[0].score
        said = figures.points(score)
        if self._is_todays and standing and standing.rank and standing.best == score:
            said += f", {figures.rank_among(standing.rank, standing.total)}"
        day = figures.iso_day_name(result.daily, with_year=True)
        heading = tr("{game}, daily challenge of {date}", game=game_title(self._game), date=day)
        return share_action(self, heading, said, report.review, self._link)

    def update(self, now_ms: float) -> None:
        self._link.update(now_ms)
        if self._best_before is None and self.in_play and (standing := self._tries.standing(self._game)):
            self._best_before = standing.best
        super().update(now_ms)

    def paint_header(self, stage: Stage, box: Rect, frame: Frame) -> None:
        hud.draw_solo_header(stage, box, frame, self.pace, (tr("Best today"), self._best_before))

    def back(self) -> None:
        if self.at_stake:
            detail = tr("It counts as used, with the score that you have so far. It goes on while you decide.")
            self.app.push(
                Confirm(self.app, tr("End this try?"), detail, tr("End it"), self.forfeit, tr("Keep playing"))
            )
        else:
            super().back()

    def quit_warning(self) -> str | None:
        return tr("You are in a try, which will count as used.") if self.at_stake else None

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
            return tr("The server stopped it, so it does not count")
        return self._tries.best(self._game) if self._is_todays else tr("It counts for the day on which it began")

    def _try_again(self) -> None:
        self.leave()
        self._tries.start(self._game)

    def _chase(self, line: BoardLine, pace: TryPace) -> None:
        own = line.id == self.profile.player_id
        self.pace = Pace(tr("your best") if own else tr("{place} place", place=figures.ordinal(line.rank)), pace.series)

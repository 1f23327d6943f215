"""A match that ends in a result, whether it is played against a bot, played on a server, or watched."""

from deadheat_client.address import Address
from deadheat_client.presentation import icons
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.screens.dialogs import Confirm, waiting_page
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.report_player import report_action
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Row, Text, muted
from deadheat_protocol import SETTLE_MS
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.wire.messages import Ended

LINGER_MS = 700
"""How long a finished match stays on screen before its result, so that the last verdicts play out."""


class EndingMatchModel(MatchModel):
    """Shows the match, and then its `report`. While it has neither, it says what it is `waiting_for`."""

    waiting_for = tr_later("Waiting for everyone to take their seat")

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.report: ResultModel | None = None
        self._report_at: float | None = None

    @property
    def line(self) -> str:
        """What follows from the result, such as the score of a series. It stays in view above the buttons."""
        return ""

    @property
    def next_action(self) -> Action | None:
        """The primary action of the result, such as a rematch."""
        return None

    @property
    def more_actions(self) -> list[Action | None]:
        """The small buttons that a subclass adds to the result's."""
        return []

    def layout(self, now_ms: float) -> Screen:
        if self.report:
            return self.result_page(self.report)
        return self.playfield(self.frame) if self.frame else waiting_page(tr(self.waiting_for), self.leave)

    def result_page(self, report: ResultModel) -> Screen:
        (headline, colour), following, photo_finish = report.headline, self.next_action, report.photo_finish
        accuse = report_action(self, report.address, report.result.players, report.result.match)
        return Page(
            headline,
            None,
            muted(report.subtitle),
            report.table(),
            Row(following and photo_finish, report.replay, self.more_actions, report.share, accuse, small=True),
            report.charts(),
            status=bool(self.line) and Text(self.line, live=True),
            actions=(
                following or (photo_finish and photo_finish.in_role("primary")),
                Action("leave", tr("Leave"), self.leave, "back", icon=icons.LEFT),
            ),
            colour=colour,
        )

    @property
    def at_stake(self) -> bool:
        """Whether leaving now would forfeit."""
        frame = self.frame
        return frame is not None and frame.seat is not None and frame.seat not in frame.forfeited and not frame.over

    def start(self, source: Source | None) -> None:
        self.app.pop_to(self)
        self.report, self._report_at = None, None
        self.show(source)

    def end(self, ended: Ended, seat: int | None, address: Address | None, now_ms: float) -> None:
        """Move on to the result after a pause.

        Call this at each update from the match's end until there is a report.
        """
        if self._report_at is None:
            self._report_at = now_ms + (LINGER_MS + SETTLE_MS * (seat is None) if self.frame else 0)
            self.profile.save_replay(ended.result.match, ended.replay)
        if now_ms >= self._report_at:
            self.app.pop_to(self)
            self.report = ResultModel(self, ended, seat, address)
            self.show(None)
            self.sound.play(self.report.sound)
            self.reported(self.report, now_ms)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        """The result has just come on screen."""

    def update(self, now_ms: float) -> None:
        if self.report:
            self.report.update(now_ms)
        super().update(now_ms)

    def back(self) -> None:
        if self.at_stake:
            detail = tr("Leaving counts as a loss. The match goes on while you decide.")
            self.app.push(
                Confirm(self.app, tr("Forfeit the match?"), detail, tr("Forfeit"), self.forfeit, tr("Keep playing"))
            )
        elif not self._result_is_coming:
            self.leave()

    def forfeit(self) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        self.close()

    @property
    def _result_is_coming(self) -> bool:
        """In the second after the last move, Escape would only throw the player's result and replay away."""
        frame = self.frame
        if frame is None or frame.seat is None:
            return False
        return frame.over and not (frame.connection and frame.connection.reconnecting)

"""A match that ends in a result, whether it is played against a bot, played on a server, or watched."""

from deadheat_client.address import Address
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.match.result import ResultModel
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.report_player import report_action
from deadheat_protocol import SETTLE_MS
from deadheat_protocol.wire.messages import Ended

# The last verdicts play out, and a last frantic click does not land on a button.
LINGER_MS = 700


class EndingMatchModel(MatchModel):
    """It shows the frame, then the `report` in its place. While it has neither, it is `waiting_for` something."""

    waiting_for = "Waiting for everyone to take their seat"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.report: ResultModel | None = None
        self._report_at: float | None = None

    @property
    def line(self) -> str:
        """What the result means beyond itself."""
        return ""

    @property
    def next_action(self) -> Action | None:
        """What Enter does on the result, if that is not the photo finish."""
        return None

    @property
    def more_actions(self) -> list[Action]:
        """The row of small buttons under the result's main ones. A subclass adds its own to these."""
        if (report := self.report) is None:
            return []
        accuse = report_action(self, report.address, report.result.players, report.result.match)
        return [action for action in (report.share, report.link.copy if report.link else None, accuse) if action]

    @property
    def next_is_asked(self) -> bool:
        return False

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
        """Call it at each update from the end of the match until there is a report."""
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
            detail = "Leaving counts as a loss. The match goes on while you decide."
            self.app.push(Confirm(self.app, "Forfeit the match?", detail, "Forfeit", self.forfeit, "Keep playing"))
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

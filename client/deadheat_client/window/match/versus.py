"""A match that the lobby has given the player, and the rematches that follow it."""

from collections.abc import Callable
from functools import partial

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.net.thread import NetworkThread
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Confirm, draw_wait
from deadheat_client.window.feed import Feed
from deadheat_client.window.match.live import LiveMatchScreen
from deadheat_client.window.match.rematch import Prospect, prospect_of
from deadheat_client.window.match.report import Report
from deadheat_client.window.toolkit.ui import Ui
from deadheat_protocol import messages
from deadheat_protocol.api import PlayerPage

_RECORD_POLL_MS = 3000


class VersusScreen(LiveMatchScreen):
    """Leaving ends the series. It neither leaves the room nor closes the connection, which are the lobby's."""

    def __init__(
        self, app: App, online: NetworkThread, address: Address, on_leave: Callable[[], object] | None = None
    ) -> None:
        super().__init__(app, online, address)
        self._on_leave = on_leave
        self._record: Feed[PlayerPage] | None = None
        self.prospect = Prospect()

    @property
    def _at_stake(self) -> bool:
        """Whether leaving now would forfeit."""
        frame = self.frame
        return frame is not None and frame.seat is not None and frame.seat not in frame.forfeited and not frame.over

    @property
    def _result_is_coming(self) -> bool:
        """In the second after the last move, Escape would only throw the result and the replay away."""
        frame = self.frame
        return frame is not None and frame.over and not (frame.connection and frame.connection.reconnecting)

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self.report is None or self not in self.app.screens:
            return
        with self.online.session() as session:
            status, you, since_ms = session.status, session.you, now_ms - session.status_ms
        if self._record:
            self._record.update(now_ms)
        record = self._record.value.against if self._record and self._record.value else None
        self.prospect = prospect_of(status, you.id if you else None, since_ms, record)

    def reported(self, report: Report, now_ms: float) -> None:
        with self.online.session() as session:
            you = session.you
        others = [player.id for player in report.result.players if you and player.id != you.id]
        self._record = None
        if you and len(others) == 1:
            fetch = partial(Api(self.address).player, you.id, report.result.game, others[0])
            self._record = Feed(self, fetch, _RECORD_POLL_MS)

    def back(self) -> None:
        if self._at_stake:
            detail = "Leaving counts as a loss. The match goes on while you decide."
            self.app.push(Confirm(self.app, "Forfeit the match?", detail, "Forfeit", self._forfeit, "Keep playing"))
        elif not self._result_is_coming:
            self._leave()

    def quit_warning(self) -> str | None:
        return "You are in a match, and will forfeit it unless you come back soon." if self._at_stake else None

    def give_up(self, reason: str) -> None:
        self._leave()
        super().give_up(reason)

    def draw_waiting(self, ui: Ui, now_ms: float) -> None:
        if self.report:
            self.report.draw(ui, self.prospect.line)
            self.report.draw_buttons(ui, self._leave, partial(self._draw_rematch, ui))
        else:
            draw_wait(ui, "Waiting for everyone to take their seat", self._leave, now_ms)

    def _draw_rematch(self, ui: Ui, box: Rect) -> None:
        request = self.prospect.request
        press = None if request is None else partial(self._request, request)
        icon = icons.TICK if self.prospect.asked else icons.RIGHT if press else None
        ui.button(box, self.prospect.label, press, colour=theme.GREEN, icon=icon, primary=True, key="rematch")

    def _request(self, request: messages.FromClient) -> None:
        with self.online.session() as session:
            session.request(request)

    def _forfeit(self) -> None:
        frame = self.frame
        # A duel ends at once, so its result is worth waiting for. A larger match goes on without us.
        duel = frame is not None and len(frame.players) - len(frame.forfeited) == 2
        with self.online.session():
            connected = self.match is not None and self.match.phase == "live"
            if self.match:
                self.match.leave()
        if not (duel and connected):
            self._leave()

    def _leave(self) -> None:
        with self.online.session() as session:
            if session.match and session.match.phase == "joining":
                session.match.leave()
            if not session.status.queued:
                session.request(messages.Cancel())
            session.dismiss_match()
        self.close()
        if self._on_leave:
            self._on_leave()

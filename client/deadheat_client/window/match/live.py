"""A match on a server, from joining it to its result: what playing and watching have in common."""

from deadheat_client.address import Address
from deadheat_client.net.thread import NetworkThread
from deadheat_client.session import MatchSession
from deadheat_client.window.app import App
from deadheat_client.window.match.report import Report
from deadheat_client.window.match.screen import MatchScreen
from deadheat_client.window.match.sources import LiveSource
from deadheat_protocol import SETTLE_MS

# The last verdicts play out, and a last frantic click does not land on a button.
LINGER_MS = 700


class LiveMatchScreen(MatchScreen):
    """Follows whichever match the session has. Once that has ended there is a `report`, and no frame."""

    def __init__(self, app: App, online: NetworkThread, address: Address) -> None:
        super().__init__(app)
        self.online, self.address = online, address
        self.match: MatchSession | None = None
        self.report: Report | None = None
        self._report_at: float | None = None

    def update(self, now_ms: float) -> None:
        with self.online.session() as session:
            latest, notices = session.match, list(session.notices)
            session.notices.clear()
        for notice in notices:
            self.app.warn(notice.text)
        if self.match and not self.report:
            self._watch_for_the_end(self.match, now_ms)
        if latest is not None and latest is not self.match:
            self.follow(latest)
        if self.match and self.match.phase == "lost":
            self.give_up(self.match.failure or "the server no longer has it")
            return
        if self.report:
            self.report.update(now_ms)
        super().update(now_ms)

    def follow(self, match: MatchSession | None) -> None:
        self.app.pop_to(self)
        self.match, self.report, self._report_at = match, None, None
        self.show(LiveSource(self.online, match) if match else None)

    def reported(self, report: Report, now_ms: float) -> None:
        """The result has just come on screen."""

    def _watch_for_the_end(self, match: MatchSession, now_ms: float) -> None:
        ended, seat = match.ended, match.begin.seat if match.begin else None
        if ended is None:
            return
        if self._report_at is None:
            self._report_at = now_ms + (LINGER_MS + SETTLE_MS * (seat is None) if self.frame else 0)
            self.app.profile.save_replay(match.id, ended.replay)
        if now_ms >= self._report_at:
            self.app.pop_to(self)
            self.report = Report(self, ended, seat, self.address)
            self.show(None)
            self.app.sound.play(self.report.sound)
            self.reported(self.report, now_ms)

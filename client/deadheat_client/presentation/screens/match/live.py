"""A match on a server, from joining it to its result: what playing and watching have in common."""

from deadheat_client.address import Address
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.match.sources import LiveSource
from deadheat_client.presentation.platform import Online
from deadheat_client.presentation.screens.match.ending import EndingMatchModel
from deadheat_client.presentation.screens.match.interrupted import InterruptedModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.session import MatchSession
from deadheat_protocol.language import tr
from deadheat_protocol.text.billing import room_billing
from deadheat_protocol.wire.messages import Ended


class LiveMatchModel(EndingMatchModel):
    """Shows whichever match the session has, and follows it from one to the next."""

    def __init__(self, app: App, online: Online, address: Address) -> None:
        super().__init__(app)
        self.online, self.address = online, address
        self.match: MatchSession | None = None

    def update(self, now_ms: float) -> None:
        with self.online.session() as session:
            latest, notices = session.match, list(session.notices)
            session.notices.clear()
        for notice in notices:
            self.app.warn(notice.text)
        if self.match and self.match.ended and not self.report:
            self.end(self.match.ended, self._seat_in(self.match.ended), self.address, now_ms)
        if latest is not None and latest is not self.match:
            self.follow(latest)
        if self.match and self.match.phase == "lost":
            self.give_up(self.match.failure or tr("The server no longer has it."))
        else:
            super().update(now_ms)

    def caption(self, frame: Frame) -> str:
        """A room's watcher is told how its series stands."""
        with self.online.session() as session:
            room = session.status.room if frame.seat is None else None
        return (str(room_billing(room)) if room else "") or super().caption(frame)

    def _seat_in(self, ended: Ended) -> int | None:
        """The player's seat. One who comes back after the end is told only the result, and is looked for in that."""
        if self.match and self.match.begin:
            return self.match.begin.seat
        ids = [None if player.ghost else player.id for player in ended.result.players]
        you = self.profile.player_id
        return ids.index(you) if self.match and self.match.is_own and you in ids else None

    def give_up(self, reason: str) -> None:
        match_id = self.match.id if self.match else None
        self.leave()
        self.app.push(InterruptedModel(self.app, self.address, match_id, reason))

    def follow(self, match: MatchSession | None) -> None:
        self.match = match
        self.start(LiveSource(self.online, match) if match else None)

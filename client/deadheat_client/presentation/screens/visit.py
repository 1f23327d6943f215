"""A player's connection to one server, as the models see it."""

from typing import TypeVar

from msgspec import Struct

from deadheat_client.address import Address
from deadheat_client.presentation.platform import Platform
from deadheat_client.presentation.screens.model import App, Model
from deadheat_protocol.features.inputs import PlaysWith
from deadheat_protocol.match.results import Input, Player
from deadheat_protocol.wire.messages import Crowd, Ended, FromClient, FromServer, Queue, Seat, Status

M = TypeVar("M", bound=FromServer)


class Situation(Struct, frozen=True):
    """A copy of the session's state, so that nothing is drawn while the network thread is locked out."""

    phase: str
    failure: str | None
    you: Player | None
    server_name: str
    games: tuple[str, ...]
    status: Status
    status_ms: float
    crowd: Crowd
    in_match: bool
    news_count: int


class Visit:
    def __init__(self, platform: Platform, address: Address, name: str) -> None:
        self.address, self._platform = address, platform
        self.online = platform.connect(address, name)
        with self.online.session() as session:
            session.in_page = platform.web is not None
        self.last_queued: tuple[str, ...] = ()
        self.has_been_free = False
        """Whether the player has been logged in with no seat. Until then, a seat is one that they have come back to."""
        self._input: Input | None = None
        self.now = self._situation()

    @property
    def your_id(self) -> str | None:
        return self.now.you.id if self.now.you else None

    def look(self) -> bool:
        """Bring `now` up to date. True if it changed."""
        before, self.now = self.now, self._situation()
        self.has_been_free |= self.now.phase == "online" and not self.now.status.seat
        return self.now != before

    def rename(self, name: str) -> None:
        with self.online.session() as session:
            session.rename(name)

    def request(self, message: FromClient) -> None:
        if isinstance(message, Queue):
            self.last_queued = message.games
        with self.online.session() as session:
            session.request(message)

    def keep_requesting(self, message: FromClient) -> None:
        with self.online.session() as session:
            session.keep_requesting(message)

    def play_with(self, latest: Input) -> None:
        """Tell the server the player's input, if it has changed."""
        if latest != self._input:
            self._input = latest
            self.keep_requesting(PlaysWith(latest))

    def stop_requesting(self, kind: type[FromClient]) -> None:
        with self.online.session() as session:
            session.stop_requesting(kind)

    def latest(self, kind: type[M]) -> M | None:
        with self.online.session() as session:
            return session.news.latest(kind)

    def heard_ms(self, kind: type[FromServer]) -> float:
        with self.online.session() as session:
            return session.news.heard_ms(kind)

    def take(self, kind: type[M]) -> list[M]:
        with self.online.session() as session:
            return session.news.take(kind)

    def forget(self, kind: type[FromServer]) -> None:
        with self.online.session() as session:
            session.news.forget(kind)

    def claim(self, seat: Seat) -> None:
        with self.online.session() as session:
            session.claim(seat, self._platform.now_ms())

    def recall(self, ended: Ended) -> None:
        with self.online.session() as session:
            session.recall(ended, self._platform.now_ms())

    def watch(self, match: str) -> None:
        with self.online.session() as session:
            session.watch(match, self._platform.now_ms())

    def take_notices(self) -> list[str]:
        with self.online.session() as session:
            notices = [notice.text for notice in session.notices]
            session.notices.clear()
        return notices

    def _situation(self) -> Situation:
        with self.online.session() as session:
            return Situation(
                session.phase,
                session.failure,
                session.you,
                session.server_name,
                session.games,
                session.status,
                session.status_ms,
                session.crowd,
                session.match is not None,
                session.news.count,
            )


class VisitOwner(Model):
    """The model whose closing ends a visit."""

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app)
        self.visit = visit

    def closed(self) -> None:
        self.visit.online.close()


def visit_to(app: App, address: Address) -> Visit | None:
    """The visit to this server that is under way, if any, for a screen that may also be opened without one, such as a
    profile.
    """
    return next((m.visit for m in app.models if isinstance(m, VisitOwner) and m.visit.address == address), None)

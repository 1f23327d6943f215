"""A player's connection to one server, as the screens see it."""

from msgspec import Struct

from deadheat_client.address import Address
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.net.link import Link
from deadheat_client.net.thread import NetworkThread
from deadheat_protocol.messages import Crowd, FromClient, Seat, Status
from deadheat_protocol.results import Player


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


class Visit:
    def __init__(self, address: Address, identity: Identity, link: Link | None = None) -> None:
        self.address = address
        self.online = NetworkThread(address, identity, link)
        self.now = self._situation()

    @property
    def your_id(self) -> str | None:
        return self.now.you.id if self.now.you else None

    def look(self) -> bool:
        """Bring `now` up to date. True if it changed."""
        before, self.now = self.now, self._situation()
        return self.now != before

    def request(self, message: FromClient) -> None:
        with self.online.session() as session:
            session.request(message)

    def claim(self, seat: Seat) -> None:
        with self.online.session() as session:
            session.claim(seat, local_ms())

    def watch(self, match: str) -> None:
        with self.online.session() as session:
            session.watch(match, local_ms())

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
            )

"""A client's stay on one server: logging in, the lobby's status, and the match that it leads to."""

from collections import deque
from typing import Literal, Protocol

from msgspec.structs import replace

from deadheat_client.address import Address
from deadheat_client.session.dialler import DIAL_MS, Command, CommandQueue, Dialler
from deadheat_client.session.match import MatchSession, node_address
from deadheat_client.session.news import News
from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.errors import UnknownMessageError
from deadheat_protocol.features.tournament_changes import TournamentChange, TournamentCopy
from deadheat_protocol.features.tournaments import TournamentNews
from deadheat_protocol.language import tr
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import printable
from deadheat_protocol.timing import LOBBY_PING_MS
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_protocol.wire.messages import FROM_SERVER, Crowd, Error, FromClient, FromServer, Status, decode

RETRY_MS = 1000
CONNECT_MS = 10_000
GIVE_UP_MS = 60_000
MOST_WAITING = 20
LATE_DIAL_MS = 1500
"""A connection that takes longer than this to open is being held back, or is not allowed."""
_PASSING_ERRORS = frozenset(["timeout", "shutdown"])
_CROWDING_ERRORS = frozenset(["rate", "full"])
Phase = Literal["connecting", "online", "reconnecting", "closed"]


class Signer(Protocol):
    """Whoever a session logs in as, such as an `Identity`."""

    def login(self, nonce: bytes, host: str, catalog: Catalog) -> messages.Login: ...


class Session:
    """The state of a stay on one server.

    A driver reports socket events to it, polls it, and carries out its commands.
    """

    def __init__(self, address: Address, identity: Signer | None, now_ms: float, catalog: Catalog = CATALOG) -> None:
        """A session with no identity never logs in, and can only watch."""
        self.address = address
        self.phase: Phase = "connecting" if identity else "online"
        self.failure: str | None = None
        self.failure_code: str | None = None
        """The code of the server's error that ended the session, if one did."""
        self.you: Player | None = None
        self.server_name = ""
        self.games: tuple[str, ...] = ()
        self.status, self.status_ms = Status(), now_ms
        self.crowd = Crowd(0, {})
        self.notices: deque[Error] = deque(maxlen=MOST_WAITING)
        self.news = News()
        self.match: MatchSession | None = None
        self.in_page = False
        """Set for a page in a browser, which never gives up on its server and allows for Safari's ways with sockets."""
        self.missed: str | None = None
        """The id of the player's last match, if they lost touch with it before its result."""
        self._identity, self._catalog = identity, catalog
        self._name: str | None = None
        self._commands = CommandQueue()
        self._lobby = Dialler(self._commands, address, silence_ms=LOBBY_PING_MS * 5 // 2, retry_ms=RETRY_MS)
        self._offline_ms: float | None = None
        self._requests: deque[FromClient] = deque(maxlen=MOST_WAITING)
        self._standing: dict[type[FromClient], FromClient] = {}
        self._joined: str | None = None
        """The last match joined, which is not joined again once it has been dismissed."""
        self._awaits_status = True
        self._departing: list[MatchSession] = []
        self._tournament = TournamentCopy()
        self._match_dialling_ms: float | None = None
        """Since when the match has been without a connection."""

    @property
    def wanted_games(self) -> tuple[str, ...]:
        """The games that the player is queued for, or will be as soon as the lobby can be asked."""
        for request in reversed(self._requests):
            if isinstance(request, messages.Queue | messages.Cancel):
                return request.games if isinstance(request, messages.Queue) else ()
        return self.status.queued or ((self.status.offer.game,) if self.status.offer else ())

    def request(self, message: FromClient) -> None:
        """Ask something of the lobby, as soon as it can be asked."""
        self._requests.append(message)
        self._send_requests()

    def keep_requesting(self, message: FromClient) -> None:
        """Send a request now, and again after each reconnection. It replaces any earlier request of the same type."""
        self._standing[type(message)] = message
        if self.phase == "online":
            self._lobby.send(message)

    def stop_requesting(self, kind: type[FromClient]) -> None:
        self._standing.pop(kind, None)

    def rename(self, name: str) -> None:
        """Log in again under another name. A place in the queue or in a room is kept."""
        self._name = name
        if self.phase != "closed":
            self._lose_lobby()
            self._lobby.move(self.address)

    def claim(self, seat: messages.Seat, now_ms: float) -> None:
        """Take a seat in a match. A seat token that was saved before a restart works without waiting for the log-in."""
        self._join(node_address(seat.node, self.address), seat.match, seat.token, now_ms, seat.node)

    def watch(self, match_id: str, now_ms: float) -> None:
        self._join(self.address, match_id, None, now_ms)

    def recall(self, ended: messages.Ended, now_ms: float) -> None:
        """Take up a match of the player's own that has already ended, to show its result."""
        self.dismiss_match()
        self._joined = ended.result.match
        self.match = MatchSession(self._commands, self._catalog, self.address, self._joined, None, now_ms)
        self.match.ended, self.match.recalled = ended, True

    def dismiss_match(self) -> None:
        """Stop following the match. This does not forfeit, but a forfeit that is on its way still arrives."""
        match, self.match = self.match, None
        if match and match.seat and not (match.ended or match.leaving):
            self.missed = match.id
        if match and match.leaving and not match.over:
            self._departing.append(match)
        elif match:
            match.dialler.hang_up()

    def close(self, failure: str | None = None) -> None:
        if self.phase == "online":
            self._lobby.send(messages.Cancel())
            self._lobby.send(messages.LeaveRoom())
        self.phase, self.failure = "closed", self.failure or failure
        self._lobby.hang_up()
        for match in self._matches():
            match.fail(failure or tr("You have left the server."))

    @property
    def has_commands(self) -> bool:
        return bool(self._commands.waiting)

    def take_commands(self) -> list[Command]:
        commands, self._commands.waiting = self._commands.waiting, []
        return commands

    def poll(self, now_ms: float) -> None:
        """Keep connections up. Call it at least ten times a second."""
        if self.phase == "closed":
            return
        self._departing = [match for match in self._departing if not match.over]
        for match in self._matches():
            match.poll(now_ms)
        if self._identity is None:
            return
        line = self._lobby.line
        if self._lobby_makes_way(now_ms):
            self._lobby.hang_up()
        else:
            self._lobby.poll(now_ms)
        if line is not None and self._lobby.line is None:
            self._lose_lobby()
        if self.in_page or self.phase == "online" or (self.match and not self.match.over):
            self._offline_ms = None
        elif self._offline_ms is None:
            self._offline_ms = now_ms
        elif now_ms - self._offline_ms > (CONNECT_MS if self.phase == "connecting" else GIVE_UP_MS):
            waiting = [notice.text for notice in self.notices if notice.code == "waiting_for_store"]
            self.close(
                waiting[-1]
                if waiting
                else tr("{address} does not answer; check the address and your connection.", address=self.address)
            )

    def opened(self, line: int, now_ms: float) -> None:
        if self._lobby.owns(line):
            self._lobby.opened(line, now_ms)
            self._lobby.send(messages.Hello(PROTOCOL_VERSION))
        elif match := self._match_on(line):
            match.dialler.opened(line, now_ms)
            match.opened()

    def received(self, line: int, data: bytes, now_ms: float) -> None:
        match = self._match_on(line)
        dialler = match.dialler if match else self._lobby
        if dialler.line != line:
            return
        dialler.heard(now_ms)
        try:
            message = decode(data, FROM_SERVER)
            if match:
                match.receive(message, now_ms)
            else:
                self._from_lobby(message, now_ms)
        except UnknownMessageError:
            return  # A newer server may say things that this client has no need of.
        except Exception as error:
            # Values of the right type can still be nonsense to the rules, which may then raise anything.
            self.closed(line, tr("The server sent something that makes no sense ({reason}).", reason=error), final=True)

    def closed(self, line: int, why: str, *, final: bool = False) -> None:
        """A line has closed, or could not be opened. `final` says that dialling again is no use."""
        if match := self._match_on(line):
            if final:
                match.fail(printable(why))
            match.dialler.closed(line)
        elif self._lobby.owns(line):
            if final or (self.phase == "connecting" and not self.in_page):
                return self.close(printable(why))
            if line == self._lobby.line:
                self._lose_lobby()
            self._lobby.closed(line)
        return None

    def _lobby_makes_way(self, now_ms: float) -> bool:
        """Whether to do without the lobby for one attempt at a match, since Safari may allow a site only one socket."""
        if not self.in_page or self.match is None or self.match.over or self.match.dialler.line is not None:
            self._match_dialling_ms = None
            return False
        if self._match_dialling_ms is None:
            self._match_dialling_ms = now_ms
        return 0 < now_ms - self._match_dialling_ms - LATE_DIAL_MS < DIAL_MS

    @property
    def _dials_late(self) -> bool:
        return self.in_page and self._lobby.dial_ms > LATE_DIAL_MS

    def _matches(self) -> list[MatchSession]:
        return [self.match, *self._departing] if self.match else self._departing

    def _match_on(self, line: int) -> MatchSession | None:
        for match in self._matches():
            if match.dialler.owns(line):
                return match
        return None

    def _lose_lobby(self) -> None:
        if self.phase != "online":
            return
        self.phase, self._awaits_status, self._offline_ms = "reconnecting", True, None
        # The lobby forgets a place in the queue when the connection drops, so queue again after reconnecting.
        if games := self.status.queued or (self.status.offer and (self.status.offer.game,)):
            self._requests.appendleft(messages.Queue(games))

    def _from_lobby(self, message: FromServer, now_ms: float) -> None:
        match message:
            case messages.Nonce(nonce) if self._identity:
                login = self._identity.login(nonce, self.address.host, self._catalog)
                if self._name:
                    login = replace(login, name=self._name, keep_name=False)
                self._lobby.send(replace(login, revision=messages.REVISION, dials_late=self._dials_late))
            case messages.Welcome(revision=revision) if revision < messages.REVISION:
                self.close(
                    tr(
                        "{address} runs an older Dead Heat; ask its owner to update it, or use its web page.",
                        address=self.address,
                    )
                )
            case messages.Welcome(you, server, games):
                self.you, self.server_name = you, printable(server)
                self.games = tuple(game for game in games if game in self._catalog)
            case Status() if self.you:
                self._follow(message, now_ms)
            case TournamentChange():
                self.news.add(TournamentNews(self._tournament.apply(message)), now_ms)
            case Crowd():
                self.crowd = message
            case messages.Ping(ping):
                self._lobby.send(messages.Pong(ping))
            case Error():
                self._heed(Error(message.code, printable(message.words), message.closing))
            case _:
                self.news.add(message, now_ms)

    def _heed(self, error: Error) -> None:
        passing = error.code in _PASSING_ERRORS or (error.code in _CROWDING_ERRORS and self.phase == "reconnecting")
        if error.closing and not passing:
            self.failure_code = error.code
            self.close(error.text)
        elif error.code == "match_lost":
            self._hear_match_lost(error)
        elif error.code != "timeout":
            self.notices.append(error)

    def _hear_match_lost(self, error: Error) -> None:
        match = self.match
        if match is None or match.ended:
            self.notices.append(
                Error("not_recorded", tr("Your last match was not recorded in time, and does not count."))
            )
            if match:
                match.discounted = True
        elif match.phase != "live":
            # A live match plays on: the lobby may only have lost sight of its node.
            match.fail(error.text)

    def _follow(self, status: Status, now_ms: float) -> None:
        games = [part.game for part in (status.offer, status.room, status.series) if part]
        if self._awaits_status and self.status.room and not status.room:
            self.notices.append(Error("room_lost", tr("You are no longer in the room: the connection was lost.")))
        if any(game not in self._catalog for game in games):
            status = Status(seat=status.seat)
            self.notices.append(Error("unknown_game", tr("That is a game that this client lacks; update Dead Heat.")))
            self._lobby.send(messages.LeaveRoom())
        if self._awaits_status:
            for message in self._standing.values():
                self._lobby.send(message)
        self.phase, self._awaits_status = "online", False
        self.status, self.status_ms = status, now_ms
        seat, room = status.seat, status.room
        if seat and seat.match != self._joined:
            self.claim(seat, now_ms)
        elif not seat and room and room.match and room.match != self._joined and not (self.you and self.you.bot):
            self.watch(room.match, now_ms)
        self._send_requests()

    def _join(
        self, address: Address, match_id: str, token: bytes | None, now_ms: float, node: str | None = None
    ) -> None:
        self.dismiss_match()
        self._joined = match_id
        self.match = MatchSession(self._commands, self._catalog, address, match_id, token, now_ms, node)
        self.match.poll(now_ms)

    def _send_requests(self) -> None:
        # A node tells the result before the lobby hears of it, and until then the lobby counts the player as busy.
        between = self.status.seat is not None and (self.match is None or self.match.over)
        while self._requests and self.phase == "online" and not between:
            self._lobby.send(self._requests.popleft())

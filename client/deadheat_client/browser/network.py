"""Carries out sessions' commands, and requests for routes, on the page's WebSockets and `fetch`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar

from deadheat_client.address import Address
from deadheat_client.browser.page_api import Network
from deadheat_client.presentation.platform import Task
from deadheat_client.routes import TIMEOUT_S, Route, UnreachableError
from deadheat_client.session import Dial, Session, Transmit
from deadheat_protocol.formats import codec
from deadheat_protocol.language import tr

T = TypeVar("T")


class Connections:
    """All of a page's sessions. Each numbers its own connections, so the page knows them by numbers from here."""

    def __init__(self, network: Network, server: Address, now_ms: Callable[[], float]) -> None:
        self.sessions: list[Session] = []
        self._network, self._server, self._now_ms = network, server, now_ms
        self._numbers = count(1)
        self._dials: dict[int, tuple[Session, Dial]] = {}

    def poll(self, now_ms: float) -> None:
        for session in self.sessions:
            session.poll(now_ms)
            self.flush(session)
        self.sessions = [session for session in self.sessions if session.phase != "closed"]

    def flush(self, session: Session) -> None:
        for command in session.take_commands():
            if isinstance(command, Dial):
                self._dials[number := next(self._numbers)] = session, command
                self._network.dial(number, self._url(command.address))
                continue
            for number, (owner, dial) in list(self._dials.items()):
                if owner is not session or dial.line != command.line:
                    continue
                if isinstance(command, Transmit):
                    self._network.send(number, codec.pack(command.message))
                else:
                    del self._dials[number]
                    self._network.hangUp(number)

    def opened(self, number: int) -> None:
        session, dial = self._dials[number]
        session.opened(dial.line, self._now_ms())
        self.flush(session)

    def received(self, number: int, data: bytes) -> None:
        session, dial = self._dials[number]
        session.received(dial.line, data, self._now_ms())
        self.flush(session)

    def closed(self, number: int) -> None:
        if number in self._dials:
            session, dial = self._dials.pop(number)
            # A browser does not tell a page why a socket closed.
            session.closed(dial.line, _no_answer(dial.address))
            self.flush(session)

    def _url(self, address: Address) -> str:
        # A proxy redirects /heat to /heat/, and a WebSocket follows no redirect.
        return f"{address.ws_url}/" if address == self._server else address.ws_url


class PageOnline:
    """A session as the models hold it. A page has one thread, so there is nothing to lock."""

    def __init__(self, connections: Connections, session: Session) -> None:
        self._connections, self._session = connections, session
        connections.sessions.append(session)

    @contextmanager
    def session(self) -> Iterator[Session]:
        yield self._session
        self._connections.flush(self._session)

    def close(self) -> None:
        with self.session() as session:
            session.close()


class Requests:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._numbers = count(1)
        self._waiting: dict[int, tuple[Address, Route[Any], Task[Any]]] = {}

    def start(self, address: Address, route: Route[T], task: Task[T]) -> None:
        self._waiting[number := next(self._numbers)] = address, route, task
        self._network.fetch(number, address.http_url + route.target, 1000 * TIMEOUT_S, route.form)

    def finish(self, number: int, status: int, body: bytes, content_type: str) -> None:
        address, route, task = self._waiting.pop(number)

        def read() -> object:
            if not status:
                raise UnreachableError(_no_answer(address))
            return route.read(address, status, body, content_type)

        task.run(read)


def _no_answer(address: Address) -> str:
    return tr("{host} does not answer; check your connection, and that the server is running.", host=address.host)

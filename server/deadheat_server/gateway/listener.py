"""The listening socket, and the connections behind each peer."""

import asyncio
import errno
import socket
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from inspect import signature
from itertools import count, islice

from deadheat_protocol.errors import DeadHeatError
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import Close, ConnectionId, Effect, Fault, Keep, Send, SignIn
from deadheat_server.core.router import Router
from deadheat_server.gateway.admission import Admission
from deadheat_server.gateway.connection import UNSENT_BYTES, Connection
from deadheat_server.gateway.framing import frame
from deadheat_server.gateway.http import BadRequestError
from deadheat_server.gateway.inbox import Inbox
from deadheat_server.runtime.clock import now_ms
from deadheat_server.web.answers import Page

RESERVED_FILES = 128
"""Kept from connections for the outbox, the store, and telling newcomers that the server is full."""
BACKLOG = 1024
WRITES_A_TURN = 100
"""A larger crowd is written to over several turns of the loop, so that it cannot hold up players or the tick."""
_TAKEN = errno.EADDRINUSE, 10048, 10013
"""The last two are Windows' own: in use, and held exclusively or reserved."""


class PortTakenError(DeadHeatError):
    pass


class Gateway:
    """Carries out the router's sends and closes, and hands its other effects to `other_effect`."""

    def __init__(
        self,
        settings: Settings,
        router: Router,
        respond: Callable[..., Awaitable[Page]],
        other_effect: Callable[[SignIn | Keep | Fault], None],
    ) -> None:
        self.router, self.respond = router, respond
        if len(signature(respond).parameters) > 1:
            self.respond = lambda request: respond(request.target, request.header("host"), request.address)
        self.public_url = settings.public_url
        self.admission = Admission(settings)
        self.connections: set[Connection] = set()
        self.answering: dict[Connection, asyncio.Task[None]] = {}
        self.inbox = Inbox(self._flush)
        self._other_effect = other_effect
        self._by_id: dict[ConnectionId, Connection] = {}
        self._staged: list[Connection] = []
        self._behind: dict[Connection, None] = {}
        self._numbers = count(1)
        self._turns: deque[Connection] = deque()
        self._listener: asyncio.Server | None = None
        files = _open_file_limit()
        reserved = min(RESERVED_FILES, files // 2)
        self._most = min(settings.max_connections, files - reserved)
        self._most_refusing = reserved // 4

    async def listen(self, host: str, port: int) -> int:
        """Start listening, and return the port."""
        listener = _bind(host, port)
        loop = asyncio.get_running_loop()
        self._listener = await loop.create_server(lambda: Connection(self), sock=listener, backlog=BACKLOG)
        return int(listener.getsockname()[1])

    async def close(self, grace_s: float = 1) -> None:
        """Stop listening, and give peers a moment to read what they were last sent."""
        if self._listener:
            self._listener.close()
        self.carry_out([*map(Close, self._by_id)])
        for _ in range(50):
            if not self.connections:
                break
            await asyncio.sleep(grace_s / 50)
        for connection in [*self.connections]:
            connection.transport.abort()
        for task in self.answering.values():
            task.cancel()
        await asyncio.sleep(0)

    def carry_out(self, effects: Iterable[Effect]) -> None:
        self.stage(effects)
        self._flush()

    def stage(self, effects: Iterable[Effect]) -> None:
        """Carry out all but the writing. That is cheaper done together, in one packet for each peer."""
        by_id, staged = self._by_id, self._staged
        for effect in effects:
            if isinstance(effect, Send):
                data = frame(effect.message) if effect.connections else b""
                for number in effect.connections:
                    if connection := by_id.get(number):
                        connection.unsent += data
                        if number != effect.unhurried:
                            staged.append(connection)
            elif isinstance(effect, Close):
                if connection := by_id.get(effect.connection):
                    connection.close()
            else:
                self._other_effect(effect)

    def check_room(self) -> None:
        if len(self.connections) > self._most:
            raise BadRequestError(503, "full", "The server is full; try again later.")

    @property
    def overflowing(self) -> bool:
        """True when not even refused connections can be kept open."""
        return len(self.connections) > self._most + self._most_refusing

    def open(self, connection: Connection, address: str) -> None:
        connection.id = next(self._numbers)
        self._by_id[connection.id] = connection
        self.router.opened(connection.id, address, now_ms())

    def forget(self, connection: Connection) -> None:
        number, connection.id = connection.id, None
        if number is not None:
            del self._by_id[number]
            self.router.closed(number, now_ms())

    def answer(self, connection: Connection, work: Coroutine[None, None, None]) -> None:
        task = self.answering[connection] = asyncio.create_task(work)
        task.add_done_callback(lambda _: self.answering.pop(connection))

    def take_turn(self, connection: Connection) -> None:
        """Read a connection's backlog in slices. All backlogs together get one slice a turn of the loop."""
        self._turns.append(connection)
        if len(self._turns) == 1:
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _flush(self) -> None:
        staged, self._staged = self._staged, []
        for connection in staged[:WRITES_A_TURN]:
            connection.flush()
        if len(staged) > WRITES_A_TURN:
            if not self._behind:
                asyncio.get_running_loop().call_soon(self._catch_up)
            self._behind.update(dict.fromkeys(staged[WRITES_A_TURN:]))

    def _catch_up(self) -> None:
        for connection in [*islice(self._behind, WRITES_A_TURN)]:
            del self._behind[connection]
            connection.flush()
        if self._behind:
            asyncio.get_running_loop().call_soon(self._catch_up)

    def _next_turn(self) -> None:
        connection, more = self._turns[0], False
        try:
            more = connection.read_slice()
        finally:
            self._turns.popleft()
            if more:
                self._turns.append(connection)
            if self._turns:
                asyncio.get_running_loop().call_soon(self._next_turn)


def _bind(host: str, port: int) -> socket.socket:
    try:
        # IPv4 first, so that a name such as localhost gives one socket, and the one most clients try.
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda a: a[0])
        if host == "0.0.0.0" and port:
            # Windows and macOS would let us listen everywhere while another program keeps the port on loopback.
            socket.create_server(("127.0.0.1", port)).close()
        listener = socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=host == "::")
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) in _TAKEN:
            raise PortTakenError(f"port {port} is taken; stop what uses it, or choose another with --port") from None
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise DeadHeatError(f"cannot listen on {host}:{port} ({cause}); check --host and --port") from None
    # Or the system would hold megabytes for a peer that has stopped reading before we saw a byte wait.
    with suppress(OSError):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, UNSENT_BYTES // 4)
    return listener


def _open_file_limit() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    import resource  # noqa: PLC0415

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit

"""Every connection of the process: taking them in, and carrying out the router's sends and closes."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import count, islice

from websockets.frames import CloseCode

from deadheat_protocol.language import sentence
from deadheat_protocol.rules import MAX_SEATS
from deadheat_server.clock import now_ms
from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import address_group, parse_ip
from deadheat_server.core.effects import Close, ConnectionId, Effect, Fault, Keep, RefusedError, Send, SignIn
from deadheat_server.core.router import STANDING_BY, Router
from deadheat_server.gateway.admission import Admission, Permit, Use
from deadheat_server.gateway.binding import accept_on, bind, open_file_limit
from deadheat_server.gateway.framing import frame
from deadheat_server.gateway.http_connection import HttpConnection
from deadheat_server.gateway.inbox import Inbox
from deadheat_server.gateway.origins import from_own_page
from deadheat_server.gateway.tcp import TcpConnection
from deadheat_server.gateway.websocket_connection import WebSocketConnection
from deadheat_server.web.answers import Page, RouteError
from deadheat_server.web.request import Request

RESERVED_FILES = 128
"""File descriptors that connections may not use: for the outbox, the store, and refusing newcomers politely."""
WRITES_A_TURN = 100
"""The most connections written to in one turn of the loop, so that a crowd of spectators cannot hold up the tick."""
_STRANGER_LOG_MS = 60_000

_FULL = "full", sentence("The server is full; try again later.")


def standby_status(request: Request) -> int:
    """The status of a standby's answer. nginx asks for 502, to tell a standby from a leader that is in trouble."""
    return 502 if request.header("x-standby-status") == "502" else 503


class Gateway:
    """Carries out the router's sends and closes, and hands its other effects to `other_effect`."""

    def __init__(
        self,
        settings: Settings,
        router: Router,
        respond: Callable[[Request], Awaitable[Page]],
        other_effect: Callable[[SignIn | Keep | Fault], None],
    ) -> None:
        self.router, self.respond = router, respond
        self._public_url = settings.public_url
        self._next_stranger_ms = 0
        self.admission = Admission(settings)
        self.connections: set[TcpConnection] = set()
        self.download_turn = asyncio.Lock()
        self.inbox = Inbox(self._flush)
        self._other_effect = other_effect
        self._by_id: dict[ConnectionId, WebSocketConnection] = {}
        self._staged: list[WebSocketConnection] = []
        self._behind: dict[WebSocketConnection, None] = {}
        self._numbers = count(1)
        self._turns: deque[WebSocketConnection] = deque()
        self._waiting: dict[str, dict[HttpConnection, None]] = {}
        """By address, the HTTP connections whose next request has yet to come, oldest first."""
        self._idle: dict[HttpConnection, None] = {}
        """The waiting connections that have already had an answer, and are only kept alive for another request."""
        self._stop_accepting: Callable[[], object] = lambda: None
        files = open_file_limit()
        reserved = min(RESERVED_FILES, files // 2)
        self._most = min(settings.max_connections, files - reserved)
        self._most_files = files - reserved
        self._most_refusing = reserved // 4

    async def listen(self, host: str, port: int) -> int:
        """Start listening, and return the port."""
        listener = bind(host, port)
        self._stop_accepting = await accept_on(listener, lambda: HttpConnection(self))
        return int(listener.getsockname()[1])

    async def close(self, grace_s: float = 1) -> None:
        """Stop listening, and give peers a moment to read what they were last sent."""
        self._stop_accepting()
        for websocket in [*self._by_id.values()]:
            websocket.close(CloseCode.GOING_AWAY)
        for idle in [*self._idle]:
            idle.transport.close()
        for _ in range(50):
            if not self.connections:
                break
            await asyncio.sleep(grace_s / 50)
        for connection in [*self.connections]:
            connection.transport.abort()
        await asyncio.sleep(0)

    def carry_out(self, effects: Iterable[Effect]) -> None:
        self.stage(effects)
        self._flush()

    def stage(self, effects: Iterable[Effect]) -> None:
        """Carry out effects, but only buffer their messages. `flush` then writes one packet to each peer, which is
        cheaper.
        """
        by_id, staged = self._by_id, self._staged
        for effect in effects:
            if isinstance(effect, Send):
                data, unhurried = frame(effect.message) if effect.connections else b"", effect.unhurried
                for number in effect.connections:
                    if (connection := by_id.get(number)) is not None:
                        connection.unsent += data
                        if number != unhurried:
                            staged.append(connection)
            elif isinstance(effect, Close):
                if connection := by_id.get(effect.connection):
                    connection.close()
            else:
                self._other_effect(effect)

    def arrived(self, connection: HttpConnection) -> None:
        self.connections.add(connection)
        self.waits(connection, idle=False)
        if len(self.connections) > self._most and self._idle:
            self._drop(next(iter(self._idle)))
        connection.over_capacity = len(self.connections) > self._most
        if len(self.connections) > self._most_with_seats:
            raise RouteError(503, *_FULL)

    def admit(self, connection: HttpConnection, address: str, use: Use) -> Permit:
        """Count a request or a WebSocket against its address. A seat that was given can be taken beyond any limit."""
        try:
            if connection.over_capacity:
                raise RefusedError(*_FULL, closing=True)
            return self.admission.admit(address, now_ms(), use)
        except RefusedError as error:
            if use is Use.PLAYING and self.router.node and self.router.node.matches:
                with suppress(RefusedError):
                    return self.admission.admit(address, now_ms(), Use.CLAIMING)._replace(refusal=error.message)
            code = error.message.code
            raise RouteError({"banned": 403, "full": 503}.get(code, 429), code, str(error)) from None

    @property
    def _most_with_seats(self) -> int:
        matches = len(self.router.node.matches) if self.router.node else 0
        return min(self._most + MAX_SEATS * matches, self._most_files)

    @property
    def overflowing(self) -> bool:
        """True when the process has too few file descriptors left even to tell a newcomer that the server is full."""
        return len(self.connections) > self._most_with_seats + self._most_refusing

    def waits(self, connection: HttpConnection, *, idle: bool) -> None:
        """Note that a connection waits for its request. An address with too many loses its oldest, as the newest may be
        a player's.
        """
        if idle:
            self._idle[connection] = None
        if parse_ip(connection.peer).is_loopback or self.admission.is_proxy(connection.peer):
            return
        waiting = self._waiting.setdefault(address_group(connection.peer), {})
        waiting[connection] = None
        if len(waiting) > self.admission.most[Use.READING]:
            self._drop(next(iter(waiting)))

    def stops_waiting(self, connection: HttpConnection) -> None:
        self._idle.pop(connection, None)
        if waiting := self._waiting.get(key := address_group(connection.peer)):
            waiting.pop(connection, None)
            if not waiting:
                del self._waiting[key]

    def left(self, connection: HttpConnection) -> None:
        self.connections.discard(connection)
        self.stops_waiting(connection)

    def vet(self, request: Request) -> None:
        if self.router.standing_by:
            raise RouteError(standby_status(request), "standby", STANDING_BY)
        node = None if self.router.lobby else self.router.node
        if not from_own_page(request, self._public_url, node.lobby_url if node else None):
            self._log_stranger(request.header("origin"))
            text = sentence(
                "Web pages from elsewhere may not connect. If this one is the server's own, it needs --public-url."
            )
            raise RouteError(403, "bad_origin", text)

    def _log_stranger(self, origin: str) -> None:
        """Name the remedy in the log, since a browser keeps the refusal from its page. Anyone can cause this line."""
        if now_ms() >= self._next_stranger_ms:
            self._next_stranger_ms = now_ms() + _STRANGER_LOG_MS
            logging.getLogger(__name__).warning(
                "refused a page at %r; if that is this server's address, give it as --public-url", origin[:100]
            )

    def upgrade(self, connection: HttpConnection, permit: Permit, unread: bytes) -> None:
        self.left(connection)
        number = next(self._numbers)
        websocket = self._by_id[number] = WebSocketConnection(self, connection.transport, number, permit)
        self.connections.add(websocket)
        own_address = str(parse_ip(connection.transport.get_extra_info("sockname")[0]))
        self.router.opened(number, permit.address, own_address, now_ms())
        if unread:
            websocket.data_received(unread)

    def forget(self, connection: WebSocketConnection) -> None:
        number, connection.id = connection.id, None
        if number is not None:
            del self._by_id[number]
            self.router.closed(number, now_ms())

    def take_turn(self, connection: WebSocketConnection) -> None:
        """Read a connection's buffered input in slices. All connections together get one slice in each turn of the
        loop.
        """
        self._turns.append(connection)
        if len(self._turns) == 1:
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _drop(self, connection: HttpConnection) -> None:
        self.left(connection)
        connection.transport.abort()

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

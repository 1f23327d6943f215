"""A connection for as long as it speaks HTTP/1.1: one request after another, until one asks for a WebSocket."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from email.utils import formatdate
from http import HTTPStatus
from typing import Protocol, cast

import h11

from deadheat_protocol.timing import GREETING_MS
from deadheat_protocol.wire.messages import MAX_CLIENT_BYTES
from deadheat_server.core.addresses import parse_ip
from deadheat_server.gateway.admission import Admission, Permit, Use
from deadheat_server.gateway.framing import accept_key
from deadheat_server.gateway.tcp import TcpConnection
from deadheat_server.web.answers import Page, RouteError, problem
from deadheat_server.web.request import Request

MAX_HEADER_BYTES = 32 * 1024
"""The most bytes of headers in a request. It is generous, since browsers send the cookies of every program on a host.
"""
MAX_LINES = 200
MAX_BODY_BYTES = MAX_CLIENT_BYTES
IDLE_S = 30
PIECE_BYTES = 32 * 1024
PIECE_S = 60
"""How long a client may take to read each piece of an answer. The whole has no limit, so a slow link still gets it."""
_FEED_BYTES = 1024


class HttpOwner(Protocol):
    """What an HTTP connection needs of the gateway."""

    admission: Admission
    respond: Callable[[Request], Awaitable[Page]]
    download_turn: asyncio.Lock

    def arrived(self, connection: "HttpConnection") -> None:
        """Note a new connection. Raises `RouteError` if the server is full."""

    @property
    def overflowing(self) -> bool: ...

    def waits(self, connection: "HttpConnection", *, idle: bool) -> None: ...

    def stops_waiting(self, connection: "HttpConnection") -> None: ...

    def vet(self, request: Request) -> None:
        """Raises `RouteError` if this request may not open a WebSocket or post a form."""

    def admit(self, connection: "HttpConnection", address: str, use: Use) -> Permit:
        """Count a request against its address. Raises `RouteError` if the address is banned or over a limit."""

    def upgrade(self, connection: "HttpConnection", permit: Permit, unread: bytes) -> None: ...

    def left(self, connection: "HttpConnection") -> None: ...


class HttpConnection(TcpConnection):
    """An HTTP connection.

    Each request is admitted on its own, since a proxy sends many clients' down one connection.
    """

    def __init__(self, owner: HttpOwner) -> None:
        super().__init__()
        self.peer = ""
        self.over_capacity = False
        """Set if the server was full when this connection came, so that it may only claim a seat."""
        self._owner = owner
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=MAX_HEADER_BYTES + _FEED_BYTES)
        self._unread = b""
        self._lines = 0
        self._head: h11.Request | None = None
        self._body = b""
        self._peer_done = False
        self._answering: asyncio.Task[None] | None = None
        self._sent = asyncio.Event()
        self._sent.set()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        try:
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.peer = str(parse_ip(transport.get_extra_info("peername")[0]))
        except (OSError, TypeError):
            self.transport.abort()
            return
        self.transport.set_write_buffer_limits(high=0)
        self.limit_time(GREETING_MS / 1000)
        try:
            self._owner.arrived(self)
        except RouteError as error:
            self._refuse(error)
            if self._owner.overflowing:
                self.transport.close()

    def data_received(self, data: bytes) -> None:
        if self.finished:
            self.discard(data)
            return
        self._unread += data
        if self._answering:
            self.transport.pause_reading()
        else:
            self._read()

    def eof_received(self) -> bool:
        """Keep the connection open when a client closes its side as soon as it has asked, so that it still gets its
        page.
        """
        self._peer_done = True
        return self._answering is not None

    def pause_writing(self) -> None:
        self._sent.clear()

    def resume_writing(self) -> None:
        self._sent.set()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._owner.left(self)
        if self._answering:
            self._answering.cancel()

    def _read(self) -> None:
        try:
            if request := self._next_request():
                self._begin(request)
            elif self._peer_done:
                self.transport.close()
        except RouteError as error:
            self._refuse(error)
        except h11.RemoteProtocolError as error:
            # Break the reference cycle between h11's frames and the error, since collecting cycles delays ticks.
            error.__traceback__ = None
            if error.error_status_hint == 431:
                self._refuse(_too_many_headers())
            else:
                self._refuse(RouteError(400, "bad_request", "This port speaks HTTP and WebSocket, without TLS."))

    def _next_request(self) -> Request | None:
        """The next request, or None until all of it has arrived."""
        while not isinstance(event := self._http.next_event(), h11.EndOfMessage):
            if isinstance(event, h11.Request):
                self._head = event
                if event.method not in (b"GET", b"HEAD", b"POST"):
                    raise RouteError(405, "bad_method", "Only GET, HEAD and POST are served.")
            elif isinstance(event, h11.Data):
                self._take_body(event.data)
            elif self._unread:
                self._feed()
            else:
                return None
        head, body = cast(h11.Request, self._head), self._body
        self._head, self._body, self._lines = None, b"", 0
        headers: dict[str, str] = {}
        for raw_name, raw_value in head.headers:
            name, value = raw_name.decode(), raw_value.decode("latin-1")
            headers[name] = headers[name] + ("; " if name == "cookie" else ", ") + value if name in headers else value
        address = self._owner.admission.forwarded(self.peer, headers.get("x-forwarded-for", ""))
        return Request(head.target.decode(), headers, address, head.method.decode(), body)

    def _feed(self) -> None:
        """Parse input a little at a time, so that thousands of short header lines are refused before they hold up the
        tick.
        """
        piece, self._unread = self._unread[:_FEED_BYTES], self._unread[_FEED_BYTES:]
        self._lines += piece.count(b"\n")
        if self._lines > MAX_LINES:
            raise _too_many_headers()
        self._http.receive_data(piece)

    def _take_body(self, data: bytes) -> None:
        self._body += data
        if self._head and self._head.method != b"POST":
            raise RouteError(400, "bad_request", "Only a POST may have a body.")
        if len(self._body) > MAX_BODY_BYTES:
            raise RouteError(413, "too_large", f"A request's body may be at most {MAX_BODY_BYTES} bytes.")

    def _begin(self, request: Request) -> None:
        upgrades = request.header("upgrade").lower() == "websocket"
        if upgrades or request.method == "POST":
            self._owner.vet(request)
        key = accept_key(request) if upgrades else None
        permit = self._owner.admit(self, request.address, Use.PLAYING if upgrades else Use.READING)
        self._owner.stops_waiting(self)
        self.limit_time(None if key else PIECE_S)
        if key:
            switch = (("Upgrade", "websocket"), ("Connection", "Upgrade"), ("Sec-WebSocket-Accept", key))
            accepted = h11.InformationalResponse(status_code=101, reason="Switching Protocols", headers=[*switch])
            self.transport.write(self._http.send(accepted))
            self._owner.upgrade(self, permit, self._http.trailing_data[0] + self._unread)
        else:
            self._answering = asyncio.create_task(self._answer(request))
            self._answering.add_done_callback(lambda _: self._answered(permit))

    async def _answer(self, request: Request) -> None:
        try:
            page = await self._owner.respond(request)
        except Exception:
            logging.getLogger(__name__).exception("a page failed")
            page = problem(500, "fault", "The server failed on that request.")
        body = b"" if request.method == "HEAD" else page.body
        await self._write(self._start(page) + self._piece(body, 0))
        for offset in range(PIECE_BYTES, len(body), PIECE_BYTES):
            # All downloads together get one piece a turn of the loop, so that they cannot hold up the tick.
            async with self._owner.download_turn:
                await asyncio.sleep(0)
            await self._write(self._piece(body, offset))
        self._http.send(h11.EndOfMessage())

    async def _write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.limit_time(PIECE_S)
            self.transport.write(data)
            await self._sent.wait()

    def _answered(self, permit: Permit) -> None:
        self._answering = None
        self._owner.admission.release(permit)
        if self.transport.is_closing():
            return
        if (self._http.our_state, self._http.their_state) != (h11.DONE, h11.DONE):
            self.transport.close()
            return
        self._http.start_next_cycle()
        self._owner.waits(self, idle=True)
        self.limit_time(IDLE_S)
        self.transport.resume_reading()
        self._read()

    def _refuse(self, error: RouteError) -> None:
        page = problem(error.status, error.code, str(error)).with_headers(("Connection", "close"))
        # Answer with a new h11 connection, since the old one may be in the middle of a request, or broken by one.
        self._http = h11.Connection(h11.SERVER)
        self.finish(self._start(page) + page.body)

    def _start(self, page: Page) -> bytes:
        headers = [("Date", formatdate(usegmt=True)), *page.headers]
        if page.status != 304:
            headers += [("Content-Type", page.content_type), ("Content-Length", str(len(page.body)))]
        return self._http.send(
            h11.Response(status_code=page.status, reason=HTTPStatus(page.status).phrase, headers=headers)
        )

    def _piece(self, body: bytes, offset: int) -> bytes:
        return self._http.send(h11.Data(body[offset : offset + PIECE_BYTES]))


def _too_many_headers() -> RouteError:
    limit = f"{MAX_HEADER_BYTES // 1024} KB in {MAX_LINES} lines"
    return RouteError(431, "too_large", f"A request's headers may be at most {limit}; clear this site's cookies.")

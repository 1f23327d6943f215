"""One TCP connection: an HTTP request, and then either its page or a WebSocket."""

import asyncio
import logging
import socket
from typing import TYPE_CHECKING, cast

from websockets.frames import CloseCode
from websockets.http11 import Request
from websockets.server import ServerProtocol

from deadheat_protocol.messages import MAX_CLIENT_BYTES, Error
from deadheat_protocol.timing import GREETING_MS
from deadheat_server.core.addresses import parse_ip
from deadheat_server.core.effects import ConnectionId, RefusedError
from deadheat_server.gateway import http
from deadheat_server.gateway.framing import FrameReader, frame
from deadheat_server.runtime.clock import now_ms
from deadheat_server.web.answers import problem
from deadheat_server.web.request import Request as WebRequest

if TYPE_CHECKING:
    from deadheat_server.gateway.listener import Gateway

SLICE_BYTES = 256
"""More input than this at once waits its turn, so that a flood cannot hold up the tick."""
UNSENT_BYTES = 256 * 1024
LINGER_S = 2
PAGE_S = 30

_TOO_LARGE = Error("too_large", f"A message may be at most {MAX_CLIENT_BYTES} bytes.", closing=True)

# The library would log every connection.
_library_log = logging.getLogger("deadheat.websockets")
_library_log.setLevel(logging.WARNING)


class Connection(asyncio.Protocol):
    __slots__ = (
        "_address",
        "_frames",
        "_gateway",
        "_head",
        "_protocol",
        "_timer",
        "_unread",
        "id",
        "transport",
        "unsent",
    )

    transport: asyncio.Transport

    def __init__(self, gateway: "Gateway") -> None:
        self.id: ConnectionId | None = None
        """Set while the WebSocket is open."""
        self.unsent = b""
        """Frames that go out at the next `flush`."""
        self._gateway = gateway
        self._protocol = ServerProtocol(max_size=MAX_CLIENT_BYTES, logger=_library_log)
        self._address: str | None = None
        """Set once it has been admitted."""
        self._head: bytes | None = b""
        """The request so far. None once no more is wanted."""
        self._frames = FrameReader(self._protocol)
        self._unread = memoryview(b"")
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        gateway = self._gateway
        gateway.connections.add(self)
        try:
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            address = self._direct_address()
        except (OSError, TypeError):
            return self.transport.abort()
        self._limit_time(GREETING_MS / 1000)
        try:
            gateway.check_room()
            if not gateway.admission.is_proxy(address):
                self._admit(address)
        except http.BadRequestError as error:
            self._finish(http.serialize(error.page))
            if gateway.overflowing:
                self.transport.close()
        return None

    def data_received(self, data: bytes) -> None:
        if self.id is None:
            if self._head is None:
                self._discard(data)
            else:
                self._read_head(self._head + data)
        elif len(data) <= SLICE_BYTES:
            self._gateway.inbox.put(self._read_frames, data)
        else:
            self._unread = memoryview(data)
            self.transport.pause_reading()
            self._gateway.take_turn(self)

    def eof_received(self) -> bool:
        """Some HTTP clients close their side as soon as they have asked. They still get their page."""
        return self in self._gateway.answering

    def pause_writing(self) -> None:
        if self.id is not None:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._gateway.connections.discard(self)
        self._gateway.inbox.empty()
        self._gateway.forget(self)
        if self._timer:
            self._timer.cancel()
        if self._address is not None:
            self._gateway.admission.release(self._address)
        # The library's parser and its errors refer back to it. Left to the garbage collector, they cost ticks.
        self._protocol.parser.close()
        self._protocol.parser_exc = self._protocol.handshake_exc = None

    def flush(self) -> None:
        data, self.unsent = self.unsent, b""
        if data and not self.transport.is_closing():
            self.transport.write(data)

    def read_slice(self) -> bool:
        """Read some of the input that waits its turn, and say whether more does."""
        data, self._unread = bytes(self._unread[:SLICE_BYTES]), self._unread[SLICE_BYTES:]
        self._gateway.inbox.put(self._read_frames, data)
        self._gateway.inbox.empty()
        if self._unread and self.id is not None:
            return True
        self._unread = memoryview(b"")
        if not self.transport.is_closing():
            self.transport.resume_reading()
        return False

    def close(self) -> None:
        """Close the WebSocket in good order."""
        if self._protocol.close_sent is None:
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
        self._gateway.forget(self)
        self.flush()
        self._finish(b"".join(self._protocol.data_to_send()))

    def _read_frames(self, data: bytes, arrival_ms: int) -> None:
        if self.id is None:
            return
        protocol, gateway = self._protocol, self._gateway
        for message in self._frames.read(data):
            gateway.stage(gateway.router.received(self.id, message, arrival_ms))
            if self.id is None:
                return
        if not protocol.writes:
            return
        if protocol.close_sent is None:
            self.unsent += b"".join(protocol.data_to_send())
            self.flush()
            return
        if protocol.close_sent.code == CloseCode.MESSAGE_TOO_BIG:
            self.unsent += frame(_TOO_LARGE)
        self.close()

    def _read_head(self, received: bytes) -> None:
        try:
            length = http.head_length(received)
            self._head = received if length is None else None
            if length is None:
                return
            request = http.read_request(self._protocol, received[:length])
            address = self._address or self._admit(
                self._gateway.admission.forwarded(self._direct_address(), http.header(request, "X-Forwarded-For"))
            )
            if http.header(request, "Upgrade").lower() == "websocket":
                self._upgrade(request, address, received[length:])
            else:
                self._limit_time(PAGE_S)
                self._gateway.answer(self, self._answer(request, address))
        except http.BadRequestError as error:
            self._finish(http.serialize(error.page))

    def _upgrade(self, request: Request, address: str, rest: bytes) -> None:
        http.check_origin(request, self._gateway.public_url)
        response = self._protocol.accept(request)
        self._protocol.send_response(response)
        answer = b"".join(self._protocol.data_to_send())
        if response.status_code != 101:
            return self._finish(answer)
        self._limit_time(None)
        self.transport.set_write_buffer_limits(high=UNSENT_BYTES)
        self.transport.write(answer)
        self._gateway.open(self, address)
        # The library's parser holds on to the request for as long as the connection lasts.
        request.headers.clear()
        return self.data_received(rest) if rest else None

    async def _answer(self, request: Request, address: str) -> None:
        headers = {name.lower(): value for name, value in request.headers.raw_items()}
        try:
            page = await self._gateway.respond(WebRequest(request.path, headers, address, request.method))
        except Exception:
            logging.getLogger(__name__).exception("a page failed")
            page = problem(500, "fault", "The server failed on that request.")
        self._finish(http.serialize(page, with_body=request.method == "GET"), PAGE_S)
        self.transport.close()

    def _direct_address(self) -> str:
        return str(parse_ip(self.transport.get_extra_info("peername")[0]))

    def _admit(self, address: str) -> str:
        try:
            self._gateway.admission.admit(address, now_ms())
        except RefusedError as error:
            code = error.message.code
            raise http.BadRequestError(403 if code == "banned" else 429, code, error.message.text) from None
        self._address = address
        return address

    def _finish(self, last_words: bytes, linger_s: float = LINGER_S) -> None:
        """Say no more, but let the peer close first: closing on unread input would reset what it has yet to read."""
        self._head = None
        if not self.transport.is_closing():
            self.transport.write(last_words)
            self._limit_time(linger_s)
            try:
                self.transport.write_eof()
            except OSError:
                self.transport.abort()

    def _discard(self, data: bytes) -> None:
        if len(data) > MAX_CLIENT_BYTES:
            self.transport.pause_reading()

    def _limit_time(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self.transport.abort)

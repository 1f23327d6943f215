"""A connection once it has become a WebSocket."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from websockets.frames import CloseCode

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import FROM_CLIENT, MAX_CLIENT_BYTES, Claim, Error, Watch, decode
from deadheat_server.core.effects import ConnectionId, Effect, RefusedError
from deadheat_server.core.router import Router
from deadheat_server.gateway.admission import Admission, Permit
from deadheat_server.gateway.framing import FrameReader, OpenProtocol, frame
from deadheat_server.gateway.inbox import Inbox
from deadheat_server.gateway.tcp import TcpConnection

SLICE_BYTES = 256
"""A connection's input is read in slices of this size, so that a flood cannot hold up the tick."""
UNSENT_BYTES = 256 * 1024

_TOO_LARGE = Error.of(
    "too_large",
    sentence("A message may be at most {max_client_bytes} bytes.", max_client_bytes=MAX_CLIENT_BYTES),
    closing=True,
)


class WebSocketOwner(Protocol):
    """What a WebSocket connection needs of the gateway."""

    admission: Admission
    inbox: Inbox
    router: Router
    connections: set[TcpConnection]

    def stage(self, effects: Iterable[Effect]) -> None: ...

    def take_turn(self, connection: "WebSocketConnection") -> None: ...

    def forget(self, connection: "WebSocketConnection") -> None: ...


class WebSocketConnection(TcpConnection):
    __slots__ = ("_frames", "_greeted", "_owner", "_permit", "_protocol", "_unread", "id", "unsent")

    def __init__(self, owner: WebSocketOwner, transport: asyncio.Transport, number: ConnectionId, permit: Permit):
        super().__init__()
        self.id: ConnectionId | None = number
        """The connection's id, or None once the router has been told that it is closed."""
        self.unsent = b""
        """The frames that go out to the peer at the next `flush`."""
        self.transport, self._owner = transport, owner
        self._permit: Permit | None = permit
        """The connection's place in its address's limits, or None once it has claimed a seat and is no longer counted.
        """
        self._protocol = OpenProtocol()
        self._frames = FrameReader(self._protocol)
        self._unread = memoryview(b"")
        self._greeted = False
        transport.set_write_buffer_limits(high=UNSENT_BYTES)
        transport.set_protocol(self)

    def data_received(self, data: bytes) -> None:
        if self.id is None:
            self.discard(data)
        elif len(data) <= SLICE_BYTES:
            self._owner.inbox.put(self._read_frames, data)
        else:
            self._unread = memoryview(data)
            self.transport.pause_reading()
            self._owner.take_turn(self)

    def pause_writing(self) -> None:
        if self.id is not None:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._owner.connections.discard(self)
        self._owner.inbox.empty()
        self._owner.forget(self)
        super().connection_lost(exc)
        if self._permit:
            self._owner.admission.release(self._permit)
        # Break the reference cycles in the library's parser, since collecting cycles delays ticks.
        self._protocol.parser.close()
        self._protocol.parser_exc = None

    def flush(self) -> None:
        data, self.unsent = self.unsent, b""
        if data and not self.transport.is_closing():
            self.transport.write(data)

    def read_slice(self) -> bool:
        """Read one slice of the buffered input, and return whether more is waiting."""
        data, self._unread = bytes(self._unread[:SLICE_BYTES]), self._unread[SLICE_BYTES:]
        self._owner.inbox.put(self._read_frames, data)
        self._owner.inbox.empty()
        if self._unread and self.id is not None:
            return True
        self._unread = memoryview(b"")
        if not self.transport.is_closing():
            self.transport.resume_reading()
        return False

    def close(self, code: CloseCode = CloseCode.NORMAL_CLOSURE) -> None:
        """Close the WebSocket in good order."""
        if self._protocol.close_sent is None:
            self._protocol.send_close(code)
        self._owner.forget(self)
        self.flush()
        self.finish(b"".join(self._protocol.data_to_send()))

    def _read_frames(self, data: bytes, arrival_ms: int) -> None:
        if self.id is None:
            return
        protocol, owner = self._protocol, self._owner
        for message in self._frames.read(data):
            if not self._greeted and message is not None:
                self._greet(message, arrival_ms)
            elif effects := owner.router.received(self.id, message, arrival_ms):
                owner.stage(effects)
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

    def _greet(self, data: bytes, arrival_ms: int) -> None:
        """Pass on a connection's first message, which shows whether it is for the lobby, a spectator or a seat."""
        owner, permit, greeting = self._owner, self._permit, None
        assert permit is not None
        assert self.id is not None
        self._greeted = True
        # A first message that cannot be decoded is passed on, and the router refuses it.
        with suppress(DeadHeatError):
            greeting = decode(data, FROM_CLIENT)
        refusal = None if isinstance(greeting, Claim) else permit.refusal
        if isinstance(greeting, Watch) and not refusal:
            try:
                self._permit = owner.admission.watch(permit, arrival_ms)
            except RefusedError as error:
                refusal = error.message
        if refusal:
            self.unsent += frame(refusal)
            self.close()
            return
        owner.stage(owner.router.received(self.id, data, arrival_ms))
        if isinstance(greeting, Claim) and self.id is not None:
            owner.admission.seat(permit)
            self._permit = None

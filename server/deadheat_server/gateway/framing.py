"""The WebSocket handshake and frames. Nearly all frames are one short, whole message, and skip the general parser."""

import logging
from typing import cast

from websockets import http11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from deadheat_protocol.formats import codec
from deadheat_protocol.wire.messages import MAX_CLIENT_BYTES, FromServer
from deadheat_server.web.answers import RouteError
from deadheat_server.web.request import Request

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

_WHOLE_BINARY = 0x82
_MASKED = 0x80
_LONGEST_SHORT = 125
_CLIENT_HEADER = 6
_SHORT_HEADERS = [bytes([_WHOLE_BINARY, size]) for size in range(_LONGEST_SHORT + 1)]
_DATA = Opcode.BINARY, Opcode.TEXT, Opcode.CONT
_HANDSHAKE = "Connection", "Upgrade", "Sec-WebSocket-Key", "Sec-WebSocket-Version"

# A silent logger for the WebSocket library, which would otherwise log every connection.
_library_log = logging.getLogger("deadheat.websockets")
_library_log.setLevel(logging.WARNING)


class OpenProtocol(ServerProtocol):
    """The WebSocket library's protocol after the handshake, with two checks that RFC 6455 asks for and the library
    omits.
    """

    def __init__(self) -> None:
        super().__init__(state=State.OPEN, max_size=MAX_CLIENT_BYTES, logger=_library_log)
        self._text: bytes | None = None
        """The fragments so far of a text message, kept to check that it is UTF-8."""

    def recv_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.CLOSE:
            # Forget a half-received message on a close frame, since a peer may close between the fragments of a
            # message.
            self.current_size = None
        elif frame.opcode is Opcode.TEXT or (frame.opcode is Opcode.CONT and self._text is not None):
            text = (self._text or b"") + frame.data
            self._text = None if frame.fin else text
            if frame.fin:
                # Decode the text only to check it. The parser turns the error into the close code for text that is not
                # UTF-8.
                text.decode()
        super().recv_frame(frame)


def accept_key(request: Request) -> str:
    """The `Sec-WebSocket-Accept` that answers this request for a WebSocket."""
    protocol = OpenProtocol()
    try:
        headers = Headers({name: request.header(name) for name in _HANDSHAKE if request.header(name)})
        return protocol.process_request(http11.Request(request.target, headers, request.method))[0]
    except InvalidHandshake as error:
        raise RouteError(400, "bad_request", f"That is not a WebSocket handshake: {error}.") from None
    finally:
        protocol.parser.close()


def frame(message: FromServer) -> bytes:
    """A message as a WebSocket frame. A server's frames are not masked, so the same bytes serve every peer."""
    payload = codec.pack(message)
    if len(payload) <= _LONGEST_SHORT:
        return _SHORT_HEADERS[len(payload)] + payload
    return Frame(Opcode.BINARY, payload).serialize(mask=False)


class FrameReader:
    __slots__ = ("_inside_bytes", "_parts", "_protocol")

    def __init__(self, protocol: ServerProtocol) -> None:
        self._protocol = protocol
        self._parts: bytes | None = None
        """The fragments received so far of an unfinished message."""
        self._inside_bytes = 0
        """An upper bound on the bytes of an unfinished frame that the library's parser holds."""

    def read(self, data: bytes) -> list[bytes | None]:
        """Yield one item for each frame that this data ends: the message that the frame completes, or None."""
        size = len(data) - _CLIENT_HEADER
        short = 0 < size <= _LONGEST_SHORT and data[0] == _WHOLE_BINARY and data[1] == _MASKED | size
        if short and not self._inside_bytes and self._parts is None:
            return [apply_mask(data[_CLIENT_HEADER:], data[2:_CLIENT_HEADER])]
        self._protocol.receive_data(data)
        self._inside_bytes += len(data)
        return [self._assemble(event) for event in cast("list[Frame]", self._protocol.events_received())]

    def _assemble(self, event: Frame) -> bytes | None:
        self._inside_bytes -= _CLIENT_HEADER + len(event.data) + 2 * (len(event.data) > _LONGEST_SHORT)
        if event.opcode not in _DATA:
            return None
        message = (self._parts or b"") + event.data
        self._parts = None if event.fin else message
        return message if event.fin else None

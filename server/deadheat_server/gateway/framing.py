"""WebSocket frames. Nearly all are one short, whole message, and those skip the library's general parser."""

from typing import cast

from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol

from deadheat_protocol import codec
from deadheat_protocol.messages import FromServer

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


def frame(message: FromServer) -> bytes:
    """A message as a frame. A server's frames are not masked, so one serves every peer."""
    payload = codec.pack(message)
    if len(payload) <= _LONGEST_SHORT:
        return _SHORT_HEADERS[len(payload)] + payload
    return Frame(Opcode.BINARY, payload).serialize(mask=False)


class FrameReader:
    __slots__ = ("_inside_bytes", "_parts", "_protocol")

    def __init__(self, protocol: ServerProtocol) -> None:
        self._protocol = protocol
        self._parts: bytes | None = None
        """The fragments so far, in the middle of a message."""
        self._inside_bytes = 0
        """At least as many as the library holds of an unfinished frame."""

    def read(self, data: bytes) -> list[bytes | None]:
        """For each frame that this data ends, the message that it completes, if any. Text counts, to be refused."""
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

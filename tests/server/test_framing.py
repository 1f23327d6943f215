"""The short cuts round the WebSocket library give what the library gives."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_server.gateway.framing import FrameReader, frame


def masked(opcode, payload, fin=True):
    """With a mask of zeros, so that a payload can look like a frame."""
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2, "big")
    return bytes([0x80 * fin | opcode]) + size + bytes(4) + payload


DECOY = masked(Opcode.BINARY, b"decoy")


def reader():
    protocol = ServerProtocol(state=State.OPEN)
    return protocol, FrameReader(protocol)


@pytest.mark.parametrize("length", [0, 114, 115, 116, 117, 118, 900])
def test_frame_is_the_librarys(length):
    message = messages.Error("", "x" * length)
    assert frame(message) == Frame(Opcode.BINARY, codec.pack(message)).serialize(mask=False)


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.binary(max_size=140), max_size=6), st.data())
def test_messages_do_not_depend_on_how_their_bytes_were_cut(payloads, data):
    pieces = [Frame(Opcode.BINARY, payload).serialize(mask=True) for payload in payloads]
    chunks = []
    for piece in pieces:
        cuts = sorted(data.draw(st.sets(st.integers(1, len(piece) - 1), max_size=2)))
        chunks += [piece[start:end] for start, end in pairwise([0, *cuts, len(piece)])]
    _, frames = reader()
    assert [message for chunk in chunks for message in frames.read(chunk)] == payloads


def test_payload_that_looks_like_a_frame_stays_a_payload():
    _, frames = reader()
    assert frames.read(masked(Opcode.BINARY, DECOY)[:6]) == []
    assert frames.read(DECOY) == [DECOY]
    assert frames.read(DECOY) == [b"decoy"]


def test_whole_message_in_the_middle_of_another_fails_the_connection():
    protocol, frames = reader()
    assert frames.read(masked(Opcode.BINARY, b"", fin=False)) == [None]
    assert frames.read(DECOY) == []
    assert protocol.close_sent is not None

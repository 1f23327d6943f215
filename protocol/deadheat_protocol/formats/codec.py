"""Typed values to bytes and back. msgpack reads, since it checks the sizes that bytes claim. msgspec does the rest."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import msgpack
import msgspec

from deadheat_protocol.errors import MalformedError

T = TypeVar("T")

_ARRAY_STARTS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
_MAP_STARTS = frozenset([*range(0x80, 0x90), 0xDE, 0xDF])


def as_plain_text(value: object) -> str:
    """An encoder's hook for a subclass of `str`, such as a `Sentence`, which msgspec would refuse."""
    if not isinstance(value, str):
        raise TypeError(f"cannot encode a {type(value).__name__}")
    return str(value)


pack: Callable[[object], bytes] = msgspec.msgpack.Encoder(enc_hook=as_plain_text).encode


def unpack(data: bytes) -> Any:
    """Plain values from bytes. msgpack allows no container to claim more items than `data` has bytes."""
    try:
        return msgpack.unpackb(data, max_ext_len=0, ext_hook=_refuse_extension)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise MalformedError("not valid MessagePack") from error


def holds_more_than(data: bytes, most_values: int) -> bool:
    """Whether MessagePack data holds more values than this.

    Nothing is built, since one byte can unpack to a hundred.
    """
    if len(data) <= most_values:
        return False
    unpacker, values, visited = msgpack.Unpacker(max_buffer_size=len(data)), 1, 0
    unpacker.feed(data)
    try:
        while visited < values <= most_values:
            visited += 1
            start = data[unpacker.tell()]
            if start in _ARRAY_STARTS:
                values += unpacker.read_array_header()
            elif start in _MAP_STARTS:
                values += 2 * unpacker.read_map_header()
            else:
                unpacker.skip()
    except (ValueError, IndexError, msgpack.UnpackException) as error:
        raise MalformedError("not valid MessagePack") from error
    return values > most_values


def unpack_run(data: bytes | bytearray, count: int) -> Any:
    """A list of `count` MessagePack values that were packed one after another."""
    return unpack(msgpack.Packer().pack_array_header(count) + data)


def convert(value: object, kind: type[T]) -> T:
    """Check plain values into a type, ranges included. Unknown fields are ignored."""
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise MalformedError(str(error)[:200]) from error


def _refuse_extension(code: int, data: bytes) -> NoReturn:
    raise ValueError("extension types are not part of the protocol")

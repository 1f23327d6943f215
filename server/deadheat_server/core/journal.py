"""What the lobby keeps across a restart: events in named streams, which the store holds."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from deadheat_protocol.results import Result


class Append(Struct, frozen=True):
    stream: str
    event: bytes


class Replace(Struct, frozen=True):
    """With no events, the stream is dropped."""

    stream: str
    events: tuple[bytes, ...]


class Read(Struct, frozen=True):
    stream: str


class Streams(Struct, frozen=True):
    prefix: str


class Load(Struct, frozen=True):
    prefix: str


class Settle(Struct, frozen=True):
    match: str


class RatedSince(Struct, frozen=True):
    since_s: int


Request = Append | Replace | Read | Streams | Load | Settle | RatedSince
Stored = Callable[[int], object]


class Journal:
    """Requests are carried out in order, and tried again until the store takes them.

    No call waits. Each callback runs in a later tick, and is given the time as its last argument.
    """

    def __init__(self) -> None:
        self.answers: deque[Callable[[int], object]] = deque()
        """The callbacks that are due."""
        self._waiting: deque[tuple[Request, Callable[[Any, int], object] | None]] = deque()

    @property
    def backlog(self) -> int:
        """How many requests wait for the store."""
        return len(self._waiting)

    def append(self, stream: str, event: bytes, stored: Stored | None = None) -> None:
        self._write(Append(stream, event), stored)

    def replace(self, stream: str, events: Sequence[bytes], stored: Stored | None = None) -> None:
        request = Replace(stream, tuple(events))
        # While the store is away, a stream that is saved at every change must not fill the memory.
        for index in range(len(self._waiting) - 1, 0, -1):
            earlier, then = self._waiting[index]
            if isinstance(earlier, Replace) and earlier.stream == stream and then is None:
                del self._waiting[index]
            if not isinstance(earlier, Replace) or earlier.stream == stream:
                break
        self._write(request, stored)

    def drop(self, stream: str) -> None:
        self.replace(stream, ())

    def read(self, stream: str, then: Callable[[list[bytes], int], object]) -> None:
        self._waiting.append((Read(stream), then))

    def streams(self, prefix: str, then: Callable[[list[str], int], object]) -> None:
        """The names that begin with `prefix`, in order."""
        self._waiting.append((Streams(prefix), then))

    def load(self, prefix: str, then: Callable[[dict[str, list[bytes]], int], object]) -> None:
        """The events of every stream whose name begins with `prefix`."""
        self._waiting.append((Load(prefix), then))

    def settle(self, match_id: str, then: Callable[[Result | None, int], object]) -> None:
        """A match's stored result. If there is none, the store will never let that match count."""
        self._waiting.append((Settle(match_id), then))

    def rated_since(self, since_s: int, then: Callable[[list[Result], int], object]) -> None:
        """The rated results from this Unix time on, oldest first."""
        self._waiting.append((RatedSince(since_s), then))

    # For whoever carries the requests out.

    @property
    def next_request(self) -> Request | None:
        return self._waiting[0][0] if self._waiting else None

    def done(self, answer: object) -> None:
        """The store has carried out `next_request`."""
        if then := self._waiting.popleft()[1]:
            self.answers.append(lambda now_ms: then(answer, now_ms))

    def skip(self) -> None:
        """`next_request` can never be carried out, and gets no answer."""
        self._waiting.popleft()

    def _write(self, request: Append | Replace, stored: Stored | None) -> None:
        self._waiting.append((request, (lambda _, now_ms: stored(now_ms)) if stored else None))

"""The lobby's requests to the store, which are carried out in order and answered in a later tick.

Most are about the journal proper: named streams of events, which hold whatever is in progress, such as a tournament.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from deadheat_protocol.match.results import Result
from deadheat_server.documents import DocumentChange


class Append(Struct, frozen=True):
    stream: str
    event: bytes


class Replace(Struct, frozen=True):
    """A request to replace a stream's events. With no events, it drops the stream."""

    stream: str
    events: tuple[bytes, ...]


class Read(Struct, frozen=True):
    """A request for a stream's events."""

    stream: str


class Streams(Struct, frozen=True):
    """A request for the sorted names of the streams that begin with a prefix."""

    prefix: str


class ReadDocument(Struct, frozen=True):
    owner: str
    name: str


class ReadPlayers(Struct, frozen=True):
    """A request for those of some players whom the store knows, as they last logged in."""

    ids: tuple[str, ...]


class ReadResults(Struct, frozen=True):
    """A request for a page of the listed results, newest first: everyone's, or one player's."""

    offset: int
    limit: int
    player: str | None = None


class ReadReplay(Struct, frozen=True):
    """A request for a match's `Replay`. The answer is None if it is not kept, or cannot be read."""

    match: str


class Resolve(Struct, frozen=True):
    """A request for a match's stored result. If there is none, the store marks the match as never to count."""

    match: str


class KeepReplay(Struct, frozen=True):
    match: str


_Reading = Read | Streams | ReadDocument | ReadPlayers | ReadResults | ReadReplay
Request = _Reading | Append | Replace | DocumentChange | Resolve | KeepReplay
Stored = Callable[[int], object]
Answered = Callable[[Any, int], object]


class _Entry(NamedTuple):
    request: Request
    then: Answered | None


def subject_of(request: Request) -> str:
    """The stored thing that a request is about. Requests with one subject are never carried out out of order."""
    match request:
        case Append(stream) | Replace(stream) | Read(stream):
            return f"stream {stream}"
        case Streams(prefix):
            return f"streams under {prefix}"
        case ReadDocument(owner, name) | DocumentChange(owner, name):
            return f"document {name} of {owner}"
        case ReadPlayers(ids):
            return f"players from {ids[0]}"
        case ReadResults():
            return "list of results"
        case Resolve(match_id) | KeepReplay(match_id) | ReadReplay(match_id):
            return f"match {match_id}"


class Journal:
    """A queue of requests to the store, which never blocks its caller.

    While the store is away, the first request is tried again and the others queue behind it. A request that fails for a
    cause of its own, such as a damaged page, is set aside with all later ones on its subject, so that the rest can go
    on. Each callback is given the time as its last argument.
    """

    def __init__(self) -> None:
        self.answers: deque[Callable[[int], object]] = deque()
        """The callbacks of requests that the store has answered, which run at the next tick."""
        self.failing: set[str] = set()
        """The subjects, such as streams, whose last request to the store failed."""
        self._waiting: deque[_Entry] = deque()
        self._set_aside: dict[str, list[_Entry]] = {}

    @property
    def backlog(self) -> int:
        """How many requests wait for the store."""
        return len(self._waiting) + sum(map(len, self._set_aside.values()))

    def ask(self, request: Request, then: Answered | None = None) -> None:
        entry = _Entry(request, then)
        if self._set_aside and (entries := self._set_aside.get(subject_of(request))) is not None:
            if isinstance(request, Replace):
                entries[:] = [earlier for earlier in entries if earlier.then]
            entries.append(entry)
        else:
            self._waiting.append(entry)

    def append(self, stream: str, event: bytes, stored: Stored | None = None) -> None:
        self.ask(Append(stream, event), _without_answer(stored))

    def replace(self, stream: str, events: Sequence[bytes], stored: Stored | None = None) -> None:
        # Merge waiting replacements of one stream, or while the store is away they would fill the memory.
        for index in range(len(self._waiting) - 1, 0, -1):
            earlier, then = self._waiting[index]
            if isinstance(earlier, Replace) and earlier.stream == stream and then is None:
                del self._waiting[index]
            if not isinstance(earlier, Replace) or earlier.stream == stream:
                break
        self.ask(Replace(stream, tuple(events)), _without_answer(stored))

    def drop(self, stream: str) -> None:
        self.replace(stream, ())

    def resolve(self, match_id: str, then: Callable[[Result | None, int], object]) -> None:
        self.ask(Resolve(match_id), then)

    # The methods below are for the background job that carries the journal's requests out.

    @property
    def next_request(self) -> Request | None:
        return self._waiting[0].request if self._waiting else None

    def done(self, answer: object) -> None:
        """Note that the store has carried out `next_request`."""
        request, then = self._waiting.popleft()
        if self.failing:
            self.failing.discard(subject_of(request))
        if then:
            self.answers.append(lambda now_ms: then(answer, now_ms))

    def set_aside(self) -> None:
        """Note that `next_request` has failed. It and the other requests on its subject wait for `retry_set_aside`."""
        subject = subject_of(self._waiting[0].request)
        self.failing.add(subject)
        self._set_aside[subject] = [entry for entry in self._waiting if subject_of(entry.request) == subject]
        self._waiting = deque(entry for entry in self._waiting if subject_of(entry.request) != subject)

    def retry_set_aside(self) -> None:
        for entries in self._set_aside.values():
            self._waiting += entries
        self._set_aside.clear()


def _without_answer(stored: Stored | None) -> Answered | None:
    return (lambda _, now_ms: stored(now_ms)) if stored else None

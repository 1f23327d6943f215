"""The loading gate: no player logs in, and no feature acts, until the features have read their stored state."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from deadheat_server.core.journal import Answered, Journal, Read, Streams, subject_of
from deadheat_server.core.lobby.feature import Feature


class _Reading(Struct, eq=False):
    feature: Feature | None
    """The feature that cannot work until this reading of the store is answered. None if it can do without."""
    subject: str
    refused: bool = False
    """True if the store answered this reading, and the feature could not parse the answer."""


class Gate:
    """A feature makes its first readings through the gate, which opens when each has been answered or has failed.

    A feature whose reading failed stays out of the lobby until a retry succeeds. The other features go on without it.
    """

    def __init__(self, journal: Journal) -> None:
        self.is_open = False
        self._journal = journal
        self._unread: dict[_Reading, None] = {}

    @property
    def refused(self) -> list[str]:
        """The stored subjects that were read, and that their feature could not use."""
        return [reading.subject for reading in self._unread if reading.refused]

    def read(self, feature: Feature | None, request: Read | Streams, then: Answered) -> None:
        """Read something from the store that the feature needs before it acts. The callback may go on to read more."""
        reading = _Reading(feature, subject_of(request))
        self._unread[reading] = None
        self._journal.ask(request, partial(self._answered, reading, then))

    def read_each(self, feature: Feature, prefix: str, then: Callable[[str, list[bytes], int], object]) -> None:
        """Give the callback each stream under a prefix, by the rest of its name. A damaged stream costs only itself."""

        def read_all(streams: list[str], now_ms: int) -> None:
            for stream in streams:
                self.read(None, Read(stream), partial(then, stream.removeprefix(prefix)))

        self.read(feature, Streams(prefix), read_all)

    def has_loaded(self, feature: Feature) -> bool:
        return all(reading.feature is not feature for reading in self._unread)

    def open_if_read(self) -> None:
        failing = self._journal.failing
        self.is_open = self.is_open or all(reading.refused or reading.subject in failing for reading in self._unread)

    def _answered(self, reading: _Reading, then: Answered, answer: Any, now_ms: int) -> None:
        reading.refused = True
        then(answer, now_ms)
        del self._unread[reading]

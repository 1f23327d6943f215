"""Where a tournament's events are kept in the journal."""

from collections import deque
from collections.abc import Sequence

import msgspec

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.formats import codec
from deadheat_server.core.journal import Journal, Stored
from deadheat_server.documents import put
from deadheat_server.features.tournaments.events import Created, Event
from deadheat_server.features.tournaments.record import TournamentRecord

CURRENT = "tournament/current/"
"""The stream prefix of tournaments in progress and the latest to have ended. A lobby reads them all as it starts."""
PAST = "tournament/past/"
"""The stream prefix of older tournaments. Their events are not read again, since each has a summary."""
SUMMARIES = "tournament/summaries"
"""The owner of the summaries of older tournaments. Each is a document named by the code, with no moderation applied."""
SLOW_MS = 2000


def restore(code: str, stored: Sequence[bytes]) -> TournamentRecord:
    """The tournament that these stored events make."""
    events: list[Event] = [codec.convert(codec.unpack(data), Event) for data in stored]  # type: ignore[arg-type]
    if not events or not isinstance(events[0], Created):
        raise MalformedError(f"the events of tournament {code} do not begin with its creation")
    try:
        return TournamentRecord(code, events[0], events[1:])
    except (LookupError, ValueError) as error:
        raise MalformedError(f"the events of tournament {code} contradict each other") from error


def read_summary(data: bytes) -> Tournament:
    try:
        return msgspec.msgpack.decode(data, type=Tournament)
    except msgspec.DecodeError as error:
        raise MalformedError("the summary of a tournament is damaged") from error


class EventLog:
    def __init__(self, journal: Journal, code: str, stored: Sequence[bytes] = ()) -> None:
        self._journal, self._code = journal, code
        self._events = list(stored)
        self._unstored_since_ms: deque[int] = deque()

    @property
    def length(self) -> int:
        return len(self._events)

    @property
    def begun(self) -> bool:
        """Whether the store has the first event, so that the tournament would survive a restart."""
        return len(self._events) > len(self._unstored_since_ms)

    @property
    def is_stored(self) -> bool:
        """Whether the store has every event so far."""
        return not self._unstored_since_ms

    def is_behind(self, now_ms: int) -> bool:
        return bool(self._unstored_since_ms) and now_ms - self._unstored_since_ms[0] > SLOW_MS

    def append(self, event: Event, now_ms: int) -> None:
        self._events.append(codec.pack(event))
        self._unstored_since_ms.append(now_ms)
        self._journal.append(CURRENT + self._code, self._events[-1], self._note_stored)

    def archive(self, summary: Tournament, archived: Stored) -> None:
        """Store an ended tournament's summary, and then move its events. After a crash in between, the next lobby
        starts over.
        """
        journal, code = self._journal, self._code

        def drop_current(now_ms: int) -> None:
            journal.drop(CURRENT + code)
            archived(now_ms)

        summarising = put(SUMMARIES, code, codec.pack(summary))
        journal.ask(summarising, lambda *_: journal.replace(PAST + code, self._events, drop_current))

    def _note_stored(self, now_ms: int) -> None:
        self._unstored_since_ms.popleft()

"""The daily challenges that the lobby has in memory: today's, and the last few days', whose tries may
still be running.
"""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from deadheat_protocol.formats import codec
from deadheat_server.core.journal import Read, Streams
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.gate import Gate
from deadheat_server.core.services import Services
from deadheat_server.features.daily.day import SECRET_BYTES, STREAM_PREFIX, Day, Event, Opened

DAY_MS = 86_400_000
PAST_DAYS = 2
"""How many earlier days' daily challenges stay in memory."""


class Days:
    def __init__(self, services: Services, gate: Gate, feature: Feature, loaded: Callable[[Day, int], None]) -> None:
        """`loaded` is called with each date's daily challenges once they have been read from the store."""
        self.by_date: dict[str, Day] = {}
        self._services, self._gate, self._loaded = services, gate, loaded
        self._reading: set[str] = set()
        self._opening: set[str] = set()
        gate.read(feature, Streams(STREAM_PREFIX), self._read_latest)

    @property
    def date(self) -> str:
        return (date(1970, 1, 1) + timedelta(self._services.wall_ms() // DAY_MS)).isoformat()

    @property
    def left_ms(self) -> int:
        return DAY_MS - self._services.wall_ms() % DAY_MS

    def today(self) -> Day | None:
        """Today's challenges. Just after midnight it is None, until the store has said what it has of the new day."""
        today = self.date
        self._read(today)
        return self.by_date.get(today)

    def unsummarised(self) -> list[Day]:
        """The past daily challenges whose stored summaries may be out of date."""
        today = self.date
        return [day for day in self.by_date.values() if day.date < today and not day.summarised]

    def open(self, day: Day) -> None:
        """Give a date the secret for its daily challenges' seeds. Nobody plays until that is stored, or a crash could
        change it.
        """
        if day.is_open or day.date in self._opening:
            return
        self._opening.add(day.date)
        versions = {game: rules.version for game, rules in self._services.catalog.items()}
        event = Opened(self._services.random_bytes(SECRET_BYTES), versions)

        def stored(_: int) -> None:
            self._opening.remove(day.date)
            day.apply(event)

        self._services.journal.append(STREAM_PREFIX + day.date, codec.pack(event), stored)

    def record(self, day: Day, event: Event) -> None:
        day.apply(event)
        self._services.journal.append(STREAM_PREFIX + day.date, codec.pack(event))

    def _read_latest(self, streams: list[str], now_ms: int) -> None:
        today = self.date
        past = [day_date for stream in streams if (day_date := stream.removeprefix(STREAM_PREFIX)) < today]
        for day_date in (*past[-PAST_DAYS:], today):
            self._read(day_date)

    def _read(self, day_date: str) -> None:
        if day_date not in self.by_date and day_date not in self._reading:
            self._reading.add(day_date)
            self._gate.read(None, Read(STREAM_PREFIX + day_date), partial(self._take_in, day_date))

    def _take_in(self, day_date: str, events: list[bytes], now_ms: int) -> None:
        day, today = Day(day_date, events), self.date
        self._reading.remove(day_date)
        for old in sorted(each for each in self.by_date if each < today)[:-PAST_DAYS]:
            if self.by_date[old].summarised and not self.by_date[old].running:
                del self.by_date[old]
        self.by_date[day_date] = day
        self._loaded(day, now_ms)

"""The days that the lobby holds in memory: today, and those just before it, whose last tries may still be running."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from deadheat_protocol import codec
from deadheat_server.core.daily.day import SECRET_BYTES, STREAM_PREFIX, Day, Event, Opened
from deadheat_server.core.services import Services

DAY_MS = 86_400_000
HELD_DAYS = 2


class Days:
    def __init__(self, services: Services, loaded: Callable[[Day, int], None]) -> None:
        """`loaded` is told of each day that has been read from the store."""
        self.by_date: dict[str, Day] = {}
        self._services, self._loaded = services, loaded
        self._reading: set[str] = set()
        self._opening: set[str] = set()
        services.journal.streams(STREAM_PREFIX, self._read_latest)

    @property
    def date(self) -> str:
        return (date(1970, 1, 1) + timedelta(self._services.wall_ms() // DAY_MS)).isoformat()

    @property
    def left_ms(self) -> int:
        return DAY_MS - self._services.wall_ms() % DAY_MS

    def today(self) -> Day | None:
        """None until the store has said what it holds of today."""
        today = self.date
        self._read(today)
        return self.by_date.get(today)

    def open(self, day: Day) -> None:
        """Give a day its secret. Nobody plays a seed until it is stored, or a crash could change it."""
        if day.is_open or day.date in self._opening:
            return
        self._opening.add(day.date)
        event = Opened(self._services.random_bytes(SECRET_BYTES))

        def stored(_: int) -> None:
            self._opening.remove(day.date)
            day.apply(event)

        self._services.journal.append(STREAM_PREFIX + day.date, codec.pack(event), stored)

    def record(self, day: Day, event: Event) -> None:
        day.apply(event)
        self._services.journal.append(STREAM_PREFIX + day.date, codec.pack(event))

    def _read_latest(self, streams: list[str], now_ms: int) -> None:
        for stream in streams[-HELD_DAYS:]:
            self._read(stream.removeprefix(STREAM_PREFIX))

    def _read(self, day_date: str) -> None:
        if day_date not in self.by_date and day_date not in self._reading:
            self._reading.add(day_date)
            self._services.journal.read(STREAM_PREFIX + day_date, partial(self._hold, day_date))

    def _hold(self, day_date: str, events: list[bytes], now_ms: int) -> None:
        day = Day(day_date, events)
        self._reading.remove(day_date)
        for old in sorted(self.by_date)[:-HELD_DAYS]:
            if not self.by_date[old].running and old != self.date:
                del self.by_date[old]
        self.by_date[day_date] = day
        self._loaded(day, now_ms)

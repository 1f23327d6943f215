"""What the lobby has said besides its status, such as a tournament's table, kept by kind until it is read."""

from collections import defaultdict, deque
from typing import Any, TypeVar

from deadheat_protocol.wire.messages import FromServer

MOST_UNREAD = 20

M = TypeVar("M", bound=FromServer)


class News:
    """Read a state with `latest`, and events with `take`."""

    def __init__(self) -> None:
        self.count = 0
        """How many messages have arrived in all, so that a change is cheap to notice."""
        self._latest: dict[type[FromServer], Any] = {}
        self._heard_ms: dict[type[FromServer], float] = {}
        self._unread: defaultdict[type[FromServer], deque[Any]] = defaultdict(lambda: deque(maxlen=MOST_UNREAD))

    def add(self, message: FromServer, now_ms: float) -> None:
        self.count += 1
        kind = type(message)
        self._latest[kind], self._heard_ms[kind] = message, now_ms
        self._unread[kind].append(message)

    def latest(self, kind: type[M]) -> M | None:
        return self._latest.get(kind)

    def heard_ms(self, kind: type[FromServer]) -> float:
        """When the latest message of a kind arrived. Any countdown in that message runs from then."""
        return self._heard_ms.get(kind, 0.0)

    def take(self, kind: type[M]) -> list[M]:
        """The messages of a kind that have arrived since the last call, oldest first."""
        return list(self._unread.pop(kind, ()))

    def forget(self, kind: type[FromServer]) -> None:
        self._latest.pop(kind, None)
        self._unread.pop(kind, None)

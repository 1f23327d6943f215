"""What a model shows from elsewhere, such as a server's routes."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Generic, TypeVar

from deadheat_client.address import Address
from deadheat_client.presentation.models.model import Model
from deadheat_client.presentation.wording import sentence
from deadheat_client.routes import Route

T = TypeVar("T")
Start = Callable[[Callable[[T], object], Callable[[str], object]], object]
"""Begins the work, given what to call with its outcome and what with the reason for a failure."""

_RETRY_MS = 3000


class Feed(Generic[T]):
    """Fetched in the background: once, or every so often, and again after a failure."""

    def __init__(self, model: Model, what: str, start: Start[T], every_ms: float = inf) -> None:
        self.value: T | None = None
        self.failure: str | None = None
        self._now_ms, self._what, self._start, self._every_ms = model.platform.now_ms, what, start, every_ms
        self._due_ms = 0.0
        self._wanted = 0

    @classmethod
    def of(
        cls, model: Model, what: str, address: Address, route: Callable[[], Route[T]], every_ms: float = inf
    ) -> "Feed[T]":
        return cls(model, what, lambda done, failed: model.fetch(address, route(), done, failed), every_ms)

    @property
    def absence(self) -> str:
        """Why there is no value yet."""
        return f"{sentence(self.failure)}\nTrying again…" if self.failure else f"Fetching {self._what}…"

    def update(self, now_ms: float) -> None:
        if now_ms >= self._due_ms:
            self._due_ms = inf
            self._start(partial(self._arrived, self._wanted), partial(self._failed, self._wanted))

    def reload(self) -> None:
        """What is wanted has changed, so the old answer and any on its way are wrong."""
        self._wanted += 1
        self.value, self.failure, self._due_ms = None, None, 0.0

    def _arrived(self, wanted: int, value: T) -> None:
        if wanted == self._wanted:
            self.value, self.failure, self._due_ms = value, None, self._now_ms() + self._every_ms

    def _failed(self, wanted: int, reason: str) -> None:
        if wanted == self._wanted:
            self.value, self.failure, self._due_ms = None, reason, self._now_ms() + _RETRY_MS


class Pages:
    """Which part of a long list is on show."""

    def __init__(self, size: int, on_turn: Callable[[], object] = lambda: None) -> None:
        self.size = size
        self.page = self.total = 0
        self._on_turn = on_turn

    @property
    def offset(self) -> int:
        return self.page * self.size

    @property
    def count(self) -> int:
        return max(-(-self.total // self.size), 1)

    def set_total(self, total: int) -> None:
        self.total = total
        self.turn_to(min(self.page, self.count - 1))

    def turn(self, by: int) -> None:
        if 0 <= self.page + by < self.count:
            self.turn_to(self.page + by)

    def turn_to(self, page: int) -> None:
        if page != self.page:
            self.page = page
            self._on_turn()

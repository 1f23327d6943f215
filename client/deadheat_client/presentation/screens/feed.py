"""What a model shows from elsewhere, such as a server's routes."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Generic, TypeVar

from deadheat_client.address import Address
from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Line, Row, Widget, problem, waiting
from deadheat_client.routes import Route
from deadheat_protocol.language import capitalised, tr

T = TypeVar("T")
Start = Callable[[Callable[[T], object], Callable[[str], object]], object]
"""Begins a feed's work, given what to call with its outcome and what with the reason for a failure."""

_RETRY_MS = 3000


class Feed(Generic[T]):
    """A value that is fetched in the background: once, or every so often, and again after a failure."""

    def __init__(self, model: Model, start: Start[T], every_ms: float = inf) -> None:
        self.value: T | None = None
        self.failure: str | None = None
        self._now_ms, self._start, self._every_ms = model.platform.now_ms, start, every_ms
        self._due_ms = 0.0
        self._wanted = 0

    @classmethod
    def of(cls, model: Model, address: Address, route: Callable[[], Route[T]], every_ms: float = inf) -> "Feed[T]":
        return cls(model, lambda done, failed: model.fetch(address, route(), done, failed), every_ms)

    @property
    def absence(self) -> str:
        """Why there is no value yet."""
        return f"{capitalised(self.failure)}\n{tr('Trying again…')}" if self.failure else tr("Loading…")

    def instead(self) -> Widget | None:
        """What a layout shows in place of a value that has not come. None once it has."""
        if self.value is not None:
            return None
        return problem(self.absence) if self.failure else waiting(self.absence)

    def update(self, now_ms: float) -> None:
        if now_ms >= self._due_ms:
            self._due_ms = inf
            self._start(partial(self._arrived, self._wanted), partial(self._failed, self._wanted))

    def reload(self) -> None:
        """Fetch afresh because the question has changed. The old answer, and any on its way, are dropped."""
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

    def pager(self) -> Widget | None:
        """The buttons that turn the page, if there is more than one."""
        if self.count == 1:
            return None
        earlier = partial(self.turn, -1) if self.page else None
        later = partial(self.turn, 1) if self.page + 1 < self.count else None
        return Row(
            Action("previous_page", tr("Previous page"), earlier, icon=icons.LEFT, brief=True),
            Line(tr("{page} of {pages}", page=self.page + 1, pages=self.count)),
            Action("next_page", tr("Next page"), later, icon=icons.RIGHT, brief=True),
            small=True,
        )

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

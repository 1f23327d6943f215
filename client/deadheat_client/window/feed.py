"""Something that a screen shows from a server's routes."""

from collections.abc import Callable
from math import inf
from typing import Generic

from deadheat_client.clock import local_ms
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Box, Rect
from deadheat_client.window.dialogs import sentence
from deadheat_client.window.screen import Screen
from deadheat_client.window.task import Outcome, Task
from deadheat_client.window.toolkit.ui import Ui

_RETRY_MS = 3000


class Feed(Generic[Outcome]):
    """Fetched in the background: once, or every so often, and again after a failure."""

    def __init__(self, screen: Screen, fetch: Callable[[], Outcome], every_ms: float = inf) -> None:
        self.value: Outcome | None = None
        self._screen, self._fetch, self._every_ms = screen, fetch, every_ms
        self._failure: str | None = None
        self._task: Task[Outcome] | None = None
        self._due_ms = 0.0

    def update(self, now_ms: float) -> None:
        if now_ms >= self._due_ms:
            self._due_ms = inf
            self._task = self._screen.work(self._fetch, self._arrived, self._failed)

    def reload(self) -> None:
        """What is wanted has changed, so the old answer and any on its way are wrong."""
        if self._task:
            self._task.cancel()
        self.value, self._failure, self._due_ms = None, None, 0.0

    def draw_absence(self, ui: Ui, box: Box, what: str) -> None:
        """Say why there is no value yet."""
        ui.panel(box, None)
        inside = Rect(*box).inflate(-32, -16)
        if self._failure:
            ui.paragraph(f"{sentence(self._failure)}\nTrying again…", inside, theme.SMALL, theme.ORANGE, centred=True)
        else:
            ui.paragraph(f"Fetching {what}…", inside, centred=True)

    def _arrived(self, value: Outcome) -> None:
        self.value, self._failure, self._due_ms = value, None, local_ms() + self._every_ms

    def _failed(self, reason: str) -> None:
        self.value, self._failure, self._due_ms = None, reason, local_ms() + _RETRY_MS

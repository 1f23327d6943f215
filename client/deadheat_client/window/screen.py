"""What every screen is: one entry in the window's stack."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pygame

from deadheat_client.window.task import Outcome, Task
from deadheat_client.window.toolkit.controls import Controls
from deadheat_client.window.toolkit.ui import Ui

if TYPE_CHECKING:
    from deadheat_client.window.app import App


class Screen:
    """The top screen gets the input. It is drawn after input or `App.redraw`, and otherwise idles."""

    playing = False
    """Draw at the frame cap, and poll for input between frames so that its stamps are exact."""

    refresh_ms: float | None = None
    """Draw at least this often."""

    overlay = False
    """The screen underneath is drawn first."""

    cursor: int = pygame.SYSTEM_CURSOR_ARROW
    """The pointer's shape, except over a control."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.controls = Controls(lambda: app.sound.play("select"))
        self.tasks: list[Task[Any]] = []

    @property
    def on_top(self) -> bool:
        return self.app.screens[-1:] == [self]

    def draw(self, ui: Ui, now_ms: float) -> None:
        """Paint the whole window, unless this is an overlay."""
        raise NotImplementedError

    def update(self, now_ms: float) -> None:
        """Called before each frame and many times a second when idle, on covered screens too."""

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        """See an event, stamped as it was polled. True keeps it from the controls, and Escape from `back`."""
        return False

    def back(self) -> None:
        """Escape."""
        self.close()

    def entered(self) -> None:
        """It has become the top screen, for the first time or again."""

    def covered(self) -> None:
        """Another screen has been put on top."""

    def closed(self) -> None:
        """It has left the stack, or the window is closing: release what it holds."""

    def quit_warning(self) -> str | None:
        """What would be lost by closing the window now."""
        return None

    def close(self) -> None:
        """Leave the stack, with every screen above."""
        self.app.remove(self)

    def work(
        self,
        call: Callable[[], Outcome],
        done: Callable[[Outcome], object],
        failed: Callable[[str], object] | None = None,
    ) -> Task[Outcome]:
        """Make a blocking call in the background. A failure is shown as a toast unless `failed` takes it."""
        task = Task(call, done, failed or self.app.warn)
        self.tasks.append(task)
        return task

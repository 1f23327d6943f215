"""What every model is, and the stack of them as a model sees it."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.platform import Desktop, Platform, Task
from deadheat_client.presentation.theme import Colour
from deadheat_client.routes import Route

T = TypeVar("T")


class Action(NamedTuple):
    """Something to press. With nothing to run it is shown, but disabled."""

    label: str
    run: Callable[[], object] | None


class App(Protocol):
    """The `Navigator`."""

    platform: Platform
    models: list["Model"]
    shown_ms: float

    @property
    def name(self) -> str: ...

    def rename(self, name: str) -> None: ...

    def push(self, model: "Model") -> None: ...

    def remove(self, model: "Model") -> None: ...

    def pop_to(self, model: "Model") -> None: ...

    def redraw(self) -> None: ...

    def toast(self, message: str, colour: Colour = theme.CYAN) -> None: ...

    def warn(self, message: str) -> None: ...

    def quit(self) -> None: ...


class Model:
    """One entry in the stack. The top one gets the input. It is shown afresh after input or `App.redraw`."""

    playing = False
    """Presses are being timed, so draw every frame and stamp input exactly."""
    refresh_ms: float | None = None
    """Show it afresh at least this often."""
    overlay = False
    """It lies over the one underneath, which is still seen."""

    def __init__(self, app: App) -> None:
        self.app, self.platform = app, app.platform
        self.profile, self.sound = app.platform.profile, app.platform.sound
        self.tasks: list[Task[Any]] = []

    @property
    def on_top(self) -> bool:
        return self.app.models[-1:] == [self]

    @property
    def desktop(self) -> Desktop:
        """For the models that a browser never opens."""
        assert self.platform.desktop is not None
        return self.platform.desktop

    def update(self, now_ms: float) -> None:
        """Called before each frame and many times a second when idle, on covered models too."""

    def shortcut(self, key: str, now_ms: float) -> bool:
        """A key by its name, such as "m", "space", "left" or ",". True if it did something."""
        return False

    def back(self) -> None:
        """Escape."""
        self.close()

    def entered(self) -> None:
        """It has become the top one, for the first time or again."""

    def covered(self) -> None:
        """Another has been put on top."""

    def looked_away(self) -> None:
        """The window or the tab has lost the player's attention."""

    def closed(self) -> None:
        """It has left the stack, or the client is closing: release what it holds."""

    def quit_warning(self) -> str | None:
        """What would be lost by closing the client now."""
        return None

    def close(self) -> None:
        """Leave the stack, with every model above."""
        self.app.remove(self)

    def opener(self, model: Callable[..., "Model"], *arguments: object, **options: object) -> Callable[[], None]:
        """What an action runs to open another model."""
        return lambda: self.app.push(model(self.app, *arguments, **options))

    def work(self, call: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        """Make a slow call. Nothing is heard of it once this model has closed."""
        self.tasks.append(task := Task(done, failed))
        self.platform.work(call, task)

    def fetch(
        self, address: Address, route: Route[T], done: Callable[[T], object], failed: Callable[[str], object]
    ) -> None:
        self.tasks.append(task := Task(done, failed))
        self.platform.fetch(address, route, task)

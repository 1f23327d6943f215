"""The base class of every screen's model, and the stack of models as one of them sees it."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.device import Device
from deadheat_client.presentation.geometry import Point
from deadheat_client.presentation.platform import Desktop, Platform, Task
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.guard import Guard
from deadheat_client.presentation.ui.screens import Screen
from deadheat_client.routes import Route

T = TypeVar("T")


class App(Protocol):
    """The `Navigator`."""

    platform: Platform
    models: list["Model"]
    shown_ms: float
    pointer: Point | None
    guard: Guard
    device: Device

    @property
    def name(self) -> str: ...

    def rename(self, name: str) -> None: ...

    def push(self, model: "Model") -> None: ...

    def remove(self, model: "Model") -> None: ...

    def pop_to(self, model: "Model") -> None: ...

    @property
    def path(self) -> str: ...

    def redraw(self) -> None: ...

    def toast(self, message: str, colour: Colour = theme.CYAN) -> None: ...

    def warn(self, message: str) -> None: ...

    def quit(self) -> None: ...


class Model:
    """One screen in the stack. The top one gets the input. It is laid out afresh after input or `App.redraw`."""

    playing = False
    """True while presses are being timed, so that the front end draws every frame and stamps input exactly."""
    refresh_ms: float | None = None
    """The screen is drawn again at least this often."""
    overlay = False
    """True for a dialog, under which the screen before is still seen."""
    asked_for = True
    """False for a screen that comes unasked, which a key that was meant for the one before must not dismiss."""

    def __init__(self, app: App) -> None:
        self.app, self.platform = app, app.platform
        self.profile, self.sound = app.platform.profile, app.platform.sound
        self.tasks: list[Task[Any]] = []

    @property
    def on_top(self) -> bool:
        return self.app.models[-1:] == [self]

    @property
    def desktop(self) -> Desktop:
        """The desktop's abilities, for the screens that a browser never opens."""
        assert self.platform.desktop is not None
        return self.platform.desktop

    @property
    def path(self) -> str | None:
        """The path and query that open this screen again, for a browser's address bar. Most screens have none."""
        return None

    @property
    def shown_player(self) -> tuple[str, str] | None:
        """The id and the game, if this is a player's profile. It may lie over any link, so it has no path."""
        return None

    @property
    def calls_player(self) -> str:
        """Why a player who is looking elsewhere is wanted here, for the title of a hidden tab."""
        return ""

    def layout(self, now_ms: float) -> Screen:
        raise NotImplementedError

    def update(self, now_ms: float) -> None:
        """Follow the time and the news. This is called before each frame and often when idle, on covered models too."""

    def shortcut(self, key: str, now_ms: float) -> bool:
        """Take a key by its name, such as "m", "space", "left" or ",". True if it did something."""
        return False

    def press_at(self, position: Point, at_ms: float) -> bool:
        """Take a click or a touch on a playfield, in the painter's pixels. True if it was a move in a game."""
        return False

    def press_key(self, scancode: int, at_ms: float) -> bool:
        """Take a key by where it lies, before `shortcut` is asked. True if it was used."""
        return False

    def stir(self, now_ms: float) -> None:
        """Someone has moved the pointer or pressed a key."""

    def back(self) -> None:
        """Go back, as Escape and a browser's Back button ask."""
        self.close()

    def entered(self) -> None:
        """This screen has become the top one, for the first time or again."""

    def covered(self) -> None:
        """Another screen has been put on top of this one."""

    def looked_away(self) -> None:
        """The window or the tab has lost the player's attention."""

    def closed(self) -> None:
        """This screen has left the stack, or the client is closing: release what it holds."""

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

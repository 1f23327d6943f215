"""What a front end supplies to the models. Everything that waits, or touches the world, is behind it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from deadheat_client.address import Address
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.profile import PlayerProfile
from deadheat_client.presentation.sound.speaker import Speaker
from deadheat_client.progress.history import History
from deadheat_client.routes import Route
from deadheat_client.session import Session
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.match.replay import Replay

T = TypeVar("T")


class Task(Generic[T]):
    """Work under way. The platform ends it from any thread, and its model hears of that at its next update."""

    def __init__(self, done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        self._done, self._failed = done, failed
        self._report: Callable[[], object] | None = None

    def run(self, call: Callable[[], T]) -> None:
        """End it with whatever the call returns or raises. Only a `DeadHeatError` is a failure; the rest are bugs."""
        try:
            self._report = partial(self._done, call())
        except DeadHeatError as error:
            self._report = partial(self._failed, str(error))
        except Exception as error:
            self._report = partial(_raise, error)

    @property
    def ended(self) -> bool:
        return self._report is not None

    def report(self) -> None:
        if self._report:
            self._report()


class Online(Protocol):
    """A session, kept connected."""

    def session(self) -> AbstractContextManager[Session]:
        """What is asked of the session is sent on leaving the block."""

    def close(self) -> None: ...


class Camera(Protocol):
    """Takes one clip, and saves it as a file."""

    def take(self, now_ms: float) -> int:
        """Go on taking the clip, and return the match time that has been reached."""

    def save(self, task: Task[str]) -> None:
        """Save the finished clip. The task is given the file's name."""

    def close(self) -> None: ...


class Platform(Protocol):
    @property
    def profile(self) -> PlayerProfile: ...

    @property
    def sound(self) -> Speaker: ...

    @property
    def history(self) -> History: ...

    @property
    def desktop(self) -> "Desktop | None":
        """What only the window can do. It is None in a browser."""

    @property
    def web(self) -> "Web | None":
        """What only a browser can do. It is None in the window."""

    @property
    def full_screen(self) -> bool | None:
        """Whether the game fills the screen. None if it cannot."""

    def set_full_screen(self, on: bool) -> None: ...

    @property
    def match_limit_ms(self) -> int:
        """A cap on the length of a match against a bot, or 0."""

    def now_ms(self) -> float:
        """The local clock, which also times presses and messages."""

    def connect(self, address: Address, name: str | None) -> Online:
        """Log in with the profile's key under this name or, with none, only watch."""

    def fetch(self, address: Address, route: Route[T], task: Task[T]) -> None: ...

    def work(self, call: Callable[[], T], task: Task[T]) -> None:
        """Make a slow call, in the background if that can be done."""

    @property
    def has_camera(self) -> bool: ...

    def camera(self, clip: Clip) -> Camera: ...

    def key_label(self, scancode: int) -> str:
        """What the player's own keyboard prints on a key."""

    def copy(self, text: str) -> None:
        """Put text on the clipboard."""


class Web(Protocol):
    """What only a page in a browser has."""

    @property
    def server(self) -> Address: ...

    def leave(self, path: str) -> None:
        """Leave the client for one of the server's own pages."""

    def save_file(self, name: str, data: bytes) -> None:
        """Offer a file to download."""

    def renew_cookie(self) -> None:
        """Ask for the cookie that brings the present player back if the browser loses its storage."""

    def read_key(self, content: bytes) -> Callable[[], None] | None:
        """What makes the key in a file the player's own. None if it already is."""


class ChildProcess(Protocol):
    """A program that the client has started."""

    @property
    def running(self) -> bool: ...

    def check(self) -> None:
        """Raise a `DeadHeatError` with its last words, if it has failed."""

    def stop(self, *, wait: bool = True) -> None: ...


class LanServer(ChildProcess, Protocol):
    moderator_secret: str

    def wait_ready(self) -> Address: ...


class DemoShow(Protocol):
    def start(self) -> Address: ...

    def check(self) -> None: ...

    def stop(self, *, wait: bool = True) -> None: ...


class Found(Protocol):
    """A server on the LAN."""

    @property
    def name(self) -> str: ...
    @property
    def address(self) -> Address: ...
    @property
    def players(self) -> int: ...
    @property
    def ping_ms(self) -> int: ...


class Search(Protocol):
    problem: str | None

    def servers(self) -> Sequence[Found]: ...

    def close(self) -> None: ...


class Desktop(Protocol):
    """What only an installed client can do. `reach`, `read_replay`, `wait_ready` and `start` block."""

    @property
    def folder(self) -> Path: ...

    @property
    def search_advice(self) -> str: ...

    @property
    def demo_lag_ms(self) -> int: ...

    def reach(self, typed: str) -> Address: ...

    def open_link(self, url: str) -> bool:
        """Open a page in the player's browser. It blocks, and is False if there is none."""

    def pasted_text(self) -> str: ...

    def search_lan(self) -> Search: ...

    def start_lan_server(self, name: str) -> LanServer: ...

    def start_bot(self, address: Address, game: str, skill: str, room: str, name: str) -> ChildProcess: ...

    def start_demo(self, game: str) -> DemoShow: ...

    def adopt_key(self, path: Path) -> Path | None:
        """Become the player of a key file. Gives where the old key is kept, if that was another player's."""

    def save_file(self, name: str, data: bytes) -> Path:
        """Write a file in the profile's folder."""

    def replay_files(self) -> list[Path]: ...

    def read_replay(self, path: Path) -> Replay: ...


def _raise(error: Exception) -> None:
    raise error

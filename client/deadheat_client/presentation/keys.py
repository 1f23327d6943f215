"""Keys by where they lie, whatever is printed on them: USB HID usages, which are also SDL's scancodes."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from deadheat_protocol.language import tr

SPACE = 44
FOR_MENUS = frozenset([40, 41, 68, 88])
"""Enter, Escape, F11 and the keypad's Enter."""


def at(cap: str) -> int:
    """The key that has this letter or digit on a US keyboard."""
    return 4 + "ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890".index(cap)


def label(scancode: int, printed: Callable[[int], str]) -> str:
    """A key's name. Nothing is printed on the space bar, so its name is a word of the player's language."""
    return tr("Space") if scancode == SPACE else printed(scancode)


class _Key(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def scancode(self) -> int: ...


class _Game(Protocol):
    """A view. The views import this module, so it cannot import them."""

    @property
    def keys(self) -> Iterable[_Key]: ...


def bound(view: _Game, bindings: Mapping[str, int]) -> dict[str, int]:
    """The key for each of a game's actions, by the action's name."""
    return {key.name: bindings.get(key.name, key.scancode) for key in view.keys}

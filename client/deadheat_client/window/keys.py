"""Play keys are bound by position, and named by what the player's own keyboard prints on them."""

from functools import cache

import pygame

from deadheat_client.presentation.views.view import AnyView
from deadheat_client.profile import Profile

_SCANCODES = 512
_UNPRINTED = 1 << 30
"""SDL's key code for a key that types nothing is this plus its scancode."""

_LAST_LETTER = 0x1100
"""Past every alphabet that keyboards type without an input method."""


def scancodes(view: AnyView, profile: Profile) -> dict[str, int]:
    """The key that is bound to each of a game's actions, by the action's name."""
    return {key.name: profile.preferences.bindings.get(key.name, key.scancode) for key in view.keys}


@cache
def key_label(scancode: int) -> str:
    name = pygame.key.name(layout().get(scancode, _UNPRINTED + scancode), use_compat=False) or f"Key {scancode}"
    return name.upper() if len(name) == 1 and len(name.upper()) == 1 else name


def forget_layout() -> None:
    layout.cache_clear()
    key_label.cache_clear()


@cache
def layout() -> dict[int, int]:
    """Key codes by scancode."""
    # pygame only maps the other way, and only as the index into its table of pressed keys.
    scancode_of = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    return {int(scancode_of[code]): code for code in range(1, _LAST_LETTER) if scancode_of[code]}

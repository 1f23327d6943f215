"""Play keys are bound by position, and named by what the player's own keyboard prints on them."""

from functools import cache

import pygame

_SCANCODES = 512
_LAST_ASCII = 127
_UNPRINTED = 1 << 30
"""SDL's key code for a key that types nothing is this plus its scancode."""

_LAST_LETTER = 0x1100
"""Past every alphabet that keyboards type without an input method."""


@cache
def key_label(scancode: int) -> str:
    name = pygame.key.name(layout().get(scancode, _UNPRINTED + scancode), use_compat=False) or f"Key {scancode}"
    return name.upper() if len(name) == 1 and len(name.upper()) == 1 else name


def shortcut_name(event: pygame.Event) -> str:
    """A key as `Model.shortcut` names it. On a layout without Latin letters, a letter goes by its place."""
    if event.key > _LAST_ASCII and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z:
        return chr(ord("a") + event.scancode - pygame.KSCAN_A)
    return pygame.key.name(event.key).strip("[]")


def forget_layout() -> None:
    layout.cache_clear()
    key_label.cache_clear()


@cache
def layout() -> dict[int, int]:
    """Key codes by scancode."""
    # pygame only maps the other way, and only as the index into its table of pressed keys.
    scancode_of = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    return {int(scancode_of[code]): code for code in range(1, _LAST_LETTER) if scancode_of[code]}

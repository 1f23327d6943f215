"""The look of the window: the shared palette, and the sizes that every screen uses."""

from functools import lru_cache

from deadheat_protocol.palette import (
    BLACK,
    CANVAS,
    CHARTREUSE,
    CYAN,
    GOLD,
    GREEN,
    LINE,
    MAGENTA,
    MUTED,
    NAVY,
    ORANGE,
    PANEL,
    RED,
    SEAT_COLOURS,
    TEXT,
    VIOLET,
    WHITE,
    Colour,
)

__all__ = [
    "BLACK",
    "CANVAS",
    "CHARTREUSE",
    "CYAN",
    "GOLD",
    "GREEN",
    "LINE",
    "MAGENTA",
    "MUTED",
    "NAVY",
    "ORANGE",
    "PANEL",
    "RED",
    "SEAT_COLOURS",
    "TEXT",
    "VIOLET",
    "WHITE",
    "Colour",
]

SMALLEST_WINDOW = (800, 450)

STAGE = (1280, 720)
"""Screens are laid out in these units, and drawn at whatever size the window really has."""

MARGIN = 56
GAP = 16
CORNER = 10
CONTROL_HEIGHT = 52

SMALL = 17
BODY = 21
LARGE = 28
TITLE = 40

SPINNER_MS = 250


@lru_cache(maxsize=4096)
def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that is `share` of the way from `start` to `end`."""
    share = min(max(share, 0.0), 1.0)
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def dim(colour: Colour, strength: float) -> Colour:
    return mix((0, 0, 0), colour, strength)

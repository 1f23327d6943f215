"""The look of the game: the shared palette, and the sizes that every screen uses."""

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

CORNER = 10

SMALL = 17
BODY = 21
LARGE = 28

SPINNER_MS = 250


@lru_cache(maxsize=4096)
def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour that is `share` of the way from `start` to `end`."""
    if not 0 < share < 1:
        return end if share >= 1 else start
    (red, green, blue), (to_red, to_green, to_blue) = start, end
    return (
        round(red + (to_red - red) * share),
        round(green + (to_green - green) * share),
        round(blue + (to_blue - blue) * share),
    )


def dim(colour: Colour, strength: float) -> Colour:
    return mix((0, 0, 0), colour, strength)

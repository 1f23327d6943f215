"""The few marks that all painting comes down to, made straight on a pygame surface."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import pygame

from deadheat_client.presentation.geometry import Box, Point
from deadheat_client.presentation.theme import Colour

Pixels = tuple[int, int, int, int]
"""A box of whole pixels."""
Draw = Callable[..., None]
"""Makes a mark, given a surface, the box that holds all of it, and its details."""

_SHEET_ROWS = 16


class Canvas:
    """A surface to mark. An image that is given to it must not be changed afterwards. Opacities run from 0 to 255."""

    def __init__(self, surface: pygame.Surface) -> None:
        self._surface = surface
        self.size = surface.get_size()

    def clip(self) -> Pixels:
        return pixels(self._surface.get_clip())

    def set_clip(self, box: Pixels) -> None:
        self._surface.set_clip(box)

    def mark(self, draw: Draw, box: Pixels, *details: Hashable) -> None:
        draw(self._surface, box, *details)

    def part(self, facts: Hashable, draw: Callable[[], None]) -> None:
        """Marks that `draw` makes, and that are the same whenever the facts are."""
        draw()

    def blit(self, image: pygame.Surface, x: int, y: int, flags: int = 0, opacity: int = 255) -> None:
        self.mark(_blit, (x, y, image.width, image.height), image, flags, opacity)

    def fill(self, box: Box | pygame.Rect, colour: Colour, flags: int = 0) -> None:
        if (area := pixels(box))[2] > 0 and area[3] > 0:
            self.mark(_fill, area, colour, flags)

    def wash(self, box: Box, colour: Colour, opacity: int) -> None:
        if (area := pixels(box))[2] > 0 and area[3] > 0:
            self.mark(_wash, area, colour, opacity)

    def circle(self, centre: Point, radius: float, colour: Colour, width: int, smooth: bool) -> None:
        """Draw a circle: filled, or as a ring if it has a width."""
        x, y, radius = int(centre[0]), int(centre[1]), int(radius)
        box = x - radius - 2, y - radius - 2, 2 * radius + 5, 2 * radius + 5
        self.mark(circle, box, x, y, radius, width, colour, smooth)

    def line(self, start: Point, end: Point, colour: Colour, width: int) -> None:
        self.mark(line, around_line(start, end, width), *start, *end, width, colour)


def pixels(box: Box | pygame.Rect) -> Pixels:
    x, y, width, height = box
    return int(x), int(y), int(width), int(height)


def around_line(start: Point, end: Point, width: int) -> Pixels:
    (x, y), (to_x, to_y), reach = start, end, width + 2
    left, top = int(min(x, to_x)) - reach, int(min(y, to_y)) - reach
    return left, top, int(max(x, to_x)) + reach + 1 - left, int(max(y, to_y)) + reach + 1 - top


def circle(
    surface: pygame.Surface, _: Pixels, x: int, y: int, radius: int, width: int, colour: Colour, smooth: bool
) -> None:
    (pygame.draw.aacircle if smooth else pygame.draw.circle)(surface, colour, (x, y), radius, width)


def line(
    surface: pygame.Surface, _: Pixels, x: float, y: float, to_x: float, to_y: float, width: int, colour: Colour
) -> None:
    pygame.draw.aaline(surface, colour, (x, y), (to_x, to_y), width)


def _blit(surface: pygame.Surface, box: Pixels, image: pygame.Surface, flags: int, opacity: int) -> None:
    if opacity == 255:
        surface.blit(image, box, None, flags)
    else:
        image.set_alpha(opacity)
        surface.blit(image, box, None, flags)
        image.set_alpha(255)


def _fill(surface: pygame.Surface, box: Pixels, colour: Colour, flags: int) -> None:
    # Left to itself, `fill` moves a box that starts left of the surface instead of clipping it.
    surface.fill(colour, surface.get_clip().clip(box), flags)


def _wash(surface: pygame.Surface, box: Pixels, colour: Colour, opacity: int) -> None:
    x, top, width, height = surface.get_clip().clip(box)
    sheet, bottom = _sheet(surface.width, colour, opacity), top + height
    for y in range(top, bottom, _SHEET_ROWS):
        surface.blit(sheet, (x, y), (0, 0, width, min(bottom - y, _SHEET_ROWS)))


@lru_cache(maxsize=8)
def _sheet(width: int, colour: Colour, opacity: int) -> pygame.Surface:
    """Alpha in each pixel blits three times as fast as alpha for the whole surface."""
    sheet = pygame.Surface((width, _SHEET_ROWS), pygame.SRCALPHA)
    sheet.fill((*colour, opacity))
    return sheet

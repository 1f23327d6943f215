"""The painter's neon shapes, as images on a canvas. Whatever is slow to make is made once and kept."""

from functools import lru_cache

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Box, Point, Polygon
from deadheat_client.presentation.theme import Colour
from deadheat_client.window.canvas import Canvas, pixels

Pieces = tuple[tuple[pygame.Surface, tuple[int, int]], ...]

_SUPERSAMPLE = 3
_CORNERS = (0, 0), (0, 1), (1, 0), (1, 1)

# Up to this area, one kept sprite is cheaper than a panel's ten pieces.
_SMALL_PANEL_PX = 12_000

# Up to this radius, a filled circle is kept as a sprite.
_SMALL_DISC_PX = 100

# A fading glow takes this many strengths, so that its sprites can be reused.
_STRENGTHS = 16


def gradient(canvas: Canvas, box: Box, top: Colour, bottom: Colour) -> None:
    x, y, width, height = pixels(box)
    canvas.blit(_gradient((width, height), top, bottom), x, y)


def glow(canvas: Canvas, centre: Point, radius: float, colour: Colour, strength: float) -> None:
    if radius >= 1 and (steps := round(strength * _STRENGTHS)) > 0:
        radius = round(radius)
        x, y = int(centre[0]) - radius, int(centre[1]) - radius
        canvas.blit(_glow(radius, colour, steps), x, y, pygame.BLEND_RGB_ADD)


def halo(canvas: Canvas, box: Box, colour: Colour, spread: float, corner: float, strength: float) -> None:
    area, reach = pygame.Rect(box), max(round(spread), 1)
    if any(light := theme.dim(colour, round(strength * 0.55 * _STRENGTHS) / _STRENGTHS)):
        for piece, (x, y) in _halo(area.size, light, reach, round(corner)):
            canvas.blit(piece, area.x - reach + x, area.y - reach + y, pygame.BLEND_RGB_ADD)


def panel(canvas: Canvas, box: Box, fill: Colour | None, edge: Colour | None, corner: float, width: float) -> None:
    area = pygame.Rect(box)
    if area.width < 2 or area.height < 2:
        return
    if area.width * area.height <= _SMALL_PANEL_PX:
        canvas.blit(_small_panel(area.size, fill, edge, corner, width), area.x, area.y)
    else:
        _draw_panel(canvas, area, fill, edge, corner, width)


@lru_cache(maxsize=128)
def _small_panel(
    size: tuple[int, int], fill: Colour | None, edge: Colour | None, corner: float, width: float
) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA)
    _draw_panel(Canvas(image), image.get_rect(), fill, edge, corner, width)
    return image


def _draw_panel(
    canvas: Canvas, area: pygame.Rect, fill: Colour | None, edge: Colour | None, corner: float, width: float
) -> None:
    line = max(round(width), 1)
    side = min(max(round(corner), line), min(area.size) // 2)
    bands = (area.inflate(-2 * side, 0), area.inflate(0, -2 * side))
    if fill:
        for band in bands:
            canvas.fill(band, fill)
    if edge:
        tall, wide = bands
        for strip in (
            (tall.x, tall.y, tall.w, line),
            (tall.x, tall.bottom - line, tall.w, line),
            (wide.x, wide.y, line, wide.h),
            (wide.right - line, wide.y, line, wide.h),
        ):
            canvas.fill(strip, edge)
    for corner_image, (right, low) in zip(_corners(side, fill, edge, line), _CORNERS, strict=True):
        canvas.blit(corner_image, area.x + right * (area.w - side), area.y + low * (area.h - side))


def disc(canvas: Canvas, centre: Point, radius: float, colour: Colour, width: float, smooth: bool) -> None:
    if 1 <= radius < _SMALL_DISC_PX and smooth and not width:
        reach = int(radius) + 1
        canvas.blit(_disc(int(radius), colour), int(centre[0]) - reach, int(centre[1]) - reach)
    elif radius >= 1:
        canvas.circle(centre, radius, colour, max(round(width), 1) if width else 0, smooth)


def shape(
    canvas: Canvas, polygons: tuple[Polygon, ...], centre: Point, radius: float, colour: Colour, alpha: float
) -> None:
    radius = round(radius) or 1
    x, y = round(centre[0]) - radius, round(centre[1]) - radius
    canvas.blit(_shape(polygons, radius, colour), x, y, 0, opacity(alpha))


def polygon(canvas: Canvas, corners: Polygon, colour: Colour, alpha: float) -> None:
    sprite, (x, y) = _polygon(corners, colour)
    canvas.blit(sprite, x, y, 0, opacity(alpha))


def opacity(alpha: float) -> int:
    """An alpha from 0 to 1 as pygame takes it."""
    return 255 if alpha >= 1 else round(255 * alpha) if alpha > 0 else 0


def forget_sizes() -> None:
    """Free the large images made for a window size that is gone."""
    for images in (_polygon, _gradient, _glow, _white_glow, _halo):
        images.cache_clear()


@lru_cache(maxsize=12)
def _gradient(size: tuple[int, int], top: Colour, bottom: Colour) -> pygame.Surface:
    column = pygame.Surface((1, size[1]))
    for y in range(size[1]):
        column.set_at((0, y), theme.mix(top, bottom, y / size[1]))
    return pygame.transform.scale(column, size)


@lru_cache(maxsize=256)
def _glow(radius: int, colour: Colour, steps: int) -> pygame.Surface:
    sprite = _white_glow(radius).copy()
    sprite.fill(theme.dim(colour, steps / _STRENGTHS), special_flags=pygame.BLEND_RGB_MULT)
    return sprite


@lru_cache(maxsize=32)
def _white_glow(radius: int) -> pygame.Surface:
    rings = 48
    sprite = pygame.Surface((2 * rings, 2 * rings))
    for ring in range(rings, 0, -1):
        pygame.draw.circle(sprite, theme.dim((255, 255, 255), (1 - ring / rings) ** 2), (rings, rings), ring)
    return pygame.transform.smoothscale(sprite, (2 * radius, 2 * radius))


@lru_cache(maxsize=256)
def _halo(size: tuple[int, int], light: Colour, reach: int, corner: int) -> Pieces:
    """A frame's glow, as corners and sides only. Adding the dark middle of a large frame would cost more than all the
    rest.
    """
    half = min(max(corner, reach), min(size) // 2) + reach
    tile = pygame.Surface((2 * half + 1, 2 * half + 1))
    for inset in range(min(2 * reach, half) + 1):
        colour = theme.dim(light, (1 - abs(inset - reach) / reach) ** 2.5)
        ring = tile.get_rect().inflate(-2 * inset, -2 * inset)
        pygame.draw.rect(tile, colour, ring, border_radius=max(corner + reach - inset, 0))
    columns, rows = (
        ((0, half, 0, half), (half, 1, half, span - 2 * half), (half + 1, half, span - half, half))
        for span in (size[0] + 2 * reach, size[1] + 2 * reach)
    )
    return tuple(
        (pygame.transform.scale(tile.subsurface(from_x, from_y, from_w, from_h), (w, h)), (x, y))
        for from_x, from_w, x, w in columns
        for from_y, from_h, y, h in rows
        if w > 0 and h > 0 and (from_x, from_y) != (half, half)
    )


@lru_cache(maxsize=512)
def _corners(side: int, fill: Colour | None, edge: Colour | None, line: int) -> list[pygame.Surface]:
    radius = side * _SUPERSAMPLE
    outer = edge or fill or theme.BLACK
    large = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    large.fill((*outer, 0))
    pygame.draw.circle(large, outer, (radius, radius), radius)
    pygame.draw.circle(large, fill or (*outer, 0), (radius, radius), radius - line * _SUPERSAMPLE)
    whole = pygame.transform.smoothscale(large, (2 * side, 2 * side))
    return [whole.subsurface(right * side, low * side, side, side) for right, low in _CORNERS]


@lru_cache(maxsize=128)
def _disc(radius: int, colour: Colour) -> pygame.Surface:
    sprite = pygame.Surface((2 * radius + 3, 2 * radius + 3), pygame.SRCALPHA)
    sprite.fill((*colour, 0))
    pygame.draw.aacircle(sprite, colour, (radius + 1, radius + 1), radius)
    return sprite


@lru_cache(maxsize=24)
def _polygon(corners: Polygon, colour: Colour) -> tuple[pygame.Surface, tuple[int, int]]:
    """A polygon's image. It is drawn at twice the size and shrunk, which smooths it."""
    left, top = (round(min(axis)) - 2 for axis in zip(*corners, strict=True))
    fine = [(2 * (x - left), 2 * (y - top)) for x, y in corners]
    size = [int(max(axis)) // 2 + 2 for axis in zip(*fine, strict=True)]
    large = pygame.Surface([2 * side for side in size], pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.polygon(large, colour, fine)
    return pygame.transform.smoothscale(large, size), (left, top)


@lru_cache(maxsize=256)
def _shape(polygons: tuple[Polygon, ...], radius: int, colour: Colour) -> pygame.Surface:
    scale = radius * _SUPERSAMPLE
    large = pygame.Surface((2 * scale, 2 * scale), pygame.SRCALPHA)
    large.fill((*colour, 0))
    for corners in polygons:
        pygame.draw.polygon(large, colour, [((x + 1) * (scale - 0.5), (y + 1) * (scale - 0.5)) for x, y in corners])
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))

"""Neon shapes on a pygame surface. Whatever is slow to make is made once and kept."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import pygame
from pygame.typing import Point, RectLike

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Polygon
from deadheat_client.presentation.theme import Colour

Pieces = tuple[tuple[pygame.Surface, tuple[int, int]], ...]

_SUPERSAMPLE = 3

# Up to this area, one kept sprite is cheaper than a panel's ten pieces.
_SMALL_PANEL_PX = 12_000

# A fading glow takes this many strengths, so that its sprites can be reused.
_STRENGTHS = 16


def gradient(surface: pygame.Surface, rect: RectLike, top: Colour, bottom: Colour) -> None:
    area = pygame.Rect(rect)
    surface.blit(_gradient(area.size, top, bottom), area)


def wash(surface: pygame.Surface, rect: RectLike, colour: Colour, alpha: float) -> None:
    """Tint an area, such as the shade under a dialog."""
    area = pygame.Rect(rect)
    # Alpha in each pixel blits three times as fast as alpha for the whole surface.
    sheet = _sheet(area.size)
    sheet.fill((*colour, opacity(alpha)))
    surface.blit(sheet, area)


def flash(surface: pygame.Surface, rect: RectLike, colour: Colour, strength: float) -> None:
    """Add light to a whole area, at half the cost of a wash."""
    surface.fill(theme.dim(colour, strength), rect, special_flags=pygame.BLEND_RGB_ADD)


def glow(surface: pygame.Surface, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
    """Add a round light that fades to nothing at `radius`. Vary the strength freely, but use few radii."""
    if radius >= 1 and (steps := round(strength * _STRENGTHS)) > 0:
        radius = round(radius)
        at = int(centre[0]) - radius, int(centre[1]) - radius
        surface.blit(_glow(radius, colour, steps), at, None, pygame.BLEND_RGB_ADD)


def halo(
    surface: pygame.Surface, rect: RectLike, colour: Colour, spread: float, corner: float = 0, strength: float = 1.0
) -> None:
    """Add light along the edge of a rounded rectangle, fading over `spread` on both sides."""
    area, reach = pygame.Rect(rect), max(round(spread), 1)
    if any(light := theme.dim(colour, round(strength * 0.55 * _STRENGTHS) / _STRENGTHS)):
        for piece, (x, y) in _halo(area.size, light, reach, round(corner)):
            surface.blit(piece, (area.x - reach + x, area.y - reach + y), special_flags=pygame.BLEND_RGB_ADD)


def panel(
    surface: pygame.Surface,
    rect: RectLike,
    fill: Colour | None = theme.PANEL,
    edge: Colour | None = theme.LINE,
    corner: float = 8,
    width: float = 1,
) -> None:
    """A smooth rounded rectangle. Either its fill or its edge may be left out."""
    area = pygame.Rect(rect)
    if area.width < 2 or area.height < 2:
        return
    if area.width * area.height <= _SMALL_PANEL_PX:
        surface.blit(_small_panel(area.size, fill, edge, corner, width), area)
    else:
        _draw_panel(surface, area, fill, edge, corner, width)


@lru_cache(maxsize=128)
def _small_panel(
    size: tuple[int, int], fill: Colour | None, edge: Colour | None, corner: float, width: float
) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA)
    _draw_panel(image, image.get_rect(), fill, edge, corner, width)
    return image


def _draw_panel(
    surface: pygame.Surface, area: pygame.Rect, fill: Colour | None, edge: Colour | None, corner: float, width: float
) -> None:
    line = max(round(width), 1)
    side = min(max(round(corner), line), min(area.size) // 2)
    bands = (area.inflate(-2 * side, 0), area.inflate(0, -2 * side))
    if fill:
        for band in bands:
            surface.fill(fill, band.clip(surface.get_rect()))
    if edge:
        tall, wide = bands
        for strip in (
            (tall.x, tall.y, tall.w, line),
            (tall.x, tall.bottom - line, tall.w, line),
            (wide.x, wide.y, line, wide.h),
            (wide.right - line, wide.y, line, wide.h),
        ):
            surface.fill(edge, surface.get_rect().clip(strip))
    corners = _corners(side, fill, edge, line)
    for right in (0, 1):
        for low in (0, 1):
            at = (area.x + right * (area.w - side), area.y + low * (area.h - side))
            surface.blit(corners, at, (right * side, low * side, side, side))


def stroke(surface: pygame.Surface, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
    """A smooth line through the points."""
    for start, end in pairwise(points):
        pygame.draw.aaline(surface, colour, start, end, max(round(width), 1))


def shape(
    surface: pygame.Surface,
    polygons: tuple[Polygon, ...],
    centre: Point,
    radius: float,
    colour: Colour,
    alpha: float = 1.0,
) -> None:
    """Smooth filled polygons, such as one of `icons`."""
    radius = round(radius) or 1
    sprite = _shape(polygons, radius, colour)
    sprite.set_alpha(opacity(alpha))
    surface.blit(sprite, (round(centre[0]) - radius, round(centre[1]) - radius))


def polygon(surface: pygame.Surface, corners: Polygon, colour: Colour, alpha: float = 1.0) -> None:
    sprite, at = _polygon(corners, colour)
    sprite.set_alpha(opacity(alpha))
    surface.blit(sprite, at)


def opacity(alpha: float) -> int:
    """An alpha from 0 to 1 as pygame takes it."""
    return 255 if alpha >= 1 else round(255 * alpha) if alpha > 0 else 0


def forget_sizes() -> None:
    """Free the large images made for a window size that is gone."""
    for images in (_polygon, _gradient, _sheet, _glow, _white_glow, _halo):
        images.cache_clear()


@lru_cache(maxsize=12)
def _gradient(size: tuple[int, int], top: Colour, bottom: Colour) -> pygame.Surface:
    column = pygame.Surface((1, size[1]))
    for y in range(size[1]):
        column.set_at((0, y), theme.mix(top, bottom, y / size[1]))
    return pygame.transform.scale(column, size)


@lru_cache(maxsize=8)
def _sheet(size: tuple[int, int]) -> pygame.Surface:
    return pygame.Surface(size, pygame.SRCALPHA)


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
    """Corners and sides only: adding the dark middle of a large frame would cost more than all the rest."""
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
def _corners(side: int, fill: Colour | None, edge: Colour | None, line: int) -> pygame.Surface:
    radius = side * _SUPERSAMPLE
    outer = edge or fill or theme.BLACK
    large = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    large.fill((*outer, 0))
    pygame.draw.circle(large, outer, (radius, radius), radius)
    pygame.draw.circle(large, fill or (*outer, 0), (radius, radius), radius - line * _SUPERSAMPLE)
    return pygame.transform.smoothscale(large, (2 * side, 2 * side))


@lru_cache(maxsize=24)
def _polygon(corners: Polygon, colour: Colour) -> tuple[pygame.Surface, tuple[int, int]]:
    """Drawn at twice the size and shrunk, which smooths it."""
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

"""The `Painter` of the window, on a pygame surface."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Anchor, Box, Point, Polygon, Rect
from deadheat_client.presentation.painter import Blend, Painter
from deadheat_client.presentation.theme import Colour
from deadheat_client.window import paint, text

_LARGE_PX = 200_000


class SurfacePainter(Painter):
    def __init__(self, surface: pygame.Surface, markers: tuple[int, ...] = ()) -> None:
        self.surface, self.markers = surface, markers
        self.area = Rect(0, 0, *surface.get_size())

    def fill(self, box: Box, colour: Colour) -> None:
        # Not `Surface.fill`, which moves a box that starts left of the surface instead of clipping it.
        pygame.draw.rect(self.surface, colour, box)

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        paint.gradient(self.surface, box, top, bottom)

    def wash(self, box: Box, colour: Colour, alpha: float) -> None:
        paint.wash(self.surface, box, colour, alpha)

    def flash(self, box: Box, colour: Colour, strength: float) -> None:
        paint.flash(self.surface, box, colour, strength)

    def panel(self, box: Box, fill: Colour | None, edge: Colour | None, corner: float, width: float) -> None:
        paint.panel(self.surface, box, fill, edge, corner, width)

    def halo(self, box: Box, colour: Colour, spread: float, corner: float, strength: float = 1.0) -> None:
        paint.halo(self.surface, box, colour, spread, corner, strength)

    def glow(self, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        paint.glow(self.surface, centre, radius, colour, strength)

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0, *, smooth: bool = True) -> None:
        if radius >= 1:
            circle = pygame.draw.aacircle if smooth else pygame.draw.circle
            circle(self.surface, colour, centre, radius, max(round(width), 1) if width else 0)

    def stroke(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        paint.stroke(self.surface, points, colour, width)

    def polygon(self, corners: Polygon, colour: Colour, alpha: float = 1.0) -> None:
        paint.polygon(self.surface, corners, colour, alpha)

    def shape(
        self, polygons: tuple[Polygon, ...], centre: Point, radius: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        paint.shape(self.surface, polygons, centre, radius, colour, alpha)

    def text(
        self,
        string: str,
        at: Point,
        size: float,
        colour: Colour,
        anchor: Anchor,
        *,
        bold: bool = False,
        glow: bool = False,
        alpha: float = 1.0,
        max_width: float | None = None,
    ) -> Rect:
        place = text.draw(
            self.surface, string, at, size, colour, anchor, bold=bold, glow=glow, alpha=alpha, max_width=max_width
        )
        return Rect(*place)

    @staticmethod
    def text_width(string: str, size: float) -> float:
        return text.width(string, size)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(before.clip(box))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def layer(self, box: Box, draw: Callable[..., None], *facts: Hashable, blend: Blend = "opaque") -> None:
        x, y, width, height = box
        kept = _large_layer if width * height > _LARGE_PX else _small_layer
        image = kept(draw, int(width), int(height), blend, self.markers, facts)
        self.surface.blit(image, (x, y), None, pygame.BLEND_RGB_ADD if blend == "add" else 0)

    def scaled(
        self, box: Box, width: float, height: float, draw: Callable[[Painter], None], *, circle: bool = False
    ) -> None:
        picture, place = pygame.Surface((width, height)), pygame.Rect(box)
        draw(SurfacePainter(picture, self.markers))
        image = pygame.transform.smoothscale(picture, place.size)
        if circle:
            lens = pygame.Surface(place.size, pygame.SRCALPHA)
            pygame.draw.ellipse(lens, theme.WHITE, lens.get_rect())
            lens.blit(image, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
            image = lens
        self.surface.blit(image, place)


def forget_sizes() -> None:
    """Free the large images made for a window size that is gone."""
    _large_layer.cache_clear()
    _small_layer.cache_clear()
    paint.forget_sizes()


def _layer(
    draw: Callable[..., None],
    width: int,
    height: int,
    blend: Blend,
    markers: tuple[int, ...],
    facts: tuple[object, ...],
) -> pygame.Surface:
    image = pygame.Surface((width, height), pygame.SRCALPHA if blend == "over" else 0)
    if blend == "cutout":
        image.fill(theme.CANVAS)
    draw(SurfacePainter(image, markers), *facts)
    if blend == "cutout":
        image.set_colorkey(theme.CANVAS, pygame.RLEACCEL)
    return image


_large_layer = lru_cache(maxsize=12)(_layer)
_small_layer = lru_cache(maxsize=256)(_layer)

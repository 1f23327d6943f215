"""The `Painter` of the window, on a pygame surface."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Anchor, Box, Point, Polygon, Rect
from deadheat_client.presentation.painter import Blend, Painter
from deadheat_client.presentation.theme import Colour
from deadheat_client.window import paint, text
from deadheat_client.window.canvas import Canvas, pixels

_LARGE_PX = 200_000


class SurfacePainter(Painter):
    def __init__(self, on: pygame.Surface | Canvas, markers: tuple[int, ...] = ()) -> None:
        self.canvas, self.markers = on if isinstance(on, Canvas) else Canvas(on), markers
        self.area = Rect(0, 0, *self.canvas.size)

    def fill(self, box: Box, colour: Colour) -> None:
        self.canvas.fill(box, colour)

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        paint.gradient(self.canvas, box, top, bottom)

    def wash(self, box: Box, colour: Colour, alpha: float) -> None:
        self.canvas.wash(box, colour, paint.opacity(alpha))

    def flash(self, box: Box, colour: Colour, strength: float) -> None:
        self.canvas.fill(box, theme.dim(colour, strength), pygame.BLEND_RGB_ADD)

    def panel(self, box: Box, fill: Colour | None, edge: Colour | None, corner: float, width: float) -> None:
        paint.panel(self.canvas, box, fill, edge, corner, width)

    def halo(self, box: Box, colour: Colour, spread: float, corner: float, strength: float = 1.0) -> None:
        paint.halo(self.canvas, box, colour, spread, corner, strength)

    def glow(self, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        paint.glow(self.canvas, centre, radius, colour, strength)

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0, *, smooth: bool = True) -> None:
        paint.disc(self.canvas, centre, radius, colour, width, smooth)

    def stroke(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        for start, end in pairwise(points):
            self.canvas.line(start, end, colour, max(round(width), 1))

    def polygon(self, corners: Polygon, colour: Colour, alpha: float = 1.0) -> None:
        paint.polygon(self.canvas, corners, colour, alpha)

    def shape(
        self, polygons: tuple[Polygon, ...], centre: Point, radius: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        paint.shape(self.canvas, polygons, centre, radius, colour, alpha)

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
            self.canvas, string, at, size, colour, anchor, bold=bold, glow=glow, alpha=alpha, max_width=max_width
        )
        return Rect(*place)

    @staticmethod
    def text_width(string: str, size: float) -> float:
        return text.width(string, size)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.canvas.clip()
        self.canvas.set_clip(pixels(pygame.Rect(before).clip(box)))
        try:
            yield
        finally:
            self.canvas.set_clip(before)

    def layer(self, box: Box, draw: Callable[..., None], *facts: Hashable, blend: Blend = "opaque") -> None:
        x, y, width, height = box
        kept = _large_layer if width * height > _LARGE_PX else _small_layer
        image = kept(draw, int(width), int(height), blend, self.markers, facts)
        self.canvas.blit(image, int(x), int(y), pygame.BLEND_RGB_ADD if blend == "add" else 0)

    def part(self, facts: Hashable, draw: Callable[[], None]) -> None:
        self.canvas.part((facts, self.markers), draw)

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
        self.canvas.blit(image, place.x, place.y)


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

"""What the views draw with: their own units on a rectangle of any size, and effects as functions of age."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pygame
from pygame.typing import Point

from deadheat_client.window import paint, text, theme
from deadheat_client.window.text import Anchor
from deadheat_client.window.theme import Colour
from deadheat_client.window.views.view import Scene, Share

WIDTH, HEIGHT = 1040, 640
MIDDLE = WIDTH / 2

Box = tuple[float, float, float, float]

SMALLEST_TEXT_PX = 7
_BANNER_MS = 1100
_BANNER_SIZES = 8


class Layout:
    """`WIDTH` × `HEIGHT` units, as large as they fit in the middle of a rectangle."""

    def __init__(self, rect: pygame.Rect) -> None:
        self.rect = rect
        self.scale = max(min(rect.width / WIDTH, rect.height / HEIGHT), 0.01)
        self._left = rect.x + round((rect.width - WIDTH * self.scale) / 2)
        self._top = rect.y + round((rect.height - HEIGHT * self.scale) / 2)

    def point(self, at: Point) -> tuple[float, float]:
        return self._left + at[0] * self.scale, self._top + at[1] * self.scale

    def box(self, box: Box) -> pygame.Rect:
        (x, y, width, height), scale = box, self.scale
        size = round(width * scale) or 1, round(height * scale) or 1
        return pygame.Rect((self._left + round(x * scale), self._top + round(y * scale)), size)


class Sketch(Layout):
    """A layout on a surface."""

    def __init__(self, surface: pygame.Surface, rect: pygame.Rect) -> None:
        super().__init__(rect)
        self.surface = surface

    @contextmanager
    def clipped(self, rect: pygame.Rect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(rect.clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def text(
        self,
        string: str,
        at: Point,
        size: float,
        colour: Colour = theme.TEXT,
        anchor: Anchor = "center",
        *,
        glow: bool = False,
        alpha: float = 1.0,
        width: float | None = None,
    ) -> None:
        """One line, left out where it would be too small to read."""
        size_px, most_px = size * self.scale, width and width * self.scale
        if size_px >= SMALLEST_TEXT_PX and alpha > 0:
            at, bold = self.point(at), size >= 18
            text.draw(
                self.surface, string, at, size_px, colour, anchor, bold=bold, glow=glow, alpha=alpha, max_width=most_px
            )

    def disc(self, at: Point, radius: float, colour: Colour, width: float = 0) -> None:
        paint.disc(self.surface, self.point(at), radius * self.scale, colour, width * self.scale)

    def glow(self, at: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        paint.glow(self.surface, self.point(at), radius * self.scale, colour, strength)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        paint.stroke(self.surface, (self.point(start), self.point(end)), colour, width * self.scale)

    def panel(self, box: Box, fill: Colour | None = theme.PANEL, edge: Colour | None = theme.LINE) -> None:
        paint.panel(self.surface, self.box(box), fill, edge, min(8, box[3] / 2) * self.scale, self.scale)

    def bar(self, box: Box, colour: Colour) -> None:
        pygame.draw.rect(self.surface, colour, self.box(box))

    def seat(self, seat: int, at: Point, radius: float, alpha: float = 1.0) -> None:
        paint.seat_shape(self.surface, seat, self.point(at), radius * self.scale, alpha=alpha)

    def orb(self, at: Point, radius: float, colour: Colour) -> None:
        """A glowing ball, bright at its heart and rimmed in white."""
        self.glow(at, radius * 5.5, colour, 0.55)
        self.glow(at, radius * 2.8, colour)
        self.disc(at, radius, theme.WHITE)
        self.disc(at, radius * 0.86, theme.dim(colour, 0.8))
        self.glow(at, radius * 1.1, theme.WHITE)

    def pointer(self, seat: int, area: Box, share: Share) -> None:
        """Another player's pointer: a crosshair with their shape beside it."""
        x, y = area[0] + share[0] * area[2], area[1] + share[1] * area[3]
        self.line((x - 9, y), (x + 9, y), theme.SEAT_COLOURS[seat], 1.5)
        self.line((x, y - 9), (x, y + 9), theme.SEAT_COLOURS[seat], 1.5)
        self.seat(seat, (x + 13, y + 13), 6)

    def banner(self, string: str, at: Point, size: float, colour: Colour, age_ms: int) -> None:
        """Large text that grows and fades."""
        if age_ms < _BANNER_MS:
            # It grows in a few steps and glows only at the last, because each size has to be rendered.
            grown = round(ease_out(min(1.0, age_ms / 300)) * _BANNER_SIZES) / _BANNER_SIZES
            alpha = 0.9 * fade(age_ms, _BANNER_MS, 700)
            self.text(string, at, size * (0.6 + 0.4 * grown), colour, glow=grown == 1, alpha=alpha)


def fade(age_ms: float, life_ms: float, fading_ms: float | None = None) -> float:
    """1 at first, falling to 0 over the last `fading_ms` of a life, or over all of it."""
    left = (life_ms - age_ms) / (fading_ms or life_ms)
    return 1.0 if left > 1 else left if left > 0 else 0.0


def ease_out(share: float) -> float:
    return 1 - (1 - share) ** 3


def name_of(scene: Scene[Any], seat: int) -> str:
    return scene.names[seat] if seat < len(scene.names) else f"Seat {seat + 1}"


def watching_several(scene: Scene[Any], seats: int) -> bool:
    """Whether no one seat is the subject. A solo game looks the same to a spectator as to its player."""
    return scene.seat is None and seats > 1

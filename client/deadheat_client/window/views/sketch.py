"""The released `Sketch`, whose rectangles are pygame's."""

from contextlib import AbstractContextManager
from typing import Any

import pygame

from deadheat_client.presentation.geometry import Box, Rect
from deadheat_client.presentation.views import sketch
from deadheat_client.presentation.views.sketch import HEIGHT, MIDDLE, WIDTH, ease_out, fade, name_of, watching_several
from deadheat_client.window.painter import SurfacePainter

__all__ = ["HEIGHT", "MIDDLE", "WIDTH", "Box", "Layout", "Sketch", "ease_out", "fade", "name_of", "watching_several"]


class Layout(sketch.Layout):
    rect: Any

    def __init__(self, rect: pygame.Rect) -> None:
        sketch.Layout.__init__(self, Rect(*rect))
        self.rect = rect

    def box(self, box: Box) -> Any:
        return pygame.Rect(super().box(box))


class Sketch(Layout, sketch.Sketch):
    def __init__(self, surface: pygame.Surface, rect: pygame.Rect) -> None:
        super().__init__(rect)
        self.surface, self.painter = surface, SurfacePainter(surface)

    def clipped(self, rect: pygame.Rect) -> AbstractContextManager[None]:
        return self.painter.clipped(Rect(*rect))

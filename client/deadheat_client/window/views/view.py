"""The released interface of a view."""

from abc import abstractmethod
from typing import Any

import pygame

from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.views import view
from deadheat_client.presentation.views.view import EFFECT_MS, Beat, Cue, Guide, Key, Press, Scene, Share, share_of
from deadheat_client.window.painter import SurfacePainter
from deadheat_protocol.rules import Action, State

__all__ = ["EFFECT_MS", "AnyView", "Beat", "Cue", "Guide", "Key", "Press", "Scene", "Share", "View", "share_of"]


class View(view.View[State, Action]):
    """A view that draws on a pygame surface, and so only in the window."""

    cursor: int = pygame.SYSTEM_CURSOR_ARROW

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.aims = cls.cursor == pygame.SYSTEM_CURSOR_CROSSHAIR

    @abstractmethod
    def draw(self, surface: pygame.Surface, rect: pygame.Rect, scene: Scene[State]) -> None: ...

    @abstractmethod
    def play_area(self, rect: pygame.Rect, seats: int) -> pygame.Rect: ...

    def paint(self, painter: Painter, rect: Rect, scene: Scene[State]) -> None:
        assert isinstance(painter, SurfacePainter)
        self.draw(painter.canvas.surface(), pygame.Rect(rect), scene)

    def pointing_area(self, rect: Rect, seats: int) -> Rect:
        return Rect(*self.play_area(pygame.Rect(rect), seats))


AnyView = View[Any, Any]

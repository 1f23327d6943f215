"""The views as release 1.0 offered them, drawn on a pygame surface. This package is only that bridge.

New views belong in `presentation.views`, where they serve the browser too.
"""

from collections.abc import Iterator, MutableMapping
from typing import Any

import pygame

from deadheat_client.presentation import views
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.views.view import AnyView, Scene
from deadheat_client.window.painter import SurfacePainter


class _OnSurface:
    """Any view, with the three members that it had in the release."""

    def __init__(self, view: AnyView) -> None:
        self._view = view
        self.cursor = pygame.SYSTEM_CURSOR_CROSSHAIR if view.aims else pygame.SYSTEM_CURSOR_ARROW

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)

    def draw(self, surface: pygame.Surface, rect: pygame.Rect, scene: Scene[Any]) -> None:
        self._view.paint(SurfacePainter(surface), Rect(*rect), scene)

    def play_area(self, rect: pygame.Rect, seats: int) -> pygame.Rect:
        return pygame.Rect(self._view.pointing_area(Rect(*rect), seats))


class _Views(MutableMapping[str, Any]):
    """The one table of views, so that a view added here is drawn in the window."""

    def __getitem__(self, game: str) -> Any:
        view = views.VIEWS[game]
        return view if hasattr(view, "draw") else _OnSurface(view)

    def __setitem__(self, game: str, view: AnyView) -> None:
        views.VIEWS[game] = view

    def __delitem__(self, game: str) -> None:
        del views.VIEWS[game]

    def __iter__(self) -> Iterator[str]:
        return iter(views.VIEWS)

    def __len__(self) -> int:
        return len(views.VIEWS)


VIEWS = _Views()

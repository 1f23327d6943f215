"""Parts of a picture that seldom change, and so need not be drawn for every frame."""

from collections.abc import Callable, Hashable

import pygame


class Kept:
    """Only for parts that lie on a plain background."""

    def __init__(self) -> None:
        self._parts: dict[Hashable, tuple[object, pygame.Surface]] = {}

    def show(
        self, surface: pygame.Surface, name: Hashable, rect: pygame.Rect, facts: object, draw: Callable[[], object]
    ) -> None:
        """Draw a part only if its place, or the facts that it is drawn from, have changed."""
        rect = rect.clip(surface.get_rect())
        before, image = self._parts.get(name, (None, None))
        if image and before == (rect, facts):
            surface.blit(image, rect)
        else:
            draw()
            self._parts[name] = (rect, facts), surface.subsurface(rect).copy()

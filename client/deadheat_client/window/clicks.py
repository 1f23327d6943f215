"""Mouse buttons and fingers, as places that were pressed."""

import pygame

from deadheat_client.presentation.geometry import Point, Rect

_PLAY_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)


class Clicks:
    """Follows the pointer, and picks the clicks and touches out of the events."""

    def __init__(self) -> None:
        self.pointer: Point | None = pygame.mouse.get_pos() if pygame.mouse.get_focused() else None
        self.window = Rect(0, 0, 1, 1)
        self.by_touch = False
        """Whether the latest press was a finger's."""
        self._touch_screen = False
        self._finger_counted = False

    def pressed_at(self, event: pygame.Event) -> Point | None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.pointer = event.pos
        elif event.type == pygame.WINDOWLEAVE:
            self.pointer = None
        # On a touch screen the first finger arrives as a click and then as a finger, and the others only as
        # fingers. A trackpad sends fingers too, but never such a click.
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in _PLAY_BUTTONS:
            self.by_touch = getattr(event, "touch", False)
            if self.by_touch:
                self._touch_screen = self._finger_counted = True
            return self.pointer
        if event.type == pygame.FINGERDOWN and self._touch_screen:
            self.by_touch = True
            counted, self._finger_counted = self._finger_counted, False
            return None if counted else (event.x * self.window.width, event.y * self.window.height)
        return None

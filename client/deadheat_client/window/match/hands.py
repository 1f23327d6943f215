"""Mouse, touch and keys, as presses for a view."""

from collections.abc import Mapping

import pygame

from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.views.view import Press, Share, share_of

_PLAY_BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT)


class Hands:
    """Follows the pointer and picks the presses out of the events. The screen says where things were last drawn."""

    def __init__(self) -> None:
        self.scancodes: Mapping[str, int] = {}
        self.window = self.view = self.play_area = Rect(0, 0, 1, 1)
        self._position: tuple[float, float] | None = pygame.mouse.get_pos() if pygame.mouse.get_focused() else None
        self._touch_screen = False
        self._finger_counted = False

    @property
    def hover(self) -> Share | None:
        """The pointer, while it is in the play area."""
        inside = self._position and self.play_area.contains(self._position)
        return self._share(self._position) if inside else None

    def press(self, event: pygame.Event, frame_age_ms: int) -> Press | None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._position = event.pos
        elif event.type == pygame.WINDOWLEAVE:
            self._position = None
        if event.type == pygame.KEYDOWN:
            key = next((name for name, scancode in self.scancodes.items() if scancode == event.scancode), None)
            return None if key is None else Press(key, self._share(self._position), frame_age_ms)
        at = self._clicked_at(event)
        return Press(None, self._share(at), frame_age_ms) if at and self.view.contains(at) else None

    def _clicked_at(self, event: pygame.Event) -> tuple[float, float] | None:
        # On a touch screen the first finger arrives as a click and then as a finger, and the others only as
        # fingers. A trackpad sends fingers too, but never such a click.
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in _PLAY_BUTTONS:
            if getattr(event, "touch", False):
                self._touch_screen = self._finger_counted = True
            return self._position
        if event.type == pygame.FINGERDOWN and self._touch_screen:
            counted, self._finger_counted = self._finger_counted, False
            return None if counted else (event.x * self.window.width, event.y * self.window.height)
        return None

    def _share(self, position: tuple[float, float] | None) -> Share | None:
        return None if position is None else share_of(self.play_area, position)

"""What can be pressed on a screen, which of it has the keyboard, and where each event goes."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from deadheat_client.presentation.geometry import Rect

ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
_DIRECTIONS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_PAGE_KEYS = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1}


@dataclass(frozen=True)
class Control:
    """A widget as it was last drawn. The key names it from one frame to the next."""

    key: str
    rect: Rect
    press: Callable[[], object] | None = None
    """Enter, or a click unless it is dragged."""
    step: Callable[[int], bool] | None = None
    """Left and right. If it returns False the focus moves instead."""
    drag: Callable[[float], object] | None = None
    """The pointer is down, at this share of the width."""
    edit: Callable[[pygame.Event], bool] | None = None
    """It takes text, and sees every event first."""
    priority: int = 0
    """The first control of the highest priority has the focus until the player moves it."""


class Controls:
    """The controls of one screen. Space presses none of them, because it is a play key."""

    def __init__(self, on_press: Callable[[], object]) -> None:
        self._on_press = on_press
        self.drawn: dict[str, Control] = {}
        self.turn_page: Callable[[int], object] | None = None
        self.focus: str | None = None
        self.hover: str | None = None
        self._chosen = False
        self._held: str | None = None

    @property
    def focused(self) -> Control | None:
        return self.drawn.get(self.focus or "")

    def clear(self) -> None:
        self.drawn, self.turn_page = {}, None

    def choose(self, key: str) -> None:
        self.focus, self._chosen = key, True

    def settle(self) -> bool:
        """Give the focus to a control that exists. True if it moved, which makes the picture out of date."""
        if self._chosen and self.focused:
            return False
        first = max(self.drawn.values(), key=lambda control: control.priority, default=None)
        before, self.focus, self._chosen = self.focus, first.key if first else None, False
        return self.focus != before

    def handle(self, event: pygame.Event) -> None:
        focused = self.focused
        if focused and focused.edit and focused.edit(event):
            self._chosen = True
        elif event.type == pygame.KEYDOWN:
            self._key(event, focused)
        elif event.type == pygame.MOUSEWHEEL and event.y and self.turn_page:
            self.turn_page(-1 if event.y > 0 else 1)
        elif event.type == pygame.MOUSEMOTION:
            self.hover = self._under(event.pos)
            self._drag(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._held = self._under(event.pos)
            if self._held:
                self.choose(self._held)
            self._drag(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            held, self._held = self.drawn.get(self._held or ""), None
            if held and held.press and not held.drag and held.rect.contains(event.pos):
                self._on_press()
                held.press()

    def _key(self, event: pygame.Event, focused: Control | None) -> None:
        if event.key in _PAGE_KEYS and self.turn_page:
            self.turn_page(_PAGE_KEYS[event.key])
        elif focused is None:
            return
        elif event.key in ENTER_KEYS and focused.press:
            self._chosen = True
            self._on_press()
            focused.press()
        elif event.key == pygame.K_TAB:
            keys = list(self.drawn)
            self.choose(keys[(keys.index(focused.key) + (-1 if event.mod & pygame.KMOD_SHIFT else 1)) % len(keys)])
        elif event.key in _DIRECTIONS:
            across, down = _DIRECTIONS[event.key]
            stepped = across and focused.step and focused.step(across)
            self.choose(focused.key if stepped else self._neighbour(focused, across, down).key)

    def _neighbour(self, start: Control, across: int, down: int) -> Control:
        """The nearest control in a direction, much preferring those in line with the start."""

        def gaps(control: Control) -> tuple[float, float]:
            a, b = start.rect, control.rect
            right, left, below, above = b.x - a.right, a.x - b.right, b.y - a.bottom, a.y - b.bottom
            if across:
                return right if across > 0 else left, max(below, above, 0)
            return below if down > 0 else above, max(right, left, 0)

        ahead = [control for control in self.drawn.values() if gaps(control)[0] >= 0]
        return min(ahead, key=lambda control: gaps(control)[0] + 4 * gaps(control)[1], default=start)

    def _under(self, position: tuple[int, int]) -> str | None:
        return next((key for key, control in reversed(self.drawn.items()) if control.rect.contains(position)), None)

    def _drag(self, position: tuple[int, int]) -> None:
        held = self.drawn.get(self._held or "")
        if held and held.drag:
            held.drag(min(max((position[0] - held.rect.x) / held.rect.width, 0.0), 1.0))

"""Working one screen's controls with the mouse and the keyboard: the focus, clicks, drags and scrolling."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import pygame

from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.ui.controls import Choice, Control, Field, Slider
from deadheat_client.window.ui.field import TextEditor

ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
_DIRECTIONS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_PAGE_KEYS = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1}
_WHEEL_STEP = 70
_PAGE_STEP = 400


class Spot(NamedTuple):
    """A control as it was last drawn, in the units of the stage."""

    control: Control
    area: Rect
    parts: Sequence[float]
    visible: Rect | None
    """If the control is in a body that scrolls, the part of the stage that shows that body."""

    def is_under(self, point: Point) -> bool:
        return self.area.contains(point) and (self.visible is None or self.visible.contains(point))


class Hands:
    """Space presses no control, because it is a play key. `press` is `Navigator.press`."""

    def __init__(self, press: Callable[[str, float, str], bool], on_click: Callable[[], object]) -> None:
        self._press, self._on_click = press, on_click
        self.spots: dict[str, Spot] = {}
        self.pads: list[tuple[Rect, Callable[[float], object]]] = []
        """The pictures that take presses."""
        self.hover: str | None = None
        self.primary: str | None = None
        self.scrolled = 0.0
        """How far the screen's body is scrolled down. Drawing the body keeps this in range."""
        self._chosen: str | None = None
        self._held: tuple[str, float] | None = None
        """The control on which the mouse button went down, and when."""
        self._editors: dict[str, tuple[str, TextEditor]] = {}

    @property
    def focus(self) -> str | None:
        """The key of the control that the player last chose while that exists, and otherwise of the primary one."""
        return self._chosen or self.primary

    @property
    def focused(self) -> Spot | None:
        return self.spots.get(self.focus or "")

    def begin_frame(self, controls: Sequence[Control]) -> None:
        self.spots, self.pads = {}, []
        self.primary = next((control.key for control in controls if control.role == "primary"), None)
        if all(control.key != self._chosen for control in controls):
            self._chosen = None

    def add(self, spot: Spot) -> None:
        self.spots[spot.control.key] = spot

    def let_go(self) -> None:
        """Take the focus off whatever the player chose, as when a game begins."""
        self._chosen = None

    def editor(self, field: Field) -> TextEditor:
        start, editor = self._editors.get(field.key, (None, None))
        if editor is None or start != field.start:
            editor = TextEditor(field.start, field.hint, field.longest)
            self._editors[field.key] = field.start, editor
        return editor

    def handle(self, event: pygame.Event, pointer: Point, now_ms: float) -> None:
        """Act on an event. `pointer` is where the mouse is on the stage."""
        focused = self.focused
        if focused and isinstance(focused.control, Field) and self.editor(focused.control).edit(event):
            self._chosen = focused.control.key
        elif event.type == pygame.KEYDOWN:
            self._key(event, focused, now_ms)
        elif event.type == pygame.MOUSEWHEEL:
            self.scrolled -= event.y * _WHEEL_STEP
        elif event.type == pygame.MOUSEMOTION:
            self.hover = self._under(pointer)
            self._drag(pointer)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self._button_down(event, pointer, now_ms)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            held, self._held = self._held, None
            if held and self._under(pointer) == held[0]:
                self._click(self.spots[held[0]], pointer, held[1])

    def _button_down(self, event: pygame.Event, pointer: Point, now_ms: float) -> None:
        for area, on_press in self.pads:
            if area.contains(pointer) and event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
                on_press(now_ms)
        if event.button == pygame.BUTTON_LEFT and (key := self._under(pointer)):
            self._held = key, now_ms
            if isinstance(self.spots[key].control, Field | Slider):
                self._chosen = key
            self._drag(pointer)

    def _click(self, spot: Spot, pointer: Point, began_ms: float) -> None:
        control, across = spot.control, pointer[0] - spot.area.x
        if isinstance(control, Choice):
            self._work(control, began_ms, str(sum(end < across - 6 for end in accumulate(spot.parts[:-1]))))
        elif isinstance(control, Field) and across < spot.area.width - spot.parts[1]:
            self.editor(control).place_caret(across)
        elif not isinstance(control, Slider):
            self._work(control, began_ms)

    def _drag(self, pointer: Point) -> None:
        if self._held and (spot := self.spots.get(self._held[0])) and isinstance(spot.control, Slider):
            span, along = spot.control.span, (pointer[0] - spot.area.x - spot.parts[0]) / spot.parts[1]
            # A click on the slider's label or value only takes the focus.
            if -0.15 <= along <= 1.15:
                self._press(spot.control.key, self._held[1], str(span[0] + span.step * round(along * (len(span) - 1))))

    def _work(self, control: Control, began_ms: float, value: str = "") -> None:
        if self._press(control.key, began_ms, self.editor(control).value if isinstance(control, Field) else value):
            self._on_click()

    def _key(self, event: pygame.Event, focused: Spot | None, now_ms: float) -> None:
        keys, control = [*self.spots], focused and focused.control
        if event.key in _PAGE_KEYS:
            self.scrolled += _PAGE_KEYS[event.key] * _PAGE_STEP
        elif event.key in ENTER_KEYS and isinstance(control, Choice):
            self._work(control, now_ms, str((control.index + 1) % len(control.options)))
        elif event.key in ENTER_KEYS and control and not isinstance(control, Slider):
            self._work(control, now_ms)
        elif event.key == pygame.K_TAB and keys:
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            self._choose(keys[(keys.index(control.key) + step) % len(keys) if control else min(step, 0)])
        elif event.key in _DIRECTIONS and keys:
            self._arrow(focused, *_DIRECTIONS[event.key], now_ms)

    def _arrow(self, focused: Spot | None, across: int, down: int, now_ms: float) -> None:
        match focused and focused.control:
            case Slider() as slider if across:
                self._press(slider.key, now_ms, str(slider.value + across * slider.span.step))
            case Choice() as choice if across and 0 <= choice.index + across < len(choice.options):
                self._press(choice.key, now_ms, str(choice.index + across))
            case _ if focused is None:
                self._choose(
                    next(
                        (key for key, spot in self.spots.items() if spot.control.role != "back"), next(iter(self.spots))
                    )
                )
            case _ if focused:
                if (neighbour := self._neighbour(focused, across, down)) is focused:
                    self.scrolled += down * _WHEEL_STEP
                else:
                    self._choose(neighbour.control.key)

    def _choose(self, key: str) -> None:
        """Give a control the focus, and scroll it into view."""
        self._chosen, spot = key, self.spots[key]
        if spot.visible:
            self.scrolled += min(spot.area.y - spot.visible.y - 40, 0) or max(
                spot.area.bottom - spot.visible.bottom + 40, 0
            )

    def _neighbour(self, start: Spot, across: int, down: int) -> Spot:
        """The nearest control in a direction, much preferring those in line with the start, and in the same body."""

        def gaps(spot: Spot) -> tuple[float, float]:
            one, other = start.area, spot.area
            right, left, below, above = (
                other.x - one.right,
                one.x - other.right,
                other.y - one.bottom,
                one.y - other.bottom,
            )
            if across:
                return right if across > 0 else left, max(below, above, 0)
            return below if down > 0 else above, max(right, left, 0)

        ahead = [spot for spot in self.spots.values() if gaps(spot)[0] >= 0]
        return min(
            ahead, key=lambda spot: (spot.visible != start.visible, gaps(spot)[0] + 4 * gaps(spot)[1]), default=start
        )

    def _under(self, pointer: Point) -> str | None:
        return next((key for key, spot in reversed(self.spots.items()) if spot.is_under(pointer)), None)

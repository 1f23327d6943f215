"""The operating system's window."""

import ctypes
import os
import sys
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.window import text
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.painter import SurfacePainter, forget_sizes
from deadheat_client.window.repaint import Repaint
from deadheat_protocol.errors import DeadHeatError

_NO_DISPLAY = "there is no display to open a window on; run it on a desktop, or try `deadheat demo --json`"
_POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_KEY_EVENTS = (pygame.KEYDOWN, pygame.KEYUP)
_PICTURE_LOST = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED)
_KEYPAD = {
    pygame.K_KP7: pygame.K_HOME,
    pygame.K_KP8: pygame.K_UP,
    pygame.K_KP9: pygame.K_PAGEUP,
    pygame.K_KP4: pygame.K_LEFT,
    pygame.K_KP6: pygame.K_RIGHT,
    pygame.K_KP_PERIOD: pygame.K_DELETE,
    pygame.K_KP1: pygame.K_END,
    pygame.K_KP2: pygame.K_DOWN,
    pygame.K_KP3: pygame.K_PAGEDOWN,
}
"""What the keypad means with Num Lock off. SDL reports the digits either way."""

# pygame hands over part of a picture only for a window of `set_mode`, which cannot have a dense screen's real pixels.
# This is the SDL that pygame has loaded: Windows finds it by its name, and the others through a module that links it.
_SDL = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
_SDL.SDL_GetWindowFromID.restype = ctypes.c_void_p
_SDL.SDL_GetWindowDisplayIndex.argtypes = (ctypes.c_void_p,)
_SDL.SDL_UpdateWindowSurfaceRects.argtypes = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int


class DisplayError(DeadHeatError):
    """The window cannot be opened."""


class Display:
    """A resizable window whose surface has its real pixels. It never waits for vsync, which would delay stamps."""

    def __init__(self, number: int = 0) -> None:
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
        os.environ.setdefault("SDL_IME_SHOW_UI", "1")
        os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
        try:
            pygame.display.init()
        except pygame.error as error:
            raise DisplayError(f"{_NO_DISPLAY} ({error})") from error
        # With no display SDL falls back to a driver that shows nothing.
        if pygame.display.get_driver() in {"offscreen", "dummy"} and not os.environ.get("SDL_VIDEODRIVER"):
            raise DisplayError(_NO_DISPLAY)
        desktops = pygame.display.get_desktop_sizes()
        if not 0 <= number < len(desktops):
            raise DisplayError(f"there is no display {number}; this computer has {len(desktops)}, numbered from 0")
        centred = pygame.WINDOWPOS_CENTERED | number
        size = first_size(desktops[number])
        try:
            self._window = pygame.Window("Dead Heat", size, (centred, centred), resizable=True, allow_high_dpi=True)
        except pygame.error as error:
            raise DisplayError(f"{_NO_DISPLAY} ({error})") from error
        self._window.minimum_size = theme.SMALLEST_WINDOW
        self._window.set_icon(_icon())
        self._size = self._window.get_surface().get_size()
        self._shown: Repaint | None = None
        self._changed: list[pygame.Rect] = []
        self._intact = False
        """Whether the surface and the screen still hold the last frame."""
        self._full_screen = False
        self._cursor = pygame.SYSTEM_CURSOR_ARROW
        self._typing_at: Rect | None = None
        pygame.key.stop_text_input()
        pygame.key.set_repeat(350, 40)

    @property
    def surface(self) -> pygame.Surface:
        surface = self._window.get_surface()
        if surface.get_size() != self._size:
            self._size = surface.get_size()
            forget_sizes()
        return surface

    def forget_images(self) -> None:
        forget_sizes()
        text.render.cache_clear()
        self._intact = False

    @property
    def refresh_rate(self) -> int:
        """The refresh rate of the display that the window is on, or 0 if the system does not say."""
        number = _SDL.SDL_GetWindowDisplayIndex(_SDL.SDL_GetWindowFromID(self._window.id))
        rates = pygame.display.get_desktop_refresh_rates()
        return rates[number] if 0 <= number < len(rates) else 0

    def events(self) -> list[pygame.Event]:
        """What has happened since the last call, with positions in the surface's pixels."""
        events = pygame.event.get()
        for event in events:
            if event.type in _POINTER_EVENTS:
                density = self._window.get_surface().get_width() / self._window.size[0]
                event.pos = round(event.pos[0] * density), round(event.pos[1] * density)
            elif event.type in _KEY_EVENTS and event.key in _KEYPAD and not event.mod & pygame.KMOD_NUM:
                event.key = _KEYPAD[event.key]
            elif event.type in _PICTURE_LOST:
                self._intact = False
        return events

    @contextmanager
    def frame(self, breathe: Callable[[], None] = lambda: None) -> Iterator[Canvas]:
        """A canvas for the whole of the next picture. At the end, what has changed is painted on the surface."""
        if not self._intact:
            self._shown, self._changed = None, []
        repaint = Repaint(self.surface, self._shown)
        self._shown, self._intact = None, True
        yield repaint
        self._changed += repaint.finish(breathe)
        self._shown = repaint

    def flip(self) -> None:
        """Hand what has been painted since the last time to the screen."""
        changed, self._changed = self._changed, []
        # After a resize the rectangles may lie outside the surface. The next frame is then a whole one.
        if changed and self._intact:
            rects = array("i", chain.from_iterable(changed)).tobytes()
            self._intact = not _SDL.SDL_UpdateWindowSurfaceRects(
                _SDL.SDL_GetWindowFromID(self._window.id), rects, len(changed)
            )

    def set_full_screen(self, wanted: bool) -> None:
        if wanted and not self._full_screen:
            self._window.set_fullscreen(desktop=True)
        elif self._full_screen and not wanted:
            self._window.set_windowed()
        self._full_screen = wanted

    def set_cursor(self, cursor: int) -> None:
        if cursor != self._cursor and pygame.display.get_driver() not in {"offscreen", "dummy"}:
            self._cursor = cursor
            pygame.mouse.set_cursor(cursor)

    def set_typing(self, field: Rect | None) -> None:
        """Text input is on only in a field, or an input method would swallow the play keys."""
        if field == self._typing_at:
            return
        self._typing_at = field
        if field is None:
            pygame.key.stop_text_input()
        else:
            pygame.key.set_text_input_rect(field)
            pygame.key.start_text_input()

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()


def first_size(desktop: tuple[int, int]) -> tuple[int, int]:
    """The stage's size, grown to two thirds of a large desktop or shrunk to fit a small one."""
    fit = min(desktop[0] / theme.STAGE[0], desktop[1] / theme.STAGE[1])
    scale = max(min(fit, 1.0), fit * 2 / 3)
    return round(theme.STAGE[0] * scale), round(theme.STAGE[1] * scale)


def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    painter = SurfacePainter(icon)
    painter.panel(painter.area, theme.NAVY, theme.GREEN, 14, 4)
    painter.seat(0, (22, 32), 13)
    painter.seat(1, (43, 32), 12)
    return icon

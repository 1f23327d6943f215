"""The window's loop: it hands input to the screen on top, and draws what the models show."""

import time
from collections import deque
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation.models.dropped import open_dropped
from deadheat_client.presentation.models.model import Model
from deadheat_client.presentation.models.navigator import Navigator
from deadheat_client.presentation.stage import Stage
from deadheat_client.profile import Profile
from deadheat_client.window import keys, screens
from deadheat_client.window.audio import Sound
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.display import Display
from deadheat_client.window.painter import SurfacePainter
from deadheat_client.window.platform import WindowPlatform
from deadheat_client.window.screen import Screen, screen_for
from deadheat_client.window.toolkit.controls import ENTER_KEYS
from deadheat_client.window.toolkit.toasts import draw_toasts
from deadheat_client.window.toolkit.ui import Ui

# Events carry no time, so a stamp is only as exact as the polling.
_PLAYING_POLL_S = 0.0005
_IDLE_POLL_S = 0.012

_REPEATING_KEYS = (
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN, pygame.K_TAB),
    *(pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_PAGEUP, pygame.K_PAGEDOWN),
)
_LOOKING_AWAY = (pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED)


class App(Navigator):
    """Runs until the stack is empty."""

    def __init__(self, display: Display, profile: Profile, sound: Sound, name: str | None = None) -> None:
        self.window_platform = WindowPlatform(profile, sound)
        super().__init__(self.window_platform, name)
        self.display, self.profile, self.sound = display, profile, sound
        self._screens: dict[Model, Screen[Any]] = {}
        self._inbox: deque[tuple[pygame.Event, float]] = deque()
        self._minimised = False
        self._next_frame_ms = 0.0
        self._held_keys: set[int] = set()
        for module in iter_modules(screens.__path__, f"{screens.__name__}."):
            import_module(module.name)

    def screen_of(self, model: Model) -> Screen[Any]:
        return self._screens[model]

    def push(self, model: Model) -> None:
        if self.models:
            self._screens[self.top].controls.hover = None
        self._screens[model] = screen_for(model)
        self._screens[model].poll = self.poll
        super().push(model)

    def remove(self, model: Model) -> None:
        super().remove(model)
        self._screens = {each: self._screens[each] for each in self.models}

    def run(self) -> None:
        try:
            while self.models:
                self.step()
                if not self._inbox:
                    time.sleep(_PLAYING_POLL_S if self.playing else _IDLE_POLL_S)
        finally:
            self.quit()

    def poll(self) -> None:
        """Stamp the input that has come, for the next step to hand over.

        A long drawing may call this on the way, unless it holds a subsurface of the window, which a resize would free.
        """
        events = self.display.events()
        now_ms = local_ms()
        self._inbox.extend((event, now_ms) for event in events)

    def step(self) -> None:
        """Hand over what input there is, then draw a frame if one is due."""
        self.poll()
        while self._inbox and self.models:
            with self.errors_as_toasts():
                self._handle(*self._inbox.popleft())
        now_ms = local_ms()
        if self.playing:
            if now_ms < self._next_frame_ms:
                return
            frame_ms = 1000 / self.profile.preferences.frame_cap
            self._next_frame_ms = max(self._next_frame_ms + frame_ms, now_ms + frame_ms / 2)
        self.update(now_ms)
        if self.models and self.frame_is_due(now_ms) and not self._minimised:
            self._show()

    def draw(self, canvas: Canvas, now_ms: float) -> None:
        """Paint what the window shows."""
        top = self._screens[self.top]
        for screen in map(self.screen_of, self.visible):
            screen.draw(Ui(canvas, screen.controls, covered=screen is not top), now_ms)
        if top.controls.settle():
            self.draw(canvas, now_ms)
        else:
            draw_toasts(Stage(SurfacePainter(canvas)), self.toasts)

    def _show(self) -> None:
        self.stale = False
        self.display.set_full_screen(self.profile.preferences.full_screen)
        self.poll()
        with self.display.frame(self.poll) as canvas:
            self.draw(canvas, local_ms())
        self.poll()
        self.display.flip()
        self.shown_ms = local_ms()
        self.poll()
        top = self._screens[self.top]
        focused, hovered = top.controls.focused, top.controls.drawn.get(top.controls.hover or "")
        self.display.set_typing(focused.rect if focused and focused.edit else None)
        if hovered:
            self.display.set_cursor(pygame.SYSTEM_CURSOR_IBEAM if hovered.edit else pygame.SYSTEM_CURSOR_HAND)
        else:
            self.display.set_cursor(top.cursor)

    def _handle(self, event: pygame.Event, now_ms: float) -> None:
        if self._is_unwanted_repeat(event) or self._handle_for_window(event):
            return
        # Controls act on what they were drawn from, so in a menu each press needs a fresh picture.
        if self.stale and not self.playing and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._show()
        top = self._screens[self.top]
        hover = top.controls.hover
        self.stale |= event.type != pygame.MOUSEMOTION or any(event.buttons)
        if top.handle(event, now_ms):
            return
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.top.back()
        else:
            top.controls.handle(event)
            self.stale |= top.controls.hover != hover

    def _handle_for_window(self, event: pygame.Event) -> bool:
        if event.type == pygame.QUIT:
            self.ask_to_quit()
            return True
        if event.type == pygame.KEYDOWN and (
            event.key == pygame.K_F11 or (event.key in ENTER_KEYS and event.mod & pygame.KMOD_LALT)
        ):
            self.redraw()
            self.profile.update(full_screen=not self.profile.preferences.full_screen)
            return True
        if event.type == pygame.DROPFILE and not self.playing:
            open_dropped(self, Path(event.file))
            return True
        if event.type == pygame.AUDIODEVICEREMOVED and not event.iscapture:
            self.sound.reopen()
        if event.type in _LOOKING_AWAY:
            self.top.looked_away()
        if event.type == pygame.KEYMAPCHANGED:
            keys.forget_layout()
        if event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN):
            self._minimised = event.type == pygame.WINDOWMINIMIZED
        return False

    def _is_unwanted_repeat(self, event: pygame.Event) -> bool:
        """A held key repeats only to move through a menu or a text."""
        if event.type == pygame.KEYUP:
            self._held_keys.discard(event.scancode)
        elif event.type == pygame.KEYDOWN:
            if event.scancode in self._held_keys:
                return self.playing or event.key not in _REPEATING_KEYS
            self._held_keys.add(event.scancode)
        return False

"""The window's loop: it hands input to the screen on top, and draws what the models show."""

import time
from collections import deque
from functools import partial
from pathlib import Path

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation.screens.dropped import open_dropped
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.navigator import Navigator
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Field
from deadheat_client.presentation.ui.screens import Playfield
from deadheat_client.profile import Profile
from deadheat_client.window import keys
from deadheat_client.window.audio import Sound
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.clicks import Clicks
from deadheat_client.window.display import Display
from deadheat_client.window.painter import SurfacePainter
from deadheat_client.window.platform import WindowPlatform
from deadheat_client.window.ui.drawing import Drawing
from deadheat_client.window.ui.hands import ENTER_KEYS, Hands
from deadheat_client.window.ui.screen_view import ScreenView, draw_toasts
from deadheat_protocol.language import language

# Events carry no time, so a stamp is only as exact as the polling.
_PLAYING_POLL_S = 0.0005
_IDLE_POLL_S = 0.012

_REPEATING_KEYS = (
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN, pygame.K_TAB),
    *(pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_PAGEUP, pygame.K_PAGEDOWN),
)
_LOOKING_AWAY = (pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED)


class App(Navigator):
    """The window's navigator. It runs until the stack of screens is empty."""

    def __init__(self, display: Display, profile: Profile, sound: Sound, name: str | None = None) -> None:
        self.window_platform = WindowPlatform(profile, sound)
        super().__init__(self.window_platform, name)
        self.display, self.profile, self.sound = display, profile, sound
        self._views: dict[Model, ScreenView] = {}
        self._clicks = Clicks()
        self.device.set_refresh_rate(display.refresh_rate)
        self._stage = Stage(SurfacePainter(display.surface))
        self._language = language()
        self._inbox: deque[tuple[pygame.Event, float]] = deque()
        self._minimised = False
        self._next_frame_ms = 0.0
        self._held_keys: set[int] = set()

    def view_of(self, model: Model) -> ScreenView:
        if model not in self._views:
            self._views[model] = ScreenView(Hands(self.press, partial(self.sound.play, "select")))
        return self._views[model]

    def remove(self, model: Model) -> None:
        super().remove(model)
        self._views = {each: view for each, view in self._views.items() if each in self.models}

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
        self.lay_out(now_ms)
        stage = self._stage = Stage(SurfacePainter(canvas))
        # A long drawing stamps input on its way only in play, since a resize meanwhile would free what it draws on.
        breathe = self.poll if self.playing else lambda: None
        for model, screen in self.screens.items():
            view = self.view_of(model)
            is_ready = partial(self.guard.is_ready, now_ms=now_ms) if model is self.top else None
            drawing = Drawing(stage, view.hands, is_ready, now_ms)
            view.draw(stage, screen, drawing, breathe)
        draw_toasts(stage, self.toasts, drawing)

    def _show(self) -> None:
        self.stale = False
        if self._language is not language():
            # Kept images have the old language's words in them.
            self._language = language()
            self.display.forget_images()
        self.display.set_full_screen(self.profile.preferences.full_screen)
        self.poll()
        with self.display.frame(self.poll) as canvas:
            self.draw(canvas, local_ms())
        self.poll()
        self.display.flip()
        self.shown_ms = local_ms()
        self.poll()
        hands, screen = self.view_of(self.top).hands, self.screens[self.top]
        focused, hovered = hands.focused, hands.spots.get(hands.hover or "")
        self.display.set_typing(
            self._stage.rect(focused.area) if focused and isinstance(focused.control, Field) else None
        )
        if hovered:
            is_field = isinstance(hovered.control, Field)
            self.display.set_cursor(pygame.SYSTEM_CURSOR_IBEAM if is_field else pygame.SYSTEM_CURSOR_HAND)
        elif isinstance(screen, Playfield) and screen.aims:
            self.display.set_cursor(pygame.SYSTEM_CURSOR_CROSSHAIR)
        else:
            self.display.set_cursor(pygame.SYSTEM_CURSOR_ARROW)

    def _handle(self, event: pygame.Event, now_ms: float) -> None:
        if self._is_unwanted_repeat(event) or self._handle_for_window(event):
            return
        # Controls act on what they were drawn from, so in a menu each press needs a fresh picture.
        if self.stale and not self.playing and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._show()
        hands = self.view_of(self.top).hands
        hover, is_key = hands.hover, event.type == pygame.KEYDOWN
        if not self.playing and (event.type != pygame.MOUSEMOTION or any(event.buttons)):
            self.redraw()
        if is_key or event.type == pygame.MOUSEMOTION:
            self.top.stir(now_ms)
        is_typing = hands.focused is not None and isinstance(hands.focused.control, Field)
        if is_key and event.key == pygame.K_ESCAPE:
            self.back(now_ms)
        elif self._point(event, now_ms) or (
            is_key and not is_typing and self.key(event.scancode, keys.shortcut_name(event), now_ms)
        ):
            hands.let_go()
        # In play, a stray Enter or arrow must not reach the buttons.
        elif not (is_key and self.playing):
            hands.handle(event, self._stage.unpoint(self._clicks.pointer or (-1, -1)), now_ms)
            self.stale |= hands.hover != hover

    def _point(self, event: pygame.Event, now_ms: float) -> bool:
        """Tell a playfield where the pointer is, and of a click or a touch. True if a game took that as a move."""
        clicks, screen = self._clicks, self.screens.get(self.top)
        clicks.window = self._stage.painter.area
        if pressed := clicks.pressed_at(event):
            self.device.pointed(by_touch=clicks.by_touch)
            self.guard.tapped(pressed[1] / clicks.window.height, now_ms)
        self.pointer = clicks.pointer
        return pressed is not None and isinstance(screen, Playfield) and self.top.press_at(pressed, now_ms)

    def _handle_for_window(self, event: pygame.Event) -> bool:
        if event.type == pygame.QUIT:
            self.ask_to_quit()
            return True
        if event.type == pygame.KEYDOWN and (
            event.key == pygame.K_F11 or (event.key in ENTER_KEYS and event.mod & pygame.KMOD_LALT)
        ):
            self.redraw()
            self.platform.set_full_screen(not self.platform.full_screen)
            return True
        if event.type == pygame.DROPFILE and not self.playing:
            open_dropped(self, Path(event.file))
            return True
        if event.type == pygame.AUDIODEVICEREMOVED and not event.iscapture:
            self.sound.reopen()
        if event.type in _LOOKING_AWAY:
            self.top.looked_away()
        if event.type == pygame.WINDOWDISPLAYCHANGED:
            self.device.set_refresh_rate(self.display.refresh_rate)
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

"""The window's loop and its stack of screens."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation import theme
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.profile import Profile
from deadheat_client.window import keys
from deadheat_client.window.audio import Sound
from deadheat_client.window.dialogs import Confirm, Notice, sentence
from deadheat_client.window.display import Display
from deadheat_client.window.painter import SurfacePainter
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.controls import ENTER_KEYS
from deadheat_client.window.toolkit.toasts import Toasts
from deadheat_client.window.toolkit.ui import Ui
from deadheat_protocol.errors import DeadHeatError

# Events carry no time, so a stamp is only as exact as the polling.
_PLAYING_POLL_S = 0.0005
_IDLE_POLL_S = 0.012

_REPEATING_KEYS = (
    *(pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN, pygame.K_TAB),
    *(pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_PAGEUP, pygame.K_PAGEDOWN),
)


class App:
    """Runs until the stack is empty. A `DeadHeatError` from a screen becomes a toast, and the window goes on."""

    def __init__(self, display: Display, profile: Profile, sound: Sound, name: str | None = None) -> None:
        self.display, self.profile, self.sound = display, profile, sound
        self.screens: list[Screen] = []
        self.toasts = Toasts()
        self.shown_ms = 0.0
        """When the frame that is on screen got there."""
        self._inbox: deque[tuple[pygame.Event, float]] = deque()
        self._name = name
        self._stale = True
        self._minimised = False
        self._next_frame_ms = 0.0
        self._held_keys: set[int] = set()

    @property
    def name(self) -> str:
        """The player's name: the one given for this run, or else the profile's."""
        return self._name or self.profile.preferences.name

    def rename(self, name: str) -> None:
        self.profile.update(name=name)
        self._name = None

    def push(self, screen: Screen) -> None:
        if self.screens:
            self.screens[-1].controls.hover = None
            self.screens[-1].covered()
        self.screens.append(screen)
        self.redraw()
        screen.entered()

    def remove(self, screen: Screen) -> None:
        """Take a screen off the stack, with every one above it."""
        if screen not in self.screens:
            return
        while screen in self.screens:
            self.screens.pop().closed()
        self.redraw()
        if self.screens:
            self.screens[-1].entered()

    def pop_to(self, screen: Screen) -> None:
        """Uncover a screen."""
        if screen in self.screens[:-1]:
            self.remove(self.screens[self.screens.index(screen) + 1])

    def redraw(self) -> None:
        self._stale = True

    def toast(self, message: str, colour: Colour = theme.CYAN) -> None:
        self.toasts.add(sentence(message), colour, local_ms())
        self.redraw()

    def warn(self, message: str) -> None:
        self.toast(message, theme.RED)

    def ask_to_quit(self) -> None:
        """Close the window, asking first if something would be lost."""
        warnings = [warning for screen in self.screens if (warning := screen.quit_warning())]
        if not warnings or isinstance(self.screens[-1], _ConfirmQuit):
            self.quit()
        else:
            self.push(_ConfirmQuit(self, "Quit Dead Heat?", warnings[0], "Quit", self.quit))

    def quit(self) -> None:
        if self.screens:
            self.remove(self.screens[0])

    def run(self) -> None:
        try:
            while self.screens:
                self.step()
                if not self._inbox:
                    time.sleep(_PLAYING_POLL_S if self._playing else _IDLE_POLL_S)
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
        while self._inbox and self.screens:
            with self._errors_as_toasts():
                self._handle(*self._inbox.popleft())
        now_ms = local_ms()
        if self._playing:
            if now_ms < self._next_frame_ms:
                return
            frame_ms = 1000 / self.profile.preferences.frame_cap
            self._next_frame_ms = max(self._next_frame_ms + frame_ms, now_ms + frame_ms / 2)
        self._update(now_ms)
        if self.screens and self._frame_due(now_ms) and not self._minimised:
            self._show()

    def draw(self, surface: pygame.Surface, now_ms: float) -> None:
        """Paint what the window shows."""
        top = self.screens[-1]
        for screen in self._visible:
            screen.draw(Ui(surface, screen.controls, covered=screen is not top), now_ms)
        if top.controls.settle():
            self.draw(surface, now_ms)
        else:
            self.toasts.draw(Stage(SurfacePainter(surface)))

    @property
    def _visible(self) -> list[Screen]:
        solid = max((index for index, screen in enumerate(self.screens) if not screen.overlay), default=0)
        return self.screens[solid:]

    @property
    def _playing(self) -> bool:
        return bool(self.screens) and self.screens[-1].playing

    def _frame_due(self, now_ms: float) -> bool:
        age_ms = now_ms - self.shown_ms
        refresh = any(screen.refresh_ms is not None and age_ms >= screen.refresh_ms for screen in self._visible)
        return self._stale or self._playing or refresh

    def _update(self, now_ms: float) -> None:
        self._stale |= self.toasts.expire(now_ms)
        while self.profile.notices and not self._playing and self.screens:
            self.push(Notice(self, "Your profile", self.profile.notices.pop()))
        for screen in list(self.screens):
            with self._errors_as_toasts():
                for task in list(screen.tasks):
                    self._stale |= screen in self.screens and task.deliver()
                screen.tasks = [task for task in screen.tasks if task.pending]
                if screen in self.screens:
                    screen.update(now_ms)

    def _show(self) -> None:
        self._stale = False
        self.display.set_full_screen(self.profile.preferences.full_screen)
        self.poll()
        self.draw(self.display.surface, local_ms())
        self.poll()
        self.display.flip()
        self.shown_ms = local_ms()
        self.poll()
        top = self.screens[-1]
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
        if self._stale and not self._playing and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._show()
        top = self.screens[-1]
        hover = top.controls.hover
        self._stale |= event.type != pygame.MOUSEMOTION or any(event.buttons)
        if top.handle(event, now_ms):
            return
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            top.back()
        else:
            top.controls.handle(event)
            self._stale |= top.controls.hover != hover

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
                return self._playing or event.key not in _REPEATING_KEYS
            self._held_keys.add(event.scancode)
        return False

    @contextmanager
    def _errors_as_toasts(self) -> Iterator[None]:
        try:
            yield
        except DeadHeatError as error:
            self.warn(str(error))


class _ConfirmQuit(Confirm):
    """Closing the window again while this is up is an answer too."""

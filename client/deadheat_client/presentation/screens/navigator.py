"""The stack of screens, their layout, the way from a press to a control, and the short messages over them."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import NamedTuple

from deadheat_client.presentation import theme
from deadheat_client.presentation.device import Device
from deadheat_client.presentation.geometry import Point
from deadheat_client.presentation.platform import Platform
from deadheat_client.presentation.screens.dialogs import Confirm, Notice
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Control
from deadheat_client.presentation.ui.guard import Guard
from deadheat_client.presentation.ui.screens import Screen
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import capitalised, tr

_MOST_TOASTS = 3
_LAYOUT_MS = 100
"""How often a screen that changes by itself is laid out. Whatever moves faster is in a picture."""
_IDLE_LAYOUT_MS = 500


class Toast(NamedTuple):
    message: str
    colour: Colour
    until_ms: float


class Navigator:
    """A front end calls `update` and `lay_out`, renders `screens`, and passes input to `press`, `key` and `back`."""

    def __init__(self, platform: Platform, name: str | None = None) -> None:
        self.platform = platform
        self.models: list[Model] = []
        self.toasts: list[Toast] = []
        self.stale = True
        """Whether the picture on screen is out of date. The window clears this when it draws."""
        self.shown_ms = 0.0
        """When the frame that is on screen got there. The front end sets it."""
        self.pointer: Point | None = None
        """Where the mouse is on a playfield, in the painter's pixels. The front end sets it."""
        self.screens: dict[Model, Screen] = {}
        """The layouts of the visible models, the top one last. It is a new dict after each layout."""
        self.controls: dict[str, Control] = {}
        """By key, the top screen's controls that are enabled."""
        self.guard = Guard()
        self.device = Device()
        self._told_of_power = False
        self._laid_out_ms = -inf
        self._name = name

    @property
    def name(self) -> str:
        """The player's name: the one given for this run, or else the profile's."""
        return self._name or self.platform.profile.preferences.name

    @property
    def top(self) -> Model:
        return self.models[-1]

    @property
    def visible(self) -> list[Model]:
        solid = max((index for index, model in enumerate(self.models) if not model.overlay), default=0)
        return self.models[solid:]

    @property
    def playing(self) -> bool:
        return bool(self.models) and self.top.playing

    @property
    def path(self) -> str:
        """The path and query that lead back to where the player is, on a server's site."""
        return next(filter(None, (model.path for model in reversed(self.models))), "/play")

    def lay_out(self, now_ms: float) -> None:
        """Bring `screens` and `controls` up to date, if they may not be."""
        visible = self.visible
        is_changing = any(model.refresh_ms is not None for model in visible)
        if now_ms - self._laid_out_ms < (_LAYOUT_MS if is_changing else _IDLE_LAYOUT_MS):
            return
        self._laid_out_ms = now_ms
        self.screens = {model: model.layout(now_ms) for model in visible}
        top = self.screens[self.top]
        self.controls = {each.key: each for each in top.walk() if isinstance(each, Control) and each.enabled}
        self.guard.watch((self.top, type(top).__name__), top, now_ms)

    def press(self, key: str, began_ms: float, value: str | bytes = "") -> bool:
        """Work a control, unless the press began before the control could be seen. True if it was worked."""
        now_ms = self.platform.now_ms()
        self.lay_out(now_ms)
        control = self.controls.get(key)
        self.redraw()
        if control is None or not self.guard.allows(key, began_ms):
            return False
        self.guard.pressed_ms = now_ms
        with self.errors_as_toasts():
            control.activate(value)
        return True

    def key(self, scancode: int, name: str, at_ms: float) -> bool:
        """Offer a key to the top screen, as a move in its game or as a shortcut. True if it was used."""
        with self.errors_as_toasts():
            if self.top.press_key(scancode, at_ms):
                return True
            self.redraw()
            return self.top.shortcut(name, at_ms)
        return True

    def back(self, began_ms: float) -> None:
        now_ms = self.platform.now_ms()
        self.lay_out(now_ms)
        self.redraw()
        if self.top.asked_for or self.guard.has_been_seen(began_ms):
            self.guard.pressed_ms = now_ms
            with self.errors_as_toasts():
                self.top.back()

    def rename(self, name: str) -> None:
        self.platform.profile.update(name=name)
        self._name = None

    def push(self, model: Model) -> None:
        if self.models:
            self.top.covered()
        self.models.append(model)
        self.redraw()
        model.entered()

    def remove(self, model: Model) -> None:
        """Take a model off the stack, with every one above it."""
        if model not in self.models:
            return
        while model in self.models:
            self.models.pop().closed()
        self.redraw()
        if self.models:
            self.top.entered()

    def pop_to(self, model: Model) -> None:
        """Close every screen above this model."""
        if model in self.models[:-1]:
            self.remove(self.models[self.models.index(model) + 1])

    def redraw(self) -> None:
        self.stale, self._laid_out_ms = True, -inf

    def toast(self, message: str, colour: Colour = theme.CYAN) -> None:
        message, reading_ms = capitalised(message), min(2500 + 55 * len(message), 15_000)
        others = [toast for toast in self.toasts if toast.message != message]
        self.toasts = [*others, Toast(message, colour, self.platform.now_ms() + reading_ms)][-_MOST_TOASTS:]
        self.redraw()

    def warn(self, message: str) -> None:
        self.toast(message, theme.RED)

    def ask_to_quit(self) -> None:
        """Quit, asking first if something would be lost."""
        warnings = [warning for model in self.models if (warning := model.quit_warning())]
        if not warnings or isinstance(self.top, _ConfirmQuit):
            self.quit()
        else:
            self.push(_ConfirmQuit(self, tr("Quit Dead Heat?"), warnings[0], tr("Quit"), self.quit))

    def quit(self) -> None:
        if self.models:
            self.remove(self.models[0])

    def update(self, now_ms: float) -> None:
        if any(toast.until_ms <= now_ms for toast in self.toasts):
            self.toasts = [toast for toast in self.toasts if toast.until_ms > now_ms]
            self.redraw()
        if self.playing:
            self.guard.played_ms = now_ms
        if now_ms >= self.guard.next_change_ms(self._laid_out_ms) and self._laid_out_ms > -inf:
            self.redraw()
        if self.device.is_saving_power and not (self._told_of_power or self.playing):
            self._told_of_power = True
            self.toast(tr("The game ran at half its frame rate. If Low Power Mode is on, turn it off."), theme.GOLD)
        notices = self.platform.profile.notices
        while notices and self.models and not self.playing:
            self.push(Notice(self, tr("Your profile"), notices.pop()))
        for model in list(self.models):
            with self.errors_as_toasts():
                for task in [task for task in model.tasks if task.ended]:
                    model.tasks.remove(task)
                    if model in self.models:
                        self.redraw()
                        task.report()
                if model in self.models:
                    model.update(now_ms)

    def frame_is_due(self, now_ms: float) -> bool:
        age_ms = now_ms - self.shown_ms
        refresh = any(model.refresh_ms is not None and age_ms >= model.refresh_ms for model in self.visible)
        return self.stale or self.playing or refresh

    @contextmanager
    def errors_as_toasts(self) -> Iterator[None]:
        try:
            yield
        except DeadHeatError as error:
            self.warn(str(error))


class _ConfirmQuit(Confirm):
    """The question before quitting. Closing the window again while it is up answers yes."""

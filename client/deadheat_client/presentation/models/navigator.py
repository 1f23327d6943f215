"""The stack of models, and the short messages that appear over it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from deadheat_client.presentation import theme
from deadheat_client.presentation.models.dialogs import Confirm, Notice
from deadheat_client.presentation.models.model import Model
from deadheat_client.presentation.platform import Platform
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import sentence
from deadheat_protocol.errors import DeadHeatError

_MOST_TOASTS = 3


class Toast(NamedTuple):
    message: str
    colour: Colour
    until_ms: float


class Navigator:
    """A front end calls `update`, lays out what is `visible`, and runs actions inside `errors_as_toasts`."""

    def __init__(self, platform: Platform, name: str | None = None) -> None:
        self.platform = platform
        self.models: list[Model] = []
        self.toasts: list[Toast] = []
        self.stale = True
        """Whether what is on screen is out of date. The front end clears it."""
        self.shown_ms = 0.0
        """When the frame that is on screen got there. The front end sets it."""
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
        """Uncover a model."""
        if model in self.models[:-1]:
            self.remove(self.models[self.models.index(model) + 1])

    def redraw(self) -> None:
        self.stale = True

    def toast(self, message: str, colour: Colour = theme.CYAN) -> None:
        message, reading_ms = sentence(message), min(2500 + 55 * len(message), 15_000)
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
            self.push(_ConfirmQuit(self, "Quit Dead Heat?", warnings[0], "Quit", self.quit))

    def quit(self) -> None:
        if self.models:
            self.remove(self.models[0])

    def update(self, now_ms: float) -> None:
        if any(toast.until_ms <= now_ms for toast in self.toasts):
            self.toasts = [toast for toast in self.toasts if toast.until_ms > now_ms]
            self.redraw()
        notices = self.platform.profile.notices
        while notices and self.models and not self.playing:
            self.push(Notice(self, "Your profile", notices.pop()))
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
    """Closing the window again while this is up is an answer too."""

"""What every screen of the window is: the layout of one kind of model."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, get_args

import pygame

from deadheat_client.presentation.models.model import Model
from deadheat_client.window.keys import shortcut_name
from deadheat_client.window.toolkit.controls import Controls
from deadheat_client.window.toolkit.ui import Ui

M = TypeVar("M", bound=Model)

_SCREENS: dict[type[Model], type["Screen[Any]"]] = {}


class Screen(Generic[M]):
    """A subclass of `Screen[SomeModel]` lays out that model, and its subclasses that have no screen of their own."""

    cursor: int = pygame.SYSTEM_CURSOR_ARROW
    """The pointer's shape, except over a control."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            for model in get_args(base):
                _SCREENS[getattr(model, "__bound__", model)] = cls

    def __init__(self, model: M) -> None:
        self.model = model
        self.controls = Controls(lambda: model.sound.play("select"))
        self.poll: Callable[[], None] = lambda: None
        """Stamps the input that has come. A long drawing calls it on the way."""

    def draw(self, ui: Ui, now_ms: float) -> None:
        """Paint the whole window, unless the model is an overlay."""
        raise NotImplementedError

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        """See an event, stamped as it was polled. True keeps it from the controls, and Escape from `back`."""
        return event.type == pygame.KEYDOWN and self.model.shortcut(shortcut_name(event), now_ms)


def screen_for(model: Model) -> Screen[Any]:
    return next(_SCREENS[kind] for kind in type(model).__mro__ if kind in _SCREENS)(model)

"""Binding each game's actions to keys."""

from collections.abc import Callable
from typing import NamedTuple

from deadheat_client.presentation import keys
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import Key


class Binding(NamedTuple):
    name: str
    does: str
    key_label: str
    change: Callable[[], None]


class BindingsModel(Model):
    title, advice = "Keys", "Pick an action, then press the key that you want for it."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.game = next(iter(VIEWS))

    @property
    def bindings(self) -> list[Binding]:
        bound, label = self._bound, self.platform.key_label
        return [
            Binding(key.name, key.label, label(bound[key.name]), self.opener(AskKeyModel, key, self._bind))
            for key in VIEWS[self.game].keys
        ]

    @property
    def restore(self) -> Action:
        changed = self._bound != keys.bound(VIEWS[self.game], {})
        return Action("Restore the defaults", self._restore if changed else None)

    def set_game(self, game: str) -> None:
        self.game = game

    @property
    def _bound(self) -> dict[str, int]:
        return keys.bound(VIEWS[self.game], self.profile.preferences.bindings)

    def _bind(self, key: Key, scancode: int) -> None:
        """An action that had this key gets the old one, so none is left without."""
        bound = self._bound
        displaced = {name: bound[key.name] for name, held in bound.items() if held == scancode}
        self.profile.update(bindings={**self.profile.preferences.bindings, **displaced, key.name: scancode})

    def _restore(self) -> None:
        bindings = self.profile.preferences.bindings
        self.profile.update(bindings={name: held for name, held in bindings.items() if name not in self._bound})


class AskKeyModel(Model):
    overlay = True
    note = "Enter, Escape and F11 are kept for the menus."

    def __init__(self, app: App, key: Key, bind: Callable[[Key, int], None]) -> None:
        super().__init__(app)
        self.title, self.cancel = f"Press a key for: {key.label}", Action("Cancel", self.close)
        self._key, self._bind = key, bind

    def take(self, scancode: int) -> bool:
        """True if the key can be bound, and now is."""
        if not scancode or scancode in keys.FOR_MENUS:
            return False
        self.close()
        self._bind(self._key, scancode)
        return True

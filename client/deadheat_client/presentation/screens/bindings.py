"""Binding each game's actions to keys."""

from collections.abc import Callable

from deadheat_client.presentation import keys
from deadheat_client.presentation.screens.dialogs import cancel
from deadheat_client.presentation.screens.games import game_tabs
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.ui.controls import Action, Card
from deadheat_client.presentation.ui.screens import Dialog, Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Text, muted
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import Key
from deadheat_protocol.language import tr


class BindingsModel(Model):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.game = next(iter(VIEWS))

    def layout(self, now_ms: float) -> Screen:
        view, bound = VIEWS[self.game], self._bound
        cards = (
            Card(
                "bind",
                key.name,
                self.opener(AskKeyModel, key, self._bind),
                muted(key.does),
                Text(keys.label(bound[key.name], self.platform.key_label), "large", view.accent),
                colour=view.accent,
            )
            for key in view.keys
        )
        return Page(
            tr("Keys"),
            self.back,
            game_tabs(self.game, self.set_game),
            muted(tr("Pick an action, then press the key that you want for it.")),
            Columns(cards, least_em=13),
            actions=bound != keys.bound(view, {}) and Action("restore", tr("Restore the defaults"), self._restore),
        )

    def set_game(self, game: str) -> None:
        self.game = game

    @property
    def _bound(self) -> dict[str, int]:
        return keys.bound(VIEWS[self.game], self.profile.preferences.bindings)

    def _bind(self, key: Key, scancode: int) -> None:
        """Bind a key. An action that had that key gets this action's old one, so that none is left without."""
        bound = self._bound
        displaced = {name: bound[key.name] for name, held in bound.items() if held == scancode}
        self.profile.update(bindings={**self.profile.preferences.bindings, **displaced, key.name: scancode})

    def _restore(self) -> None:
        bindings = self.profile.preferences.bindings
        self.profile.update(bindings={name: held for name, held in bindings.items() if name not in self._bound})


class AskKeyModel(Model):
    overlay = True

    def __init__(self, app: App, key: Key, bind: Callable[[Key, int], None]) -> None:
        super().__init__(app)
        self._key, self._bind = key, bind

    def layout(self, now_ms: float) -> Screen:
        title = tr("Press a key for: {action}", action=self._key.does)
        return Dialog(title, muted(tr("Enter, Escape and F11 are kept for the menus.")), actions=cancel(self.close))

    def press_key(self, scancode: int, at_ms: float) -> bool:
        if not scancode or scancode in keys.FOR_MENUS:
            return False
        self.close()
        self._bind(self._key, scancode)
        return True

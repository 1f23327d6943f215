"""Binding each game's actions to keys."""

from collections.abc import Callable
from functools import partial

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import Key
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import foot
from deadheat_client.window.keys import key_label, scancodes
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.controls import ENTER_KEYS
from deadheat_client.window.toolkit.ui import BODY, Ui

_ACROSS = 4


class BindingsScreen(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._game = next(iter(VIEWS))

    def draw(self, ui: Ui, now_ms: float) -> None:
        view = VIEWS[self._game]
        bound = scancodes(view, self.app.profile)
        ui.page("Keys", self.back, colour=theme.CYAN)
        games.draw_tabs(ui, self._game, partial(setattr, self, "_game"))
        ui.text("Pick an action, then press the key that you want for it.", (BODY.x, BODY.y + 10), colour=theme.MUTED)
        lines = rows((BODY.x, BODY.y + 44, BODY.width, 448), max(-(-len(view.keys) // _ACROSS), _ACROSS))
        for key, box in zip(view.keys, (box for line in lines for box in columns(line, _ACROSS)), strict=False):
            ui.card(box, key.name, partial(self._ask, key), view.accent)
            label, room = key_label(bound[key.name]), box.width - 24
            ui.text(label, (box.centerx, box.centery - 14), 32, view.accent, "center", bold=True, max_width=room)
            ui.text(key.label, (box.centerx, box.centery + 26), theme.SMALL, theme.MUTED, "center", max_width=room)
        changed = any(bound[key.name] != key.scancode for key in view.keys)
        ui.button(foot(BODY).inflate(-820, 0), "Restore the defaults", self._restore if changed else None)

    def _ask(self, key: Key) -> None:
        self.app.push(_AskKey(self.app, key.label, partial(self._bind, key)))

    def _bind(self, key: Key, scancode: int) -> None:
        """An action that had this key gets the old one, so none is left without."""
        bound = scancodes(VIEWS[self._game], self.app.profile)
        displaced = {name: bound[key.name] for name, held in bound.items() if held == scancode}
        self.app.profile.update(bindings={**self.app.profile.preferences.bindings, **displaced, key.name: scancode})

    def _restore(self) -> None:
        names = {key.name for key in VIEWS[self._game].keys}
        bindings = self.app.profile.preferences.bindings
        self.app.profile.update(bindings={name: held for name, held in bindings.items() if name not in names})


class _AskKey(Screen):
    overlay = True

    def __init__(self, app: App, action: str, on_key: Callable[[int], None]) -> None:
        super().__init__(app)
        self._action, self._on_key = action, on_key

    def draw(self, ui: Ui, now_ms: float) -> None:
        inside = ui.dialog(760, 260, f"Press a key for: {self._action}")
        ui.paragraph("Enter, Escape and F11 are kept for the menus.", inside.move_to(height=60), centred=True)
        ui.button(foot(inside).inflate(-460, 0), "Cancel", self.close)

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        if event.type != pygame.KEYDOWN or event.key in (*ENTER_KEYS, pygame.K_ESCAPE) or not event.scancode:
            return False
        self.close()
        self._on_key(event.scancode)
        return True

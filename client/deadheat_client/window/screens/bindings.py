"""Binding each game's actions to keys."""

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.presentation.models.bindings import AskKeyModel, BindingsModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.ui import BODY, Ui, foot

_ACROSS = 4


class BindingsScreen(Screen[BindingsModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        accent, bindings = VIEWS[model.game].accent, model.bindings
        ui.page(model.title, model.back, colour=theme.CYAN)
        games.draw_tabs(ui, model.game, model.set_game)
        ui.text(model.advice, (BODY.x, BODY.y + 10), colour=theme.MUTED)
        lines = rows((BODY.x, BODY.y + 44, BODY.width, 448), max(-(-len(bindings) // _ACROSS), _ACROSS))
        for binding, box in zip(bindings, (box for line in lines for box in columns(line, _ACROSS)), strict=False):
            ui.card(box, binding.name, binding.change, accent)
            room = box.width - 24
            ui.text(binding.key_label, (box.centerx, box.centery - 14), 32, accent, "center", bold=True, max_width=room)
            ui.text(binding.does, (box.centerx, box.centery + 26), theme.SMALL, theme.MUTED, "center", max_width=room)
        ui.button(foot(BODY).inflate(-820, 0), *model.restore)


class AskKeyScreen(Screen[AskKeyModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        inside = ui.dialog(760, 260, self.model.title)
        ui.paragraph(self.model.note, inside.move_to(height=60), centred=True)
        ui.button(foot(inside).inflate(-460, 0), *self.model.cancel)

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        return event.type == pygame.KEYDOWN and self.model.take(event.scancode)

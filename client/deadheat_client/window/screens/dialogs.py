"""Questions and waits that appear over another screen."""

from typing import TypeVar

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns
from deadheat_client.presentation.models.dialogs import Confirm, Interruption, Notice, Wait
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import Ui, foot

M = TypeVar("M", bound=Interruption)


class InterruptionScreen(Screen[M]):
    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        return event.type == pygame.MOUSEBUTTONDOWN and self.model.is_stray(now_ms)


class ConfirmScreen(Screen[Confirm]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        inside = ui.dialog(680, 300, self.model.title, theme.GOLD)
        ui.paragraph(self.model.detail, inside.move_to(height=104), colour=theme.TEXT, centred=True)
        stay, go = columns(foot(inside), 2)
        ui.button(stay, *self.model.no, primary=True)
        ui.button(go, *self.model.yes, colour=theme.RED)


class NoticeScreen(InterruptionScreen[Notice]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        lines = min(len(ui.lines(self.model.detail, 796)), 12)
        inside = ui.dialog(860, 210 + 30 * lines, self.model.title, theme.ORANGE)
        ui.paragraph(self.model.detail, inside.move_to(height=30 * lines + 4), colour=theme.TEXT, centred=True)
        ui.button(foot(inside).inflate(-560, 0), *self.model.ok, primary=True)


class WaitScreen(Screen[Wait]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        if not self.model.overlay or self.model.app.models[0] is self.model:
            ui.backdrop()
        ui.wait(self.model.what, self.model.back, now_ms)

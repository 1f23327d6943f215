"""Watching, and TV mode."""

import pygame

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_client.window.screens.match import draw_footer
from deadheat_client.window.screens.versus import VersusScreen
from deadheat_client.window.toolkit.ui import Ui


class SpectateScreen(VersusScreen[SpectateModel]):
    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        if event.type in (pygame.MOUSEMOTION, pygame.KEYDOWN):
            self.model.stir(now_ms)
        return super().handle(event, now_ms)

    def draw_without_frame(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        if not model.shows_scene:
            super().draw_without_frame(ui, now_ms)
            return
        model.paint_scene(ui, now_ms)
        if not model.unattended(now_ms):
            draw_footer(ui, ui.window, model.footer[:1])

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        if self.model.unattended(now_ms):
            at, width = (footer.x + 16, footer.centery), footer.width / 2 - 170
            ui.text(self.model.caption, at, theme.SMALL, theme.GREEN, max_width=width)
        else:
            super().draw_controls(ui, footer, frame, now_ms)

"""A match: its model paints the game, and this adds the buttons and hands it the presses."""

from collections.abc import Sequence
from typing import TypeVar

import pygame

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.model import Action
from deadheat_client.window.clicks import Clicks
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import Ui

M = TypeVar("M", bound=MatchModel)

_GAME = "game"
_BUTTON_WIDTH = 132


class MatchScreen(Screen[M]):
    footer_height = hud.FOOTER_HEIGHT

    def __init__(self, model: M) -> None:
        super().__init__(model)
        self._clicks = Clicks()
        model.pointer = self._clicks.pointer

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        model = self.model
        position, model.pointer = self._clicks.pressed_at(event), self._clicks.pointer
        if position:
            return model.press_at(position, now_ms)
        if event.type != pygame.KEYDOWN or event.key == pygame.K_ESCAPE:
            return False
        # In play, a stray Enter or arrow must not reach the buttons.
        in_play = model.in_play
        return model.press_key(event.scancode, now_ms) or super().handle(event, now_ms) or in_play

    def draw(self, ui: Ui, now_ms: float) -> None:
        model, frame, self._clicks.window = self.model, self.model.frame, ui.painter.area
        aiming = frame and frame.view.aims and model.hover
        self.cursor = pygame.SYSTEM_CURSOR_CROSSHAIR if aiming else pygame.SYSTEM_CURSOR_ARROW
        if frame is None:
            ui.backdrop()
            self.draw_without_frame(ui, now_ms)
            return
        if model.in_play or frame.connection:
            # Holds the focus, so that no button is ringed. A spectator can Tab away from it.
            ui.add(Control(_GAME, Rect(0, 0, 0, 0)))
        if model.in_play:
            self.controls.choose(_GAME)
        footer = (
            model.paint(ui, self.footer_height, self.poll) if model.playing else model.paint(ui, self.footer_height)
        )
        self.draw_controls(ui, footer, frame, now_ms)

    def draw_without_frame(self, ui: Ui, now_ms: float) -> None:
        """What is shown over the backdrop."""

    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        draw_footer(ui, footer, self.model.footer)


def draw_footer(ui: Ui, footer: Rect, actions: Sequence[Action], *more_icons: icons.Icon) -> None:
    for index, (action, icon) in enumerate(zip(actions, (icons.LEFT, icons.SPEAKER, *more_icons), strict=False)):
        box = Rect(footer.x + hud.EDGE + index * (_BUTTON_WIDTH + 8), footer.bottom - 40, _BUTTON_WIDTH, 34)
        ui.button(box, *action, colour=theme.MUTED, icon=icon, priority=-1, size=theme.SMALL, key=f"footer {index}")

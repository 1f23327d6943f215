"""Finding the audio offset."""

import pygame

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.calibration import CalibrationModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.controls import Control
from deadheat_client.window.toolkit.ui import BODY, Ui

_PAD = Rect(BODY.x, BODY.y + 84, BODY.width, 320)


class CalibrationScreen(Screen[CalibrationModel]):
    _pad = Rect(0, 0, 0, 0)

    def handle(self, event: pygame.Event, now_ms: float) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            return self._pad.contains(event.pos) and self.model.tap(now_ms)
        return super().handle(event, now_ms)

    def draw(self, ui: Ui, now_ms: float) -> None:
        model, self._pad = self.model, ui.rect(_PAD)
        ui.page(model.title, model.back, model.note)
        ui.paragraph(model.instructions, BODY.move_to(height=68), colour=theme.TEXT, centred=True)
        model.paint_pad(ui, _PAD, now_ms)
        row = Rect(BODY.x, _PAD.bottom + 20, BODY.width, theme.CONTROL_HEIGHT)
        first, second, third = columns(row.move(0, 72), 3)
        if model.measuring:
            ui.add(Control("pad", self._pad, priority=2))
        else:
            ui.slider(
                row, "Offset", model.profile.preferences.audio_offset_ms, model.offsets_ms, model.set_offset, " ms"
            )
        if (only := model.only_action) is None:
            ui.button(first, *model.tap_along, colour=theme.GREEN, icon=icons.TARGET, primary=not model.measured)
            ui.button(second, *model.test, icon=icons.SPEAKER, key="test")
            ui.button(third, *model.done, icon=icons.TICK, primary=model.measured)
        elif model.measuring:
            ui.button(second, *only, colour=theme.MUTED, icon=icons.CROSS)
        else:
            ui.button(
                second, *only, icon=icons.SPEAKER if model.sound.available else None, primary=model.sound.available
            )

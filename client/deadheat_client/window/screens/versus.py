"""A match against a person or a bot, and then its result."""

from typing import TypeVar

from deadheat_client.presentation.models.match.ending import EndingMatchModel
from deadheat_client.window.screens.match import MatchScreen
from deadheat_client.window.screens.result import draw_result, draw_result_buttons
from deadheat_client.window.toolkit.ui import Ui

M = TypeVar("M", bound=EndingMatchModel)


class VersusScreen(MatchScreen[M]):
    def draw_without_frame(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        if model.report:
            draw_result(ui, model.report, model.line)
            draw_result_buttons(ui, model, model.report)
        else:
            ui.wait(model.waiting_for, model.leave, now_ms)

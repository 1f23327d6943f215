"""The phrases that a player can say."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns
from deadheat_client.presentation.models.phrases import PhrasesModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import Ui, foot


class PhrasesScreen(Screen[PhrasesModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(820, 270, model.title, theme.GOLD)
        for action, box in zip(model.phrases, columns(inside.move_to(height=64), len(model.phrases), 10), strict=True):
            ui.button(box, *action, colour=theme.GOLD)
        for action, box in zip((model.mute, model.cancel), columns(foot(inside), 2, 10), strict=True):
            ui.button(box, *action, colour=theme.MUTED)

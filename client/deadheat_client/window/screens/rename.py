"""Changing the player's name."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns
from deadheat_client.presentation.models.rename import RenameModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.ui import Ui, foot


class RenameScreen(Screen[RenameModel]):
    def __init__(self, model: RenameModel) -> None:
        super().__init__(model)
        self._field = TextField("name", model.app.name)

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(760, 310, model.title)
        self._field.draw(ui, inside.move_to(height=56), self._save)
        colour = theme.RED if model.problem else theme.MUTED
        ui.paragraph(model.note, (inside.x, inside.y + 66, inside.width, 60), theme.SMALL, colour, centred=True)
        save, suggest, cancel = columns(foot(inside), 3)
        ui.button(save, model.save_label, self._save, colour=theme.GREEN)
        ui.button(suggest, model.suggest_label, self._suggest)
        ui.button(cancel, *model.cancel, colour=theme.MUTED)

    def _suggest(self) -> None:
        self._field = TextField("name", self.model.suggest())

    def _save(self) -> None:
        self.model.save(self._field.value)

"""Changing the player's name."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import columns
from deadheat_client.profile import suggest_name
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import foot, sentence
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.field import TextField
from deadheat_client.window.toolkit.ui import Ui
from deadheat_protocol.names import MAX_NAME, TextError


class RenameDialog(Screen):
    overlay = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._field = TextField("name", app.name)
        self._problem = ""

    def draw(self, ui: Ui, now_ms: float) -> None:
        inside = ui.dialog(760, 310, "Your name")
        self._field.draw(ui, inside.move_to(height=56), self._save)
        note = self._problem or f"Up to {MAX_NAME} characters, in any script. Your ratings stay yours."
        colour = theme.RED if self._problem else theme.MUTED
        ui.paragraph(note, (inside.x, inside.y + 66, inside.width, 60), theme.SMALL, colour, centred=True)
        save, suggest, cancel = columns(foot(inside), 3)
        ui.button(save, "Save", self._save, colour=theme.GREEN)
        ui.button(suggest, "Suggest one", self._suggest)
        ui.button(cancel, "Cancel", self.close, colour=theme.MUTED)

    def _suggest(self) -> None:
        self._field, self._problem = TextField("name", suggest_name()), ""

    def _save(self) -> None:
        try:
            self.app.rename(self._field.value)
        except TextError as error:
            self._problem = sentence(str(error))
        else:
            self.close()

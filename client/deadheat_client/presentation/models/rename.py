"""Changing the player's name."""

from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.preferences import suggest_name
from deadheat_client.presentation.wording import sentence
from deadheat_protocol.names import MAX_NAME, TextError


class RenameModel(Model):
    overlay = True
    title, save_label, suggest_label = "Your name", "Save", "Suggest one"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.offered, self.problem = app.name, ""
        self.cancel = Action("Cancel", self.close)

    @property
    def note(self) -> str:
        return self.problem or f"Up to {MAX_NAME} characters, in any script. Your ratings stay yours."

    def save(self, typed: str) -> None:
        try:
            self.app.rename(typed)
        except TextError as error:
            self.problem = sentence(str(error))
        else:
            self.close()

    def suggest(self) -> str:
        """Offer another name in the field."""
        self.offered, self.problem = suggest_name(), ""
        return self.offered

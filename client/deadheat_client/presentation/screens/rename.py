"""Changing the player's name."""

from deadheat_client.presentation.preferences import suggest_name
from deadheat_client.presentation.screens.dialogs import cancel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.visit import VisitOwner
from deadheat_client.presentation.ui.controls import Action, Field
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import muted, problem
from deadheat_protocol.language import capitalised, tr
from deadheat_protocol.names import MAX_NAME, TextError


class RenameModel(Model):
    overlay = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._visit = next((model.visit for model in app.models if isinstance(model, VisitOwner)), None)
        you = self._visit.now.you if self._visit else None
        self.offered, self.problem = you.name if you else app.name, ""

    def layout(self, now_ms: float) -> Screen:
        advice = tr("Up to {most} characters, in any script. Your ratings stay yours.", most=MAX_NAME)
        return Dialog(
            tr("Your name"),
            Field("name", tr("Name"), tr("Save"), self.save, "primary", start=self.offered),
            problem(self.problem) or muted(advice),
            actions=(Action("suggest", tr("Suggest one"), self._suggest), cancel(self.close)),
        )

    def save(self, typed: str) -> None:
        before = self.app.name
        try:
            self.app.rename(typed)
        except TextError as error:
            self.problem = capitalised(str(error))
        else:
            # The account may have another name than this device, whose own has then not changed.
            if self.app.name == before and self._visit and (you := self._visit.now.you) and you.name != before:
                self._visit.rename(before)
            self.close()

    def _suggest(self) -> None:
        self.offered, self.problem = suggest_name(), ""

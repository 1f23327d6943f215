"""A whole screen in one file, which neither front end has heard of."""

from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.ui.controls import Action, Field
from deadheat_client.presentation.ui.screens import Page
from deadheat_client.presentation.ui.widgets import Text
from deadheat_protocol.language import tr, trn


class TallyModel(Model):
    count, counted = 0, "sheep"

    def layout(self, now_ms):
        return Page(
            tr("Tally"),
            self.back,
            Text(trn("{count} of {things}", "{count} of {things}", self.count, things=self.counted), "large"),
            Field("things", tr("What to count"), tr("Change"), self.change),
            actions=Action("more", tr("One more"), self.add, "primary"),
        )

    def add(self):
        self.count += 1

    def change(self, typed):
        self.counted = typed

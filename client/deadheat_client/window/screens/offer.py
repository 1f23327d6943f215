"""A match that the queue has found."""

from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.geometry import columns
from deadheat_client.presentation.models.offer import OfferModel
from deadheat_client.window.screens.dialogs import InterruptionScreen
from deadheat_client.window.toolkit.ui import Ui, foot


class OfferScreen(InterruptionScreen[OfferModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(760, 420, model.title, theme.GREEN)
        ui.text(
            wording.title(model.offer.game).upper(), (inside.centerx, inside.y + 34), 56, anchor="center", bold=True
        )
        colour = theme.ORANGE if model.offer.unrated else theme.GOLD
        ui.paragraph(model.rating_note, (inside.x, inside.y + 78, inside.width, 64), colour=colour, centred=True)
        share, words = model.time_left(now_ms)
        ui.bar((inside.x, inside.y + 160, inside.width, 8), share, theme.GREEN)
        ui.text(words, (inside.centerx, inside.y + 200), anchor="center")
        accept, decline = columns(foot(inside), 2)
        ui.button(accept, *model.accept, colour=theme.GREEN, primary=True, key="Accept")
        ui.button(decline, *model.decline, colour=theme.RED)

"""A challenge that waits for its answer."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.challenge import ChallengeModel
from deadheat_client.window.screens.dialogs import InterruptionScreen
from deadheat_client.window.toolkit.ui import Ui


class ChallengeScreen(InterruptionScreen[ChallengeModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(800, 500 if model.accept else 448, model.title, theme.GOLD)
        ui.text(
            str(model.name), (inside.centerx, inside.y + 26), 40, anchor="center", bold=True, max_width=inside.width
        )
        ui.text(model.terms, (inside.centerx, inside.y + 78), anchor="center", max_width=inside.width)
        colour = theme.ORANGE if model.challenge.unrated else theme.GOLD
        ui.paragraph(model.rating_note, (inside.x, inside.y + 102, inside.width, 64), colour=colour, centred=True)
        share, words = model.time_left(now_ms)
        ui.bar((inside.x, inside.y + 184, inside.width, 8), share, theme.GOLD)
        ui.text(words, (inside.centerx, inside.y + 224), anchor="center")
        answers = Rect(inside.x, inside.y + 272, inside.width, theme.CONTROL_HEIGHT)
        if model.accept is None:
            ui.button(answers.inflate(-436, 0), *model.decline, colour=theme.RED)
            return
        accept, decline = columns(answers, 2)
        ui.button(accept, *model.accept, colour=theme.GREEN, primary=True)
        ui.button(decline, *model.decline, colour=theme.RED)
        for action, box in zip(
            model.refusals, columns(inside.move_to(height=40, bottom=inside.bottom), 2), strict=True
        ):
            ui.button(box, *action, colour=theme.MUTED, size=theme.SMALL)

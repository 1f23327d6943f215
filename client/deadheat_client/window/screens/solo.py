"""A solo game, with its start, pause and end."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.models.match.solo import SoloModel
from deadheat_client.window.screens.game_over import Button, draw_game_over
from deadheat_client.window.screens.match import MatchScreen, draw_footer
from deadheat_client.window.toolkit.ui import Ui, foot


class SoloScreen(MatchScreen[SoloModel]):
    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        model = self.model
        if model.shown_over:
            buttons: list[Button] = [
                (model.play_again, theme.GREEN, icons.PLAY),
                (model.replay, theme.CYAN, None),
                (model.share, theme.CYAN, None),
                (model.leave, theme.MUTED, None),
            ]
            draw_game_over(ui, model.shown_over, buttons)
        elif model.solo.paused:
            self._draw_paused(ui)
        else:
            draw_footer(ui, footer, model.footer, icons.PAUSE, icons.CROSS)
            ui.text(model.hint, (footer.right - hud.EDGE, footer.centery), theme.SMALL, theme.MUTED, "midright")
            if not model.solo.started:
                self._draw_start(ui, frame)

    def _draw_start(self, ui: Ui, frame: Frame) -> None:
        model, accent = self.model, frame.view.accent
        card = Rect.at(ui.window.center, 820, 264 + 68 * bool(model.lengths))
        ui.panel(card, theme.mix(theme.BLACK, theme.PANEL, 0.5))
        ui.paragraph(frame.view.guide.tagline, (card.x + 24, card.y + 18, 772, 66), colour=theme.TEXT, centred=True)
        button = Rect.at((card.centerx, card.y + 132), 340, 72)
        ui.button(button, *model.start_game, colour=accent, icon=icons.PLAY, primary=True, size=theme.LARGE)
        if model.lengths:
            box = button.move_to(y=button.bottom + 16, height=theme.CONTROL_HEIGHT)
            ui.choice(box, "length", model.lengths, model.timed, model.set_timed, accent)
        ui.paragraph(model.controls, (card.x + 24, card.bottom - 82, 772, 66), theme.SMALL, centred=True)

    def _draw_paused(self, ui: Ui) -> None:
        boxes, (resume, *others) = columns(foot(ui.dialog(900, 190, "PAUSED")), 4), self.model.while_paused
        ui.button(boxes[0], *resume, icon=icons.PLAY, primary=True, colour=theme.GREEN)
        for box, action, colour in zip(boxes[1:], others, (theme.CYAN, theme.ORANGE, theme.MUTED), strict=True):
            ui.button(box, *action, colour=colour)

"""A solo game, with its start, pause and end."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.models.match.solo import GameOver, SoloModel
from deadheat_client.window.screens.match import MatchScreen, draw_footer
from deadheat_client.window.toolkit.ui import Ui, foot


class SoloScreen(MatchScreen[SoloModel]):
    def draw_controls(self, ui: Ui, footer: Rect, frame: Frame, now_ms: float) -> None:
        model = self.model
        if model.shown_over:
            self._draw_game_over(ui, model.shown_over)
        elif model.solo.paused:
            self._draw_paused(ui)
        else:
            draw_footer(ui, footer, model.footer, icons.PAUSE, icons.CROSS)
            ui.text(model.hint, (footer.right - hud.EDGE, footer.centery), theme.SMALL, theme.MUTED, "midright")
            if not model.solo.started:
                self._draw_start(ui, frame)

    def _draw_start(self, ui: Ui, frame: Frame) -> None:
        guide, accent = frame.view.guide, frame.view.accent
        card = Rect.at(ui.window.center, 820, 264)
        ui.panel(card, theme.mix(theme.BLACK, theme.PANEL, 0.5))
        ui.paragraph(guide.tagline, (card.x + 24, card.y + 18, 772, 66), colour=theme.TEXT, centred=True)
        button = Rect.at(card.center, 340, 72)
        ui.button(button, *self.model.start_game, colour=accent, icon=icons.PLAY, primary=True, size=theme.LARGE)
        ui.paragraph(guide.controls, (card.x + 24, card.bottom - 82, 772, 66), theme.SMALL, centred=True)

    def _draw_paused(self, ui: Ui) -> None:
        boxes, (resume, *others) = columns(foot(ui.dialog(900, 190, "PAUSED")), 4), self.model.while_paused
        ui.button(boxes[0], *resume, icon=icons.PLAY, primary=True, colour=theme.GREEN)
        for box, action, colour in zip(boxes[1:], others, (theme.CYAN, theme.ORANGE, theme.MUTED), strict=True):
            ui.button(box, *action, colour=colour)

    def _draw_game_over(self, ui: Ui, over: GameOver) -> None:
        figures = over.figures
        a_row = 5 if len(figures) > 8 else len(figures) if len(figures) <= 5 else 4
        lines = [figures[first : first + a_row] for first in range(0, len(figures), a_row)]
        colour = theme.GOLD if over.is_best else theme.CYAN
        inside = ui.dialog(1000, 330 + 76 * len(lines), over.title, colour)
        ui.text(f"{over.score:,}", (inside.centerx, inside.y + 34), 80, colour, "center", bold=True, glow=True)
        ui.text(over.comparison, (inside.centerx, inside.y + 104), theme.BODY, theme.MUTED, "center")
        for index, line in enumerate(lines):
            cells = columns((inside.x, inside.y + 136 + 76 * index, inside.width, 68), len(line), 8)
            for cell, (label, value) in zip(cells, line, strict=True):
                ui.panel(cell)
                ui.caption(label, (cell.centerx, cell.y + 19), anchor="center")
                ui.text(value, (cell.centerx, cell.y + 46), anchor="center", bold=True, max_width=cell.width - 8)
        again, leave = columns(foot(inside).inflate(-300, 0), 2)
        ui.button(again, *self.model.play_again, icon=icons.PLAY, colour=theme.GREEN, primary=True)
        ui.button(leave, *self.model.leave, colour=theme.MUTED)

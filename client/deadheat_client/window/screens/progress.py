"""The player's progress."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.progress import ProgressModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui

_TOP = BODY.move_to(height=62)
_CHARTS = BODY.move_to(y=_TOP.bottom + 14, height=220)
_HISTORY = Rect(BODY.x, _CHARTS.bottom + 44, 700, 246)
_BOTS = _HISTORY.move_to(width=BODY.width - _HISTORY.width - 24, right=BODY.right)


class ProgressScreen(Screen[ProgressModel]):
    def __init__(self, model: ProgressModel) -> None:
        super().__init__(model)
        self._bot_pages = Pager(4, key="bots")

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, colour=theme.CYAN)
        if not model.charts:
            ui.absence(BODY, model.history)
            return
        games.draw_tabs(ui, model.game, model.set_game)
        ui.choice(_TOP.move_to(width=440), "mode", model.modes, model.mode, model.set_mode)
        cells = columns(_TOP.move_to(width=_TOP.width - 456, right=_TOP.right), len(model.figures), 8)
        for (label, value), cell in zip(model.figures, cells, strict=True):
            ui.panel(cell)
            ui.text(label.upper(), (cell.centerx, cell.y + 17), 14, theme.MUTED, "center", bold=True)
            ui.text(value, (cell.centerx, cell.y + 42), anchor="center", bold=True, max_width=cell.width - 8)
        for chart, box in zip(model.charts, columns(_CHARTS, len(model.charts)), strict=True):
            chart.paint(ui, box)
        self._draw_bots(ui)
        self._draw_history(ui)

    def _draw_history(self, ui: Ui) -> None:
        model = self.model
        ui.caption("History", (_HISTORY.x, _HISTORY.y - 18))
        for line, box in Pager(model.pages).show_page(ui, _HISTORY, model.rows, model.empty):
            ui.card(box, line.match, line.replay)
            ui.text(line.when, (box.x + 14, box.centery), theme.SMALL, theme.MUTED)
            ui.text(line.what, (box.x + 170, box.centery), 19, max_width=340)
            ui.text(line.score, (box.right - 48, box.centery), colour=theme.GOLD, anchor="midright")
            ui.icon(icons.PLAY, (box.right - 24, box.centery), 8, theme.CYAN)

    def _draw_bots(self, ui: Ui) -> None:
        model = self.model
        ui.caption("Against bots", (_BOTS.x, _BOTS.y - 18))
        if model.bots:
            ui.caption("Won-drawn-lost", (_BOTS.right, _BOTS.y - 18), anchor="midright")
        for (name, tally), box in self._bot_pages.show(ui, _BOTS, [*model.bots.items()], model.no_bots):
            ui.panel(box)
            drawn = ui.text(f"{tally.won}-{tally.drawn}-{tally.lost}", (box.right - 14, box.centery), anchor="midright")
            ui.text(name, (box.x + 14, box.centery), 19, max_width=drawn.x - box.x - 28)

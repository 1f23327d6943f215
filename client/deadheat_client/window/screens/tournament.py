"""One tournament."""

from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.names import fitting_size
from deadheat_client.presentation.boards.table import Table
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.sharing import open_link
from deadheat_client.presentation.models.tournaments.tournament import TournamentModel
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import BODY, Ui

_BAR = Rect(BODY.x, BODY.y - 8, 812, 48)
_BOARD = Rect(_BAR.x, _BAR.bottom + 12, _BAR.width, BODY.bottom + 16 - _BAR.bottom - 12)
_SIDE = Rect(_BAR.right + 24, _BAR.y, BODY.right - _BAR.right - 24, _BOARD.bottom - _BAR.y)


class TournamentScreen(Screen[TournamentModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, model.note, theme.GOLD)
        if model.tournament is None:
            ui.absence(BODY, model.lookup)
            return
        self._draw_bar(ui)
        model.board.draw(ui, _BOARD, model.pages.page)
        headline, detail, colour = model.outlook(now_ms)
        box = _SIDE.move_to(height=176)
        ui.panel(box)
        ui.frame(box, colour, 0.5)
        size = fitting_size(ui, headline, theme.LARGE, box.width - 24)
        ui.text(headline, (box.centerx, box.y + 34), size, colour, "center", bold=True, max_width=box.width - 24)
        ui.paragraph(detail, (box.x + 14, box.y + 58, box.width - 28, 108), 19, theme.TEXT, centred=True)
        self._draw_link(ui, Rect(_SIDE.x, box.bottom + 16, _SIDE.width, 176))
        self._draw_actions(ui)

    def _draw_bar(self, ui: Ui) -> None:
        model, pages = self.model, self.model.pages
        if len(model.tabs) > 1:
            ui.choice(_BAR.move_to(width=140 * len(model.tabs)), "board", model.tabs, model.chosen, model.choose)
        else:
            ui.caption(model.board.heading, _BAR.midleft, theme.GOLD)
        if pages.count > 1:
            ui.controls.turn_page = pages.turn
            ui.text(f"{pages.page + 1} / {pages.count}", (_BAR.right - 104, _BAR.centery), theme.SMALL, anchor="center")
            for by, icon, key in ((-1, icons.LEFT, "previous page"), (1, icons.RIGHT, "next page")):
                place = Rect.at((_BAR.right - 104 + 76 * by, _BAR.centery), 56, 40)
                ui.button(place, "", partial(pages.turn, by), icon=icon, priority=-1, key=key)
        elif isinstance(model.board, Table):
            ui.caption(model.board.figures, _BAR.midright, anchor="midright")

    def _draw_link(self, ui: Ui, box: Rect) -> None:
        model, words = self.model, Rect(box.x + box.height + 8, box.y, box.width - box.height - 8, box.height)
        if model.link.url:
            draw_qr(ui, box.move_to(width=box.height), model.link.url)
        ui.caption("Code", (words.centerx, words.y + 24), anchor="center")
        size = fitting_size(ui, model.code, 54, words.width)
        ui.text(model.code, (words.centerx, words.y + 72), size, theme.GOLD, "center", bold=True, glow=True)
        ui.button(words.move_to(height=44, bottom=words.bottom - 6), *model.link.copy, size=theme.SMALL)

    def _draw_actions(self, ui: Ui) -> None:
        model, place = self.model, _SIDE.move_to(height=60, bottom=_SIDE.bottom)
        for action in filter(None, (model.control, model.entry)):
            ui.button(place, *action, colour=theme.GREEN, primary=action.label != "Pause", size=24)
            place = place.move(0, -70)
        results = open_link(model, model.results_label, model.results_url) if model.results_url else None
        others = [action for action in (model.organise, model.watch or model.guide, results) if action]
        line = place.move_to(height=52, bottom=place.bottom)
        for action, box in zip(others, columns(line, max(len(others), 1), 10), strict=False):
            ui.button(box, *action, size=19, priority=1)

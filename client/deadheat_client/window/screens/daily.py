"""The daily challenge: its boards, and a try."""

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.models.daily.attempt import TryModel
from deadheat_client.presentation.models.daily.boards import BoardRow, DailyModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.game_over import Button, draw_game_over
from deadheat_client.window.screens.match import MatchScreen
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui

_TODAY = BODY.move_to(width=400)
_LIST = BODY.move_to(width=BODY.width - _TODAY.width - 28, right=BODY.right)


class DailyScreen(Screen[DailyModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page("Daily", model.back, colour=theme.GOLD)
        games.draw_tabs(ui, model.game, model.set_game)
        self._draw_today(ui, _TODAY)
        ui.choice(_LIST.move_to(height=theme.CONTROL_HEIGHT), "list", model.lists, model.shows_winners, model.set_list)
        self._draw_list(ui, _LIST.move_to(height=_LIST.height - 64, bottom=_LIST.bottom))

    def _draw_today(self, ui: Ui, box: Rect) -> None:
        model, accent = self.model, VIEWS[self.model.game].accent
        ui.panel(box)
        games.draw_picture(ui, (box.x + 10, box.y + 10, box.width - 20, 236), model.game)
        ui.paragraph(model.rules, (box.x + 20, box.y + 258, box.width - 40, 96), 19, theme.TEXT, centred=True)
        ink = theme.GOLD if model.standing and model.standing.best is not None else theme.MUTED
        ui.text(model.your_best, (box.centerx, box.y + 388), theme.BODY, ink, "center", bold=True, max_width=380)
        button = box.x + 20, box.y + 432, box.width - 40, 72
        ui.button(
            button, *model.play, colour=accent, icon=model.play.run and icons.PLAY, primary=True, size=25, key="play"
        )
        ui.text(model.next_day, (box.centerx, box.bottom - 32), theme.SMALL, theme.MUTED, "center")

    def _draw_list(self, ui: Ui, box: Rect) -> None:
        model, lines = self.model, self.model.rows
        boxes = Pager(model.pages).rows(ui, box, model.empty if model.feed.value else "")
        if model.feed.value is None:
            ui.absence(box.move_to(height=box.height - 50) if model.pages.total else box, model.feed)
        for line, row in zip(lines, boxes, strict=False):
            if line.open:
                ui.card(row, f"{line.lead} {line.name.id}", line.open)
            else:
                ui.panel(row)
            _draw_row(ui, row, line, icons.RIGHT if model.shows_winners else icons.PLAY)
        ui.paragraph(model.footnote, (box.x, box.bottom - 42, 230 if model.pages.count > 1 else box.width, 44), 15)


def _draw_row(ui: Ui, box: Rect, line: BoardRow, icon: icons.Icon) -> None:
    medal, ink = theme.GOLD if line.rank == 1 else theme.MUTED, theme.GREEN if line.you else theme.TEXT
    ui.text(line.lead, (box.x + 92, box.centery), colour=medal, anchor="midright", bold=True)
    score = ui.text(line.score, (box.right - 52, box.centery), colour=theme.GOLD, anchor="midright")
    draw_name(ui, line.name, (box.x + 114, box.centery), score.x - box.x - 130, ink)
    ui.icon(icon, (box.right - 26, box.centery), 8, theme.CYAN if line.open else theme.LINE)


class TryScreen(MatchScreen[TryModel]):
    def draw_without_frame(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        if model.report and (over := model.game_over):
            buttons: list[Button] = [
                (model.see_board, theme.GOLD, icons.BARS),
                (model.try_again, theme.GREEN, None),
                (model.report.replay, theme.CYAN, None),
                (model.share, theme.CYAN, None),
            ]
            draw_game_over(ui, over, buttons)
        else:
            ui.wait(model.waiting_for, model.leave, now_ms)

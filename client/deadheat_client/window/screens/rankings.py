"""A server's rankings."""

from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.models.rankings import RankingRow, RankingsModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui

_COLUMN_ENDS = 0.66, 0.78, 0.985
_TABLE = Rect(BODY.x, BODY.y + 24, BODY.width, 480)


class RankingsScreen(Screen[RankingsModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        ui.page(model.title, model.back, colour=theme.GOLD)
        games.draw_tabs(ui, model.game, model.set_game)
        boxes = Pager(model.pages).rows(ui, _TABLE, model.empty if model.page.value else "")
        if model.page.value is None:
            ui.absence(_TABLE.move_to(height=430) if model.pages.total else _TABLE, model.page)
        elif lines := model.rows:
            for heading, end in zip(model.headings, _COLUMN_ENDS, strict=True):
                ui.caption(heading, (_TABLE.x + _TABLE.width * end, BODY.y + 4), anchor="midright")
            for line, box in zip(lines, boxes, strict=False):
                ui.card(box, line.name.id, partial(model.open_player, line.name.id))
                _draw_row(ui, box, line)
            ui.text(model.footnote, (_TABLE.x, _TABLE.bottom - 20), theme.SMALL, theme.MUTED)
        box = Rect(BODY.x, _TABLE.bottom + 12, BODY.width, theme.CONTROL_HEIGHT)
        if yours := model.your_row:
            ui.card(box, "your rank", partial(model.turn_to, yours.rank), theme.GREEN)
            _draw_row(ui, box, yours)
        else:
            ui.paragraph(model.unranked, box, centred=True)


def _draw_row(stage: Stage, box: Rect, line: RankingRow) -> None:
    ink = theme.GREEN if line.you else theme.TEXT
    stage.text(str(line.rank), (box.x + 88, box.centery), colour=line.medal, anchor="midright", bold=True)
    draw_name(stage, line.name, (box.x + 112, box.centery), box.width * 0.57 - 120, ink)
    inks = theme.MUTED if line.provisional else theme.GOLD, theme.MUTED, theme.MUTED
    for cell, colour, end in zip(line.cells, inks, _COLUMN_ENDS, strict=True):
        stage.text(cell, (box.x + box.width * end, box.centery), colour=colour, anchor="midright")

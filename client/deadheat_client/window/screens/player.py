"""A player's profile on a server."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.models.player import MatchRow, PlayerModel
from deadheat_client.presentation.wording import Name
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui, foot


class PlayerScreen(Screen[PlayerModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model, card = self.model, BODY.move_to(width=480)
        ui.page(model.title, model.back, colour=theme.CYAN)
        games.draw_tabs(ui, model.game, model.set_game)
        if actions := model.actions:
            for action, box in zip(actions, columns(foot(card), len(actions)), strict=True):
                ui.button(box, *action, priority=-1)
            card = card.move_to(height=card.height - theme.CONTROL_HEIGHT - 12)
        if model.name:
            self._draw_standing(ui, card, model.name)
        else:
            ui.absence(card, model.page)
        self._draw_history(ui, Rect(card.right + 24, BODY.y + 32, BODY.right - card.right - 24, BODY.height - 32))

    def _draw_standing(self, ui: Ui, box: Rect, name: Name) -> None:
        model, left, width = self.model, box.x + 24, box.width - 48
        ui.panel(box)
        draw_name(ui, name, (left, box.y + 36), width)
        if standing := model.standing:
            ui.text(standing.rating, (left, box.y + 104), 64, theme.GOLD, bold=True, glow=True)
            ui.text(standing.rank, (box.right - 24, box.y + 92), theme.LARGE, anchor="midright", bold=True)
            ui.text(standing.doubt, (box.right - 24, box.y + 126), theme.SMALL, theme.MUTED, "midright")
            ui.text(standing.record, (left, box.y + 172), max_width=width)
            model.paint_chart(ui, Rect(left, box.y + 206, width, box.height - 312))
        else:
            ui.paragraph(model.unrated, (left, box.y + 80, width, box.height - 188), centred=True)
        if model.against:
            ui.caption(model.against_heading, (left, box.bottom - 72))
            ui.text(model.against, (left, box.bottom - 40), colour=theme.GREEN, max_width=width)

    def _draw_history(self, ui: Ui, box: Rect) -> None:
        model = self.model
        ui.caption(model.matches_heading, (box.x, BODY.y + 10))
        boxes = Pager(model.pages).rows(ui, box, model.no_matches if model.history.value else "")
        if model.history.value is None:
            ui.absence(box.move_to(height=box.height - 50) if model.pages.total else box, model.history)
        for match, row in zip(model.matches, boxes, strict=False):
            ui.card(row, match.match, match.open)
            _draw_match(ui, row, match)


def _draw_match(ui: Ui, row: Rect, match: MatchRow) -> None:
    upper, lower, left = row.centery - 12, row.centery + 14, row.x + 104
    (outcome, outcome_colour), (change, change_colour) = match.outcome, match.rating_change
    ui.text(outcome, (row.x + 16, row.centery), colour=outcome_colour, bold=True)
    room = ui.text(match.scores, (row.right - 16, upper), anchor="midright").x - left - 16
    if isinstance(match.opponent, Name):
        draw_name(ui, match.opponent, (left, upper), room)
    else:
        ui.text(match.opponent, (left, upper))
    ui.text(match.facts, (left, lower), theme.SMALL, theme.MUTED, max_width=row.width - 204)
    ui.text(change, (row.right - 16, lower), theme.SMALL, change_colour, "midright")

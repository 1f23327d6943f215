"""What a room's owner decides."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.room_options import RoomOptionsModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import Ui, foot


class RoomOptionsScreen(Screen[RoomOptionsModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(1080, 640, model.title, theme.MAGENTA)
        left, right = columns(inside, 2, 32)
        games = model.games
        for (game, switch), box in zip(games.items(), _under(ui, model.games_heading, left, len(games)), strict=True):
            ui.toggle(box, *switch, VIEWS[game].accent)
        ui.caption(model.scoring_heading, (left.x, left.y + 226))
        scoring = left.x, left.y + 244, left.width, 54
        ui.choice(scoring, model.scoring_heading, model.scorings, model.room.by_place, model.set_scoring)
        ui.text(model.scoring_note, (left.x, left.y + 318), theme.SMALL, theme.MUTED, max_width=left.width)
        ui.caption(model.target_heading, (left.x, left.y + 358))
        target = left.x, left.y + 376, left.width, 54
        ui.choice(target, model.target_heading, model.targets, model.room.first_to, model.set_target)
        for switch, box in zip(model.switches, _under(ui, model.door_heading, right, 3), strict=True):
            ui.toggle(box, *switch)
        for action, box in zip(model.actions, rows((right.x, right.y + 244, right.width, 186), 3, 12), strict=True):
            ui.button(box, *action)
        ui.button(foot(inside).inflate(-716, 0), *model.done, colour=theme.GREEN, primary=True)


def _under(ui: Ui, heading: str, column: Rect, count: int) -> list[Rect]:
    ui.caption(heading, (column.x, column.y + 6))
    return rows((column.x, column.y + 24, column.width, 178), count, 8)

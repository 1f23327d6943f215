"""What a room's owner can do with one member."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.presentation.models.member import MemberModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import Ui, foot


class MemberScreen(Screen[MemberModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(780, 480 if model.swaps else 200, model.title)
        seat, remove, cancel = columns(foot(inside), 3)
        if model.seating:
            ui.button(seat, *model.seating)
        else:
            ui.text(model.swap_question, (inside.centerx, inside.y + 8), anchor="center")
            lines = rows((inside.x, inside.y + 40, inside.width, 244), 4, 10)
            for (other, swap), box in zip(model.swaps, (box for row in lines for box in columns(row, 2)), strict=False):
                ui.card(box, other.id, swap)
                draw_name(ui, other, (box.x + 16, box.centery), box.width - 28)
        ui.button(remove, *model.remove, colour=theme.RED)
        ui.button(cancel, *model.cancel, colour=theme.MUTED)

"""Whom the player hears from."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect, rows
from deadheat_client.presentation.models.privacy import PrivacyModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import Ui, foot


class PrivacyScreen(Screen[PrivacyModel]):
    def __init__(self, model: PrivacyModel) -> None:
        super().__init__(model)
        self._pager = Pager(3, key="blocked")

    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        inside = ui.dialog(720, 580, model.title)
        for switch, box in zip(model.switches, rows(inside.move_to(height=120), 2, 8), strict=True):
            ui.toggle(box, *switch)
        ui.caption(model.blocked_heading, (inside.x, inside.y + 150))
        area = Rect(inside.x, inside.y + 170, inside.width, 214)
        for (name, unblock), row in self._pager.show(ui, area, model.blocked, model.nobody):
            ui.panel(row.move_to(width=row.width - 150))
            draw_name(ui, name, (row.x + 16, row.centery), row.width - 180)
            ui.button(row.move_to(width=140, right=row.right), *unblock, size=19, key=name.id)
        ui.button(foot(inside).inflate(-400, 0), *model.done, colour=theme.GREEN, primary=True)

"""Reporting a player."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import columns, rows
from deadheat_client.presentation.models.report_player import ReportPlayerModel
from deadheat_client.window.screen import Screen
from deadheat_client.window.toolkit.ui import Ui, foot

_ROW_HEIGHT = theme.CONTROL_HEIGHT + 12


class ReportPlayerScreen(Screen[ReportPlayerModel]):
    def draw(self, ui: Ui, now_ms: float) -> None:
        model = self.model
        people, complaints = model.people, model.complaints
        lines = (len(people) + 1) // 2 + bool(complaints)
        inside = ui.dialog(820, 260 + lines * _ROW_HEIGHT, model.title, theme.ORANGE)
        ui.paragraph(model.text, inside.move_to(height=64), colour=theme.TEXT, centred=True)
        area = inside.move_to(y=inside.y + 76, height=lines * _ROW_HEIGHT - 12)
        if people:
            boxes = (box for row in rows(area, lines, 12) for box in columns(row, 2))
            for (other, choose), box in zip(people, boxes, strict=False):
                ui.card(box, other.id, choose)
                draw_name(ui, other, (box.x + 16, box.centery), box.width - 28)
        elif complaints:
            for complaint, box in zip(complaints, columns(area, len(complaints)), strict=True):
                ui.button(box, *complaint, colour=theme.ORANGE)
        ui.button(foot(inside).inflate(-520, 0), *model.cancel, colour=theme.MUTED, priority=1)

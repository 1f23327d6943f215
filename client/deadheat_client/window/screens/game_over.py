"""The end of a solo run or a daily try."""

from collections.abc import Sequence

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.models.match.game_over import GameOver
from deadheat_client.presentation.models.model import Action
from deadheat_client.presentation.theme import Colour
from deadheat_client.window.toolkit.ui import Ui, foot

Button = tuple[Action, Colour, icons.Icon | None]


def draw_game_over(ui: Ui, result: GameOver, buttons: Sequence[Button]) -> None:
    """The first button is the one that Enter presses."""
    colour = theme.GOLD if result.is_best else theme.CYAN
    inside = ui.dialog(1160, 640, result.title, colour)
    ui.text(f"{result.score:,}", (inside.centerx, inside.y + 30), 80, colour, "center", bold=True, glow=True)
    ui.text(result.comparison, (inside.centerx, inside.y + 96), theme.BODY, theme.MUTED, "center")
    figures, chart = columns((inside.x, inside.y + 128, inside.width, 268), 2)
    _draw_figures(ui, figures, result.figures)
    if result.review:
        result.review.paint(ui, chart)
        ui.text(result.review.lesson, (inside.centerx, chart.bottom + 34), anchor="center", max_width=inside.width)
    for index, (box, (action, ink, icon)) in enumerate(zip(columns(foot(inside), len(buttons)), buttons, strict=True)):
        ui.button(box, *action, colour=ink, icon=icon, primary=not index, size=19)


def _draw_figures(ui: Ui, box: Rect, figures: Sequence[tuple[str, str]]) -> None:
    a_row = 2 if len(figures) <= 6 else 3
    lines = [figures[first : first + a_row] for first in range(0, len(figures), a_row)]
    for line, row in zip(lines, rows(box, len(lines), 6), strict=True):
        small = row.height < 60
        for cell, (label, value) in zip(columns(row, len(line), 6), line, strict=True):
            above, below = (
                (cell.centerx, cell.centery - (11 if small else 16)),
                (cell.centerx, cell.centery + (10 if small else 14)),
            )
            ui.panel(cell)
            ui.text(label.upper(), above, 14 if small else theme.SMALL, theme.MUTED, "center", bold=True)
            ui.text(value, below, theme.SMALL if small else 24, anchor="center", bold=True, max_width=cell.width - 8)

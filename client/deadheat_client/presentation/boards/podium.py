"""The first three of a tournament."""

from collections.abc import Sequence
from typing import NamedTuple

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.table import MEDALS, BoardRow
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.stage import Stage
from deadheat_protocol.text import figures

_HEIGHTS = {1: 0.56, 2: 0.42, 3: 0.3}
"""The height of each step of the podium, as a share of the whole."""


class Podium(NamedTuple):
    heading: str
    rows: Sequence[BoardRow]
    """The entrants who are placed third or better. There are more than three if some share a place."""
    pages: int = 1
    own_page: int = 0

    def draw(self, stage: Stage, box: Rect, page: int) -> None:
        order = [*self.rows[1:2], *self.rows[:1], *self.rows[2:]]
        whole = Rect.at(box.center, min(box.width, 400 * len(order)), box.height)
        for row, column in zip(order, columns(whole, len(order), 14), strict=True):
            place = row.place or 3
            colour, step = MEDALS[place], column.move_to(height=box.height * _HEIGHTS[place], bottom=box.bottom - 8)
            stage.panel(step, theme.mix(theme.PANEL, colour, 0.1), None)
            stage.frame(step, colour, 1 if place == 1 else 0.4)
            size = min(step.height * 0.42, step.width / 2.4)
            stage.text(
                figures.ordinal(place), step.center, size, colour, "center", bold=True, glow=True, max_width=step.width
            )
            stage.text(
                row.note, (step.centerx, step.bottom - 22), theme.SMALL, theme.MUTED, "center", max_width=step.width
            )
            label = str(row.name)
            size = 48 if place == 1 else 40
            at, ink = (step.centerx, step.y - 40), theme.GREEN if row.you else theme.TEXT
            stage.text(label, at, size, ink, "center", bold=True, max_width=step.width)
            if place == 1:
                stage.glow((step.centerx, step.y - 124), 110, theme.GOLD, 0.4)
                stage.icon(icons.CROWN, (step.centerx, step.y - 124), min(48, step.width / 3), theme.GOLD)

"""A table of players: a tournament's standings, a room's tally or the rankings."""

from collections.abc import Sequence
from typing import NamedTuple

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Rect, columns
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.text.people import Name

ONE_COLUMN = 8
PAGE = 22
MEDALS = {1: theme.GOLD, 2: theme.TEXT, 3: theme.ORANGE}

_GAP = 6
_TALLEST_ROW = 80


class BoardRow(NamedTuple):
    place: int | None
    name: Name
    figure: str
    note: str = ""
    you: bool = False
    lit: bool = False
    """True for a row in the places that lead on to something, such as the final."""
    faded: bool = False

    @property
    def ink(self) -> Colour:
        return theme.GREEN if self.you else theme.MUTED if self.faded else theme.TEXT


class BoardTable(NamedTuple):
    heading: str
    figures: str
    """The heading of the column of figures."""
    rows: Sequence[BoardRow]
    empty: str = ""

    @property
    def pages(self) -> int:
        return max(1, -(-len(self.rows) // PAGE))

    @property
    def own_page(self) -> int:
        return next((index // PAGE for index, row in enumerate(self.rows) if row.you), 0)

    def rows_on(self, page: int) -> Sequence[BoardRow]:
        return self.rows[page * PAGE :][:PAGE]

    def draw(self, stage: Stage, box: Rect, page: int) -> None:
        """Paint one page of the table. The fewer the rows, the larger they are."""
        if not self.rows:
            stage.panel(box, None)
            stage.paragraph(self.empty, box.inflate(-48, 0), theme.LARGE, centred=True)
            return
        slots = min(len(self.rows), PAGE)
        down = slots if slots <= ONE_COLUMN else -(-slots // 2)
        height = min(_TALLEST_ROW, (box.height + _GAP) / down - _GAP)
        sides = columns(box, -(-slots // down), 12)
        size = min(height * 0.58, sides[0].width / 15)
        place_width = stage.width("0" * max(2, len(str(self.rows[-1].place or ""))), size) + size * 1.0
        for index, row in enumerate(self.rows_on(page)):
            side, line = sides[index // down], index % down
            _draw_row(stage, Rect(side.x, side.y + line * (height + _GAP), side.width, height), row, size, place_width)


def _draw_row(stage: Stage, box: Rect, row: BoardRow, size: float, place_width: float) -> None:
    accent = theme.GREEN if row.you else theme.GOLD
    marked = row.you or row.lit
    stage.panel(box, theme.mix(theme.PANEL, accent, 0.1 * marked), theme.mix(theme.LINE, accent, 0.6 * marked))
    if row.place:
        medal = MEDALS.get(row.place, theme.MUTED)
        stage.text(str(row.place), (box.x + place_width / 2 + 2, box.centery), size, medal, "center", bold=True)
    left, right = box.x + (place_width if row.place else size * 0.7), box.right - size * 0.5
    if row.figure:
        right = stage.text(row.figure, (right, box.centery), size, theme.GOLD, "midright", bold=True).x - size * 0.4
    if row.note:
        right = stage.text(row.note, (right, box.centery), size * 0.66, theme.MUTED, "midright").x - size * 0.3
    draw_name(stage, row.name, (left, box.centery), right - left, row.ink, size)

"""How the menus name a player."""

from collections.abc import Callable, Sequence
from functools import partial

from deadheat_client.presentation.boards.names import draw_name
from deadheat_client.presentation.geometry import Box
from deadheat_client.presentation.wording import Name
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import Ui

__all__ = ["draw_name", "draw_people"]


def draw_people(
    ui: Ui, box: Box, pager: Pager, people: Sequence[Name], empty: str, on_pick: Callable[[str], object]
) -> None:
    """A list of players, any of whom can be picked by id."""
    for name, row in pager.show(ui, box, people, empty):
        ui.card(row, name.id, partial(on_pick, name.id))
        draw_name(ui, name, (row.x + 14, row.centery), row.width - 24)

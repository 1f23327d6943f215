"""How the menus name a player."""

from collections.abc import Callable, Sequence
from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Box, Point
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import Name
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import Ui


def draw_name(stage: Stage, name: Name, at: Point, width: float, colour: Colour = theme.TEXT) -> None:
    room = width - (stage.width(name.tag, theme.SMALL) + 8) * bool(name.tag) - 28 * name.bot
    right = stage.text(name.name, at, colour=colour, max_width=room).right
    if name.tag:
        right = stage.text(name.tag, (right + 8, at[1] + 1), theme.SMALL, theme.MUTED).right
    if name.bot:
        stage.icon(icons.BOT, (right + 18, at[1]), 9, theme.MUTED)


def draw_people(
    ui: Ui, box: Box, pager: Pager, people: Sequence[Name], empty: str, on_pick: Callable[[str], object]
) -> None:
    """A list of players, any of whom can be picked by id."""
    for name, row in pager.show(ui, box, people, empty):
        ui.card(row, name.id, partial(on_pick, name.id))
        draw_name(ui, name, (row.x + 14, row.centery), row.width - 24)

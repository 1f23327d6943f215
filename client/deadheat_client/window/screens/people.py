"""How the menus name a player."""

from collections.abc import Callable, Sequence
from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Box, Point
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import Person, shares_name
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import Ui
from deadheat_protocol.names import tag


def draw_name(
    stage: Stage, person: Person, at: Point, width: float, colour: Colour = theme.TEXT, *, tagged: bool = False
) -> None:
    """The name is what gets shortened, never the tag that tells namesakes apart or the mark of a bot."""
    mark = f"#{tag(person.id)}" if tagged else ""
    room = width - (stage.width(mark, theme.SMALL) + 8) * tagged - 28 * person.bot
    right = stage.text(person.name, at, colour=colour, max_width=room).right
    if tagged:
        right = stage.text(mark, (right + 8, at[1] + 1), theme.SMALL, theme.MUTED).right
    if person.bot:
        stage.icon(icons.BOT, (right + 18, at[1]), 9, theme.MUTED)


def draw_people(
    ui: Ui, box: Box, pager: Pager, people: Sequence[Person], empty: str, on_pick: Callable[[str], object]
) -> None:
    """A list of players, any of whom can be picked by id."""
    for person, row in pager.show(ui, box, people, empty):
        ui.card(row, person.id, partial(on_pick, person.id))
        draw_name(ui, person, (row.x + 14, row.centery), row.width - 24, tagged=shares_name(person, people))

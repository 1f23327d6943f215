"""How the menus name a player."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol

from pygame.typing import Point, RectLike

from deadheat_client.window import icons, theme
from deadheat_client.window.pager import Pager
from deadheat_client.window.stage import Stage
from deadheat_client.window.theme import Colour
from deadheat_client.window.ui import Ui
from deadheat_protocol.names import tag


class Person(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def bot(self) -> bool: ...


def shares_name(person: Person, others: Iterable[Person]) -> bool:
    return any(other.id != person.id and other.name.casefold() == person.name.casefold() for other in others)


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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def draw_people(
    ui: Ui, box: RectLike, pager: Pager, people: Sequence[Person], empty: str, on_pick: Callable[[str], object]
) -> None:
    """A list of players, any of whom can be picked by id."""
    for person, row in pager.show(ui, box, people, empty):
        ui.card(row, person.id, partial(on_pick, person.id))
        draw_name(ui, person, (row.x + 14, row.centery), row.width - 24, tagged=shares_name(person, people))

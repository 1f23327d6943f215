"""The widgets that show something, and those that arrange others. A width in "em" is in multiples of the text size."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, TypeAlias

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.palette import SEAT_SHAPES
from deadheat_protocol.text.people import Name

Look = Literal["body", "bold", "muted", "heading", "large", "headline"]
Child: TypeAlias = "Widget | str | bool | Iterable[Child] | None"
"""What a group takes. Lists are flattened, a string is `Text`, and whatever is false is left out."""


class Widget:
    children: Sequence["Widget | None"] = ()
    """A child that is left out is None, so that its neighbours keep their places when it comes and goes."""
    colour: Colour | None = None

    def walk(self) -> Iterator["Widget"]:
        """This widget and all inside it, in reading order."""
        yield self
        for child in self.children:
            if child:
                yield from child.walk()


def flat(children: Iterable[Child]) -> list[Widget | None]:
    widgets: list[Widget | None] = []
    for child in children:
        if isinstance(child, Widget):
            widgets.append(child)
        elif isinstance(child, str):
            widgets.append(Text(child) if child else None)
        elif child is None or isinstance(child, bool):
            widgets.append(None)
        else:
            widgets += flat(child)
    return widgets


class Text(Widget):
    def __init__(self, words: str, look: Look = "body", colour: Colour | None = None, *, live: bool = False) -> None:
        """Words that wrap. A screen reader reads `live` ones out whenever they change."""
        self.words, self.look, self.colour, self.live = words, look, colour, live


def muted(words: str) -> Text | None:
    return Text(words, "muted") if words else None


def problem(words: str) -> Text | None:
    return Text(words, colour=theme.ORANGE, live=True) if words else None


class NameTag(Widget):
    def __init__(self, name: Name, colour: Colour | None = None) -> None:
        """A player's name on one line. The name may be shortened, but never its tag or the mark of a bot."""
        self.name, self.colour = name, colour


class Symbol(Widget):
    def __init__(self, icon: Icon, colour: Colour | None = None, label: str = "") -> None:
        """An icon as tall as the text beside it. Give it a label if no word beside it says the same."""
        self.icon, self.colour, self.label = icon, colour, label


def seat_mark(marker: int) -> Symbol:
    return Symbol((SEAT_SHAPES[marker],), theme.SEAT_COLOURS[marker])


class Bar(Widget):
    def __init__(self, label: str, share: float, colour: Colour = theme.CYAN) -> None:
        """A track that is filled from the left. The label is for screen readers."""
        self.label, self.share, self.colour = label, min(max(share, 0), 1), colour


class Dots(Widget):
    """Three dots that light in turn, to show that something is being waited for."""


class Picture(Widget):
    def __init__(
        self,
        label: str,
        draw: Callable[[Stage, Rect], object],
        size: tuple[float, float],
        *,
        moving: bool = False,
        on_press: Callable[[float], object] | None = None,
    ) -> None:
        """Something painted by hand. `draw` gets a stage, and a box of it as tall as `size` and at least as wide.

        A `moving` picture is drawn in every frame. `on_press` is given the exact time of each click or tap on it.
        """
        self.label, self.draw, self.size, self.moving, self.on_press = label, draw, size, moving, on_press


class Stack(Widget):
    def __init__(self, *children: Child, centred: bool = False, tight: bool = False) -> None:
        """One child under another. A `tight` stack has no gaps, like the lines of a paragraph."""
        self.children, self.centred, self.tight = flat(children), centred, tight


def section(title: str, *children: Child) -> Stack:
    return Stack(Text(title, "heading"), children)


def waiting(words: str) -> Stack:
    return Stack(Dots(), bool(words) and Text(words, "muted", live=True), centred=True)


class Panel(Stack):
    def __init__(self, *children: Child, colour: Colour | None = None, centred: bool = False) -> None:
        """A stack in a box, which glows if it has a colour."""
        super().__init__(children, centred=centred)
        self.colour = colour


class Row(Widget):
    def __init__(self, *children: Child, small: bool = False) -> None:
        """Controls side by side, which wrap. They share the width, unless they are `small`: then they are centred."""
        self.children, self.small = flat(children), small


class Line(Widget):
    def __init__(self, *children: Child, wide: int = 0) -> None:
        """Children side by side, on one line. The one at the index `wide` takes whatever width is left."""
        self.children, self.wide = flat(children), wide


class Columns(Widget):
    def __init__(self, *children: Child, least_em: float = 20, weights: Sequence[float] = ()) -> None:
        """As many equal columns as fit: on an upright phone, usually one. With `weights`, they are all or one."""
        self.children, self.least_em, self.weights = flat(children), least_em, weights


def figure_list(pairs: Iterable[tuple[str, str]]) -> Columns:
    """Values under their labels."""
    return Columns(
        (Stack(Text(label, "heading"), Text(value, "bold"), tight=True) for label, value in pairs), least_em=8
    )


class Table(Widget):
    def __init__(
        self, label: str, heads: Sequence[str], rows: Iterable[Widget], *, wide: int = 1, keep: int = 0
    ) -> None:
        """Rows, each a `TableRow`, whose cells line up. The column at `wide` takes the spare width.

        A phone shows only the first `keep` columns. With no `keep`, it puts those after `wide` on a second line.
        """
        self.label, self.heads, self.children, self.wide, self.keep = label, heads, flat(rows), wide, keep


class Rounds(Widget):
    def __init__(self, label: str, rounds: Iterable[tuple[str, Iterable[Widget]]]) -> None:
        """A bracket: under each round's heading its ties, each of which is joined to the two that lead to it."""
        stacks = [(heading, Stack(ties)) for heading, ties in rounds]
        self.label, self.headings = label, [heading for heading, _ in stacks]
        self.children = [stack for _, stack in stacks]

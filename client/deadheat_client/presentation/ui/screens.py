"""The three widgets that can be a whole screen: a page, a dialog over another screen, and a game's playfield."""

from collections.abc import Callable

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Child, Panel, Row, Stack, Widget
from deadheat_protocol.language import tr


class Screen(Widget):
    title: str


class Page(Screen):
    def __init__(
        self,
        title: str,
        on_back: Callable[[], object] | None,
        *children: Child,
        actions: Child = None,
        status: Child = None,
        note: str = "",
        colour: Colour = theme.CYAN,
        to_top: bool = False,
    ) -> None:
        """A heading with a way back, a body that scrolls, and the `status` and `actions`, which always stay in view.

        With no way back, the title is a large headline over a centred body. When `to_top` turns true, the body scrolls
        back to its start.
        """
        self.title, self.note, self.colour, self.to_top = title, note, colour, to_top
        self.back = on_back and Action("back", tr("Back"), on_back, "back", icon=icons.LEFT)
        self.body, self.actions = Stack(children, centred=not on_back), Row(actions)
        self.status = Stack(status, centred=True, tight=True)
        self.children = self.back, self.body, self.status, self.actions


class Dialog(Screen):
    def __init__(
        self, title: str, *children: Child, actions: Child, colour: Colour = theme.CYAN, at_top: bool = False
    ) -> None:
        """A titled box over the screen beneath. One that is `at_top` has its actions along the screen's top edge."""
        self.title, self.colour, self.at_top = title, colour, at_top
        self.body, self.actions = Stack(children, centred=True), Row(actions)
        self.children = (self.actions, self.body) if at_top else (self.body, self.actions)


class Playfield(Screen):
    def __init__(
        self,
        title: str,
        label: str,
        draw: Callable[[Stage, Rect, Callable[[], None]], object],
        *,
        moving: bool,
        footer: Widget | None,
        card: Panel | None = None,
        takes_moves: bool = False,
        aims: bool = False,
    ) -> None:
        """A picture that fills the screen above a footer of small controls, perhaps with a card over it.

        `draw` gets a stage, the box to fill, and a function to call between its larger steps, which stamps input.
        `label` describes the picture to a screen reader. If it `takes_moves`, touching it never scrolls or zooms a
        page. With `aims`, the pointer is a crosshair.
        """
        self.title, self.label, self.draw, self.moving = title, label, draw, moving
        self.footer, self.card, self.takes_moves, self.aims = footer, card, takes_moves, aims
        self.children = card, footer

"""The widgets that can be pressed. Each has an id, by which renderers and tests know it, whatever its label says."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from typing import Any, Literal, Self

from deadheat_client.presentation import theme
from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.widgets import Child, Widget, flat

Role = Literal["plain", "primary", "dangerous", "back"]
"""A screen has at most one primary action. It stands out, and Enter presses it."""
Run = Callable[[], object]
_ROLE_COLOURS = {"plain": theme.CYAN, "primary": theme.GREEN, "dangerous": theme.RED, "back": theme.MUTED}


class Control(Widget):
    id: str
    label: str = ""
    subject: str = ""
    """What tells controls with one id apart, such as the player whom a row is about."""
    role: Role = "plain"
    enabled = True

    @property
    def key(self) -> str:
        return f"{self.id} {self.subject}" if self.subject else self.id

    @property
    def accent(self) -> Colour:
        return self.colour or _ROLE_COLOURS[self.role]

    def activate(self, value: str | bytes) -> object:
        """Act on a press. The value is what a renderer read from the control, such as the text of a field."""
        raise NotImplementedError


class Action(Control):
    def __init__(
        self,
        action_id: str,
        label: str,
        run: Run | None,
        role: Role = "plain",
        *,
        icon: Icon | None = None,
        colour: Colour | None = None,
        subject: str = "",
        brief: bool = False,
    ) -> None:
        """A button. With nothing to run it is greyed out. A `brief` one shows only its icon.

        When a button comes to mean something else, it must have another id or subject.
        """
        self.id, self.label, self.run, self.role, self.enabled = action_id, label, run, role, run is not None
        self.icon, self.colour, self.subject, self.brief = icon, colour, subject, brief

    def in_role(self, role: Role) -> Self:
        changed = copy(self)
        changed.role = role
        return changed

    def activate(self, value: str | bytes) -> object:
        return self.run and self.run()


class Card(Action):
    def __init__(
        self, card_id: str, subject: str, run: Run | None, *children: Child, colour: Colour | None = None
    ) -> None:
        """A button with a stack of anything in it. With nothing to run it is a plain box."""
        super().__init__(card_id, "", run, colour=colour, subject=subject)
        self.children = flat(children)


class TableRow(Card):
    """A row of a `Table`, with a child for each column. One with a colour stands out."""


class Choice(Control):
    def __init__(
        self,
        choice_id: str,
        label: str,
        options: Mapping[Any, str],
        value: Hashable,
        on_change: Callable[[Any], object],
        colour: Colour | None = None,
    ) -> None:
        """One of a few options, side by side. The label is only for screen readers."""
        self.id, self.label, self.options, self.colour, self._on_change = choice_id, label, options, colour, on_change
        self.index = [*options].index(value) if value in options else -1

    def activate(self, value: str | bytes) -> object:
        """The value is the index of an option."""
        wanted = int(value)
        return wanted != self.index and 0 <= wanted < len(self.options) and self._on_change([*self.options][wanted])


class Toggle(Control):
    def __init__(
        self,
        toggle_id: str,
        label: str,
        on: bool,
        on_change: Callable[[bool], object],
        *,
        colour: Colour = theme.GREEN,
        subject: str = "",
        note: str = "",
    ) -> None:
        self.id, self.label, self.on, self.on_change = toggle_id, label, on, on_change
        self.colour, self.subject, self.note = colour, subject, note

    def activate(self, value: str | bytes) -> object:
        return self.on_change(not self.on)


class Slider(Control):
    def __init__(
        self,
        slider_id: str,
        label: str,
        value: int,
        span: range,
        on_change: Callable[[int], object],
        shown: str = "",
        *,
        marks: Sequence[float] | None = None,
    ) -> None:
        """A number from `span`, which is written beside it as `shown`.

        With `marks`, which are shares of its length, it is a seek bar, and its label is only for screen readers.
        """
        self.id, self.label, self.value, self.span, self.on_change = slider_id, label, value, span, on_change
        self.shown, self.marks = shown or str(value), marks

    def activate(self, value: str | bytes) -> object:
        wanted = min(max(int(value), self.span[0]), self.span[-1])
        return wanted != self.value and self.on_change(wanted)


class Field(Control):
    def __init__(
        self,
        field_id: str,
        label: str,
        submit: str,
        on_submit: Callable[[str], object],
        role: Role = "plain",
        *,
        start: str = "",
        hint: str = "",
        longest: int = 200,
        capitals: bool = False,
    ) -> None:
        """A line of text with a button. It keeps what is typed until `start` changes. `capitals` is for a code."""
        self.id, self.label, self.submit, self.on_submit, self.role = field_id, label, submit, on_submit, role
        self.start, self.hint, self.longest, self.capitals = start, hint, longest, capitals

    def activate(self, value: str | bytes) -> object:
        return self.on_submit(str(value))


class FileChooser(Control):
    def __init__(self, chooser_id: str, label: str, on_file: Callable[[bytes], object]) -> None:
        """A button that asks for a file, in a browser. The window takes files that are dropped on it instead."""
        self.id, self.label, self._on_file = chooser_id, label, on_file

    def activate(self, value: str | bytes) -> object:
        return isinstance(value, bytes) and self._on_file(value)

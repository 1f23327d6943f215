"""Measuring widgets and giving each its box, in the units of the stage."""

from collections.abc import Sequence
from typing import NamedTuple

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import marks_width
from deadheat_client.presentation.lines import LINE_HEIGHT
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action, Card, Choice, Field, Slider, Toggle
from deadheat_client.presentation.ui.widgets import (
    Bar,
    Columns,
    Line,
    NameTag,
    Panel,
    Picture,
    Rounds,
    Row,
    Stack,
    Symbol,
    Table,
    Text,
    Widget,
)

EM = 20
GAP = 12
PADDING = 14
TRACK = 52
"""The width of a toggle's switch."""
ROUND_GAP = 24
_SIZES = {"body": 1, "bold": 1, "muted": 0.85, "heading": 0.8, "large": 1.35, "headline": 2.8}


class Style(NamedTuple):
    """What a widget takes over from those around it."""

    size: float = EM
    centred: bool = False

    @property
    def control_height(self) -> float:
        return 52 if self.size >= EM else 36


SMALL = Style(0.85 * EM, centred=True)


class Box:
    """A widget with its size, and its place within its parent."""

    def __init__(self, widget: Widget, style: Style, width: float, height: float = 0) -> None:
        self.widget, self.style, self.width, self.height = widget, style, width, height
        self.x = self.y = 0.0
        self.children: list[Box] = []
        self.lines: Sequence[str] = ()
        self.parts: Sequence[float] = ()
        """The widths of a control's parts, such as a choice's options."""

    def add(self, child: "Box", x: float, y: float) -> "Box":
        child.x, child.y = x, y
        self.children.append(child)
        self.height = max(self.height, y + child.height)
        return child


class Arranger:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    def place(self, widget: Widget, width: float, style: Style = Style()) -> Box:  # noqa: B008
        """The widget at this width, as tall as it then needs to be."""
        box = Box(widget, style, width)
        method = next(name for kind in type(widget).__mro__ if hasattr(self, name := f"_{kind.__name__.lower()}"))
        getattr(self, method)(box, widget)
        return box

    def natural(self, widget: Widget, style: Style) -> float:
        """How wide the widget is if nothing wraps."""
        size, inside = style.size, [child for child in widget.children if child]
        match widget:
            case Text():
                size *= _SIZES[widget.look]
                return max(self._width(line, size) for line in shown(widget).split("\n"))
            case NameTag(name=name):
                return self._width(name.name, size) + marks_width(self._stage, name, size)
            case Row() | Line():
                return sum(self.natural(child, style) + GAP for child in inside) - GAP
            case Panel() | Card() | Stack() if inside:
                padding = 0 if type(widget) is Stack else 2 * PADDING
                return max(self.natural(child, style) for child in inside) + padding
            case Action():
                label = self._width(widget.label, size) + 1.4 * size * bool(widget.icon) + 2 * PADDING + 8
                return style.control_height if widget.brief else label
            case Choice():
                return sum(self._width(option, size) + 20 for option in widget.options.values()) + 12
        return size if isinstance(widget, Symbol) else widget.size[0] if isinstance(widget, Picture) else 8 * size

    def _width(self, words: str, size: float) -> float:
        # Text is drawn at a whole number of pixels, so allow a little for rounding.
        return self._stage.width(words, size) + 2

    def _wrap(self, box: Box, words: str, width: float, size: float) -> float:
        box.lines = self._stage.lines(words, width, size)
        return len(box.lines) * size * LINE_HEIGHT

    def _text(self, box: Box, text: Text) -> None:
        size = box.style.size * _SIZES[text.look]
        if text.look == "headline":
            # A headline shrinks, to half its size at most, before it wraps.
            size = max(size / 2, size * min(1, 0.96 * box.width / self.natural(text, box.style)))
        box.style = box.style._replace(size=size)
        box.height = self._wrap(box, shown(text), box.width, size) * (0.85 if text.look == "headline" else 1)

    def _widget(self, box: Box, widget: Widget) -> None:
        box.height = 8 if isinstance(widget, Bar) else box.style.size * LINE_HEIGHT

    def _picture(self, box: Box, picture: Picture) -> None:
        box.height = picture.size[1] * min(1, box.width / picture.size[0])

    def _stack(self, box: Box, stack: Widget, padding: float = 0) -> None:
        tight = not isinstance(stack, Stack) or stack.tight
        style = box.style._replace(centred=box.style.centred or getattr(stack, "centred", False))
        gap, y = 2 if tight else GAP, padding * 0.7
        for child in filter(None, stack.children):
            if (placed := self.place(child, box.width - 2 * padding, style)).height:
                y += box.add(placed, padding, y).height + gap
        box.height += padding * 0.7

    def _panel(self, box: Box, panel: Panel) -> None:
        box.style = box.style._replace(centred=False)
        self._stack(box, panel, PADDING + 4 * bool(panel.colour))

    def _card(self, box: Box, card: Card) -> None:
        box.style = box.style._replace(centred=False)
        self._stack(box, card, PADDING)

    def _row(self, box: Box, row: Row) -> None:
        style = SMALL if row.small else box.style
        lines: list[dict[Widget, float]] = [{}]
        for child in filter(None, row.children):
            width = min(self.natural(child, style), box.width)
            if lines[-1] and sum(lines[-1].values()) + GAP * len(lines[-1]) + width > box.width:
                lines.append({})
            lines[-1][child] = width
        for line in filter(None, lines):
            room, widths = box.width - GAP * (len(line) - 1), [*line.values()]
            spare = room - sum(widths)
            if not row.small:
                are_equal = max(widths) * len(line) <= room
                widths, spare = [room / len(line) if are_equal else each + spare / len(line) for each in widths], 0
            self._side_by_side(box, [*line], widths, style, left=spare / 2)

    def _line(self, box: Box, line: Line) -> None:
        style, wide = box.style._replace(centred=False), line.children[line.wide]
        inside = [child for child in line.children if child]
        room = box.width - GAP * (len(inside) - 1)
        widths = [0 if child is wide else self.natural(child, style) for child in inside]
        least = min(self.natural(wide, style), 0.4 * room) if wide else 0
        # Words make way for the wide child by wrapping. Controls and symbols keep their widths.
        words = sum(width for child, width in zip(inside, widths, strict=True) if isinstance(child, Text))
        share = max(0.4, min(1, 1 + (room - least - sum(widths)) / max(words, 1)))
        widths = [
            width * share if isinstance(each, Text) else width for each, width in zip(inside, widths, strict=True)
        ]
        rest = max(room - sum(widths), EM)
        self._side_by_side(box, inside, [width or rest for width in widths], style)

    def _columns(self, box: Box, columns: Columns) -> None:
        inside, least = [child for child in columns.children if child], columns.least_em * EM
        gap = 2 * GAP if columns.least_em >= 16 else GAP
        weights = [*columns.weights] if len(columns.weights) == len(inside) else []
        if weights and least * sum(weights) > box.width:
            weights = [1]
        weights = weights or [1] * max(1, min(len(inside), int((box.width + gap) / (least + gap))))
        unit = (box.width - gap * (len(weights) - 1)) / sum(weights)
        for first in range(0, len(inside), len(weights)):
            x, y = 0.0, box.height + GAP * bool(first)
            line = []
            for child, weight in zip(inside[first:], weights, strict=False):
                line.append(box.add(self.place(child, unit * weight, box.style), x, y))
                x += unit * weight + gap
            for placed in line:
                if isinstance(placed.widget, Action) or (isinstance(placed.widget, Panel) and len(inside) > 2):
                    placed.height = box.height - y

    def _side_by_side(
        self, box: Box, children: Sequence[Widget], widths: Sequence[float], style: Style, left: float = 0
    ) -> None:
        """Add a line of children under what the box has, each in the middle of the line's height."""
        placed = [self.place(child, width, style) for child, width in zip(children, widths, strict=True)]
        top, height = box.height + (8 if box.children else 0), max((each.height for each in placed), default=0)
        for each in placed:
            left += box.add(each, left, top + (height - each.height) / 2).width + GAP

    def _table(self, box: Box, table: Table) -> None:
        style, rows = box.style._replace(centred=False), [row for row in table.children if row]
        heads = Line(Text(head, "heading") for head in table.heads)
        columns = zip(*(row.children for row in (heads, *rows)), strict=True)
        widths = [max(self.natural(cell, style) if cell else 0 for cell in column) for column in columns]
        room = box.width - 2 * PADDING - 2 * GAP * (len(widths) - 1)
        others = sum(widths) - widths[table.wide]
        if (spare := room - others - min(widths[table.wide], 0.35 * room)) < 0:
            # A heading that is wider than its column's figures gives way first, by wrapping.
            cells = zip(*(row.children for row in rows), strict=True)
            least = [max(3 * EM, *(self.natural(each, style) if each else 0 for each in column)) for column in cells]
            widths = [min(width, max(low, width + spare / 2)) for width, low in zip(widths, least, strict=True)]
        widths[table.wide] = max(room - sum(widths) + widths[table.wide], 4 * EM)
        for row in (heads, *rows) if any(table.heads) else rows:
            line, x = Box(row, style, box.width, 0 if row is heads else 42), float(PADDING)
            for index, (cell, width) in enumerate(zip(row.children, widths, strict=True)):
                if cell:
                    own = width if index == table.wide else min(width, self.natural(cell, style))
                    line.add(self.place(cell, own, style), x + (width - own) * (index != table.wide), 0)
                x += width + 2 * GAP
            for placed in line.children:
                placed.y = (line.height - placed.height) / 2
            box.add(line, 0, box.height + (5 if box.children else 0))

    def _rounds(self, box: Box, rounds: Rounds) -> None:
        count, style = len(rounds.children), Style(0.85 * EM)
        width = min((box.width + ROUND_GAP) / count - ROUND_GAP, 20 * EM)
        ties = [[self.place(tie, width, style) for tie in each.children if tie] for each in rounds.children if each]
        headings = [self.place(Text(each, "heading"), width, Style(centred=True)) for each in rounds.headings]
        top = max(heading.height for heading in headings) + 4
        height = max(len(column) * (tie.height + 6) for column in ties for tie in column)
        for depth, (heading, column) in enumerate(zip(headings, ties, strict=True)):
            x = depth * (width + ROUND_GAP)
            box.add(heading, x, 0)
            for index, tie in enumerate(column):
                box.add(tie, x, top + height * (index + 0.5) / len(column) - tie.height / 2)
                tie.parts = (height / len(column) / 4,) if depth else ()

    def _action(self, box: Box, action: Action) -> None:
        size = box.style.size
        room = box.width - PADDING - 1.4 * size * bool(action.icon)
        box.height = max(
            box.style.control_height, 0 if action.brief else self._wrap(box, action.label, room, size) + 10
        )

    def _choice(self, box: Box, choice: Choice) -> None:
        natural, room = self.natural(choice, box.style), box.width - 12
        size = box.style.size * max(0.6, min(1, box.width / natural))
        widths = [self._width(option, size) for option in choice.options.values()]
        box.parts = [width + (room - sum(widths)) / len(widths) for width in widths]
        box.height, box.style = box.style.control_height, box.style._replace(size=size)

    def _toggle(self, box: Box, toggle: Toggle) -> None:
        size, room = box.style.size, box.width - 3 * PADDING - TRACK
        words = Line(toggle.label, bool(toggle.note) and Text(toggle.note, "muted", theme.GOLD))
        placed = self.place(words, room, Style(size))
        box.height = max(box.style.control_height, placed.height + 10)
        box.add(placed, PADDING, (box.height - placed.height) / 2)

    def _slider(self, box: Box, slider: Slider) -> None:
        style, value_width = Style(box.style.size), max(self._width(slider.shown, box.style.size), 4.5 * EM)
        left = float(PADDING)
        box.height = style.control_height
        if slider.marks is None:
            label = self.place(Text(slider.label), box.width * 0.36, style)
            box.height = max(box.height, label.height + 10)
            left += box.add(label, PADDING, (box.height - label.height) / 2).width
        box.parts = left + 10, box.width - left - value_width - 2 * PADDING - 20

    def _field(self, box: Box, field: Field) -> None:
        style = Style(box.style.size)
        top = box.add(self.place(Text(field.label, "muted"), box.width, style), 0, 0).height + 4
        button = min(self._width(field.submit, style.size) + 3 * PADDING, box.width / 2)
        box.parts, box.height = (top, button), top + style.control_height


def shown(text: Text) -> str:
    return text.words.upper() if text.look == "heading" else text.words

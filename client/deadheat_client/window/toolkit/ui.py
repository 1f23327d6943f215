"""Widgets. A screen draws them afresh in every frame, from its own state, and says what each one does."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Box, Rect, columns
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.painter import SurfacePainter
from deadheat_client.window.toolkit.controls import Control, Controls

Value = TypeVar("Value")
OnPress = Callable[[], object]

BODY = Rect(theme.MARGIN, 112, theme.STAGE[0] - 2 * theme.MARGIN, theme.STAGE[1] - 152)
"""What is left of the stage under `Ui.page`'s heading."""


def foot(inside: Rect) -> Rect:
    """The row for buttons at the bottom of a box."""
    return inside.move_to(height=theme.CONTROL_HEIGHT, bottom=inside.bottom)


class Ui(Stage):
    """A stage with widgets. Each is known by its label, so give a `key` where labels repeat or change."""

    def __init__(self, canvas: Canvas, controls: Controls, *, covered: bool = False) -> None:
        super().__init__(SurfacePainter(canvas))
        self.controls = controls
        self._covered = covered
        controls.clear()

    def add(self, control: Control) -> bool:
        """Make part of the picture answer to the player. True if it has the focus."""
        self.controls.drawn[control.key] = control
        return self.controls.focus == control.key and not self._covered

    def page(self, title: str, on_back: OnPress, note: str = "", colour: Colour = theme.GREEN) -> None:
        """The background, a way back and a heading, with a note on the right."""
        self.backdrop()
        self.button((theme.MARGIN, 34, 132, 48), "Back", on_back, icon=icons.LEFT, colour=theme.MUTED, priority=-1)
        noted = self.text(note, (BODY.right, 58), theme.SMALL, theme.MUTED, "midright", max_width=480)
        self.text(title, (216, 58), theme.TITLE, colour, bold=True, glow=True, max_width=noted.x - 240)

    def dialog(self, width: float, height: float, title: str, colour: Colour = theme.CYAN) -> Rect:
        """Shade what has been drawn and put a titled box over it. Returns the room inside."""
        box = Rect.at((theme.STAGE[0] / 2, theme.STAGE[1] / 2), width, height)
        self.painter.wash(self.painter.area, theme.BLACK, 0.78)
        self.panel(box, theme.mix(theme.BLACK, theme.PANEL, 0.6))
        self.frame(box, colour, 0.7)
        self.text(title, (box.centerx, box.y + 52), theme.LARGE, colour, "center", bold=True, max_width=width - 64)
        return Rect(box.x + 32, box.y + 88, width - 64, height - 120)

    def wait(self, what: str, on_cancel: OnPress, now_ms: float) -> None:
        inside = self.dialog(760, 240, what)
        self.spinner((inside.centerx, inside.y + 22), now_ms)
        self.button(foot(inside).inflate(-460, 0), "Cancel", on_cancel)

    def absence(self, box: Rect, feed: Feed[Any]) -> None:
        """Say why a feed has no value yet."""
        self.panel(box, None)
        style = (theme.SMALL, theme.ORANGE) if feed.failure else (theme.BODY, theme.MUTED)
        self.paragraph(feed.absence, box.inflate(-32, -16), *style, centred=True)

    def plate(self, box: Box, control: Control, colour: Colour, tint: float = 0.0) -> bool:
        """The face of a control: lit under the pointer, and ringed in neon when it has the focus."""
        focused = self.add(control)
        tint += 0.08 * (focused or (self.controls.hover == control.key and not self._covered))
        self.part(_draw_plate, box, colour, tint, focused)
        return focused

    def card(
        self, box: Box, key: str, on_press: OnPress | None, colour: Colour = theme.CYAN, *, priority: int = 0
    ) -> bool:
        """A blank button to draw on, such as a row of a list. True if it has the focus."""
        return self.plate(box, Control(key, self.rect(box), on_press, priority=priority), colour)

    def button(
        self,
        box: Box,
        label: str,
        on_press: OnPress | None,
        *,
        colour: Colour = theme.CYAN,
        icon: icons.Icon | None = None,
        primary: bool = False,
        priority: int = 0,
        size: float = theme.BODY,
        key: str | None = None,
    ) -> None:
        """An `Action` gives the label and what it does. With nothing to do it is greyed out.

        The primary one stands out, and starts with the focus.
        """
        area = Rect(*box)
        if on_press is None:
            self.panel(area, None, theme.LINE)
            ink = accent = theme.mix(theme.LINE, theme.MUTED, 0.4)
        else:
            control = Control(key or label, self.rect(area), on_press, priority=priority + primary)
            self.plate(area, control, colour, 0.14 * primary)
            ink, accent = colour if primary else theme.TEXT, colour
        self.part(_draw_label, area, label, size, ink, primary, icon, accent)

    def choice(
        self,
        box: Box,
        key: str,
        options: Mapping[Value, str],
        value: Value,
        on_change: Callable[[Value], object],
        colour: Colour = theme.CYAN,
    ) -> None:
        """One of a few options, side by side."""
        values = list(options)
        index = values.index(value) if value in options else -1

        def pick(wanted: int) -> bool:
            if wanted != index and 0 <= wanted < len(values):
                on_change(values[wanted])
                return True
            return False

        control = Control(
            key,
            self.rect(box),
            press=lambda: pick((index + 1) % len(values)),
            step=lambda by: pick(index + by),
            drag=lambda share: pick(min(int(share * len(values)), len(values) - 1)),
        )
        self.plate(box, control, colour)
        for option, cell in zip(values, columns(Rect(*box).inflate(-12, -12), len(values), 0), strict=True):
            chosen = option == value
            if chosen:
                self.panel(cell, colour, None)
            ink = theme.BLACK if chosen else theme.TEXT
            self.text(options[option], cell.center, theme.BODY, ink, "center", bold=chosen, max_width=cell.width - 4)

    def toggle(
        self, box: Box, label: str, on: bool, on_change: Callable[[bool], object], colour: Colour = theme.GREEN
    ) -> None:
        area = Rect(*box)
        self.card(area, label, lambda: on_change(not on), colour)
        self.text(label, (area.x + 18, area.centery), max_width=area.width - 100)
        track = Rect(area.right - 70, area.centery - 13, 52, 26)
        self.painter.panel(self.rect(track), colour if on else theme.LINE, None, track.height * self.scale, 1)
        self.disc((track.centerx + (13 if on else -13), track.centery), 9, theme.BLACK if on else theme.MUTED)

    def slider(
        self,
        box: Box,
        label: str,
        value: int,
        span: range,
        on_change: Callable[[int], object],
        unit: str = "",
        colour: Colour = theme.CYAN,
    ) -> None:
        """A number from `span`, with its label on the left and its value on the right."""
        area = Rect(*box)
        track = Rect(area.x + area.width * 0.38, area.centery - 3, area.width * 0.62 - 128, 6)

        def move(wanted: float) -> bool:
            nearest = min(span, key=lambda candidate: abs(candidate - wanted))
            if nearest != value:
                on_change(nearest)
            return True

        def drag(share: float) -> None:
            along = (area.x + share * area.width - track.x) / track.width
            # A click on the label or the value only takes the focus.
            if -0.15 <= along <= 1.15:
                move(span[0] + along * (span[-1] - span[0]))

        control = Control(label, self.rect(area), step=lambda by: move(value + by * span.step), drag=drag)
        self.plate(area, control, colour)
        filled = min(max((value - span[0]) / (span[-1] - span[0]), 0.0), 1.0)
        self.text(label, (area.x + 18, area.centery), max_width=track.x - area.x - 30)
        self.bar(track, filled, colour)
        self.disc((track.x + filled * track.width, track.centery), 10, theme.TEXT)
        self.text(f"{value}{unit}", (area.right - 18, area.centery), colour=colour, anchor="midright")


def _draw_plate(stage: Stage, box: Box, colour: Colour, tint: float, focused: bool) -> None:
    stage.panel(box, theme.mix(theme.PANEL, colour, tint), theme.mix(theme.LINE, colour, tint * 3))
    if focused:
        stage.frame(box, theme.TEXT if colour == theme.MUTED else colour)


def _draw_label(
    stage: Stage, area: Rect, label: str, size: float, ink: Colour, bold: bool, icon: icons.Icon | None, accent: Colour
) -> None:
    indent = size * 1.4 if icon and label else 0
    centre, room = (area.centerx + indent / 2, area.centery), area.width - indent - 12
    drawn = stage.text(label, centre, size, ink, "center", bold=bold, max_width=room)
    if icon:
        stage.icon(icon, (drawn.x - indent * 0.65, area.centery), size * 0.45, accent)

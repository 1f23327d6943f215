"""Painting arranged widgets, and noting where each control is."""

from collections.abc import Callable, Sequence

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.names import draw_name, marks_width
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.lines import LINE_HEIGHT
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Action, Card, Choice, Control, Field, Slider, TableRow, Toggle
from deadheat_client.presentation.ui.widgets import Bar, Dots, NameTag, Panel, Picture, Symbol, Text, Widget
from deadheat_client.window.ui.arranging import PADDING, ROUND_GAP, TRACK, Box, Style
from deadheat_client.window.ui.hands import Hands, Spot

_LOOKS = {"muted": theme.MUTED, "heading": theme.MUTED, "headline": theme.GREEN}


class Drawing:
    """One frame of one screen. `is_ready` says whether the control with a key takes presses yet."""

    def __init__(self, stage: Stage, hands: Hands, is_ready: Callable[[str], bool] | None, now_ms: float) -> None:
        """A screen that lies under a dialog has no `is_ready`."""
        self._stage, self._hands, self._is_ready, self._now_ms = stage, hands, is_ready, now_ms
        self.visible: Rect | None = None
        """While a body that scrolls is being drawn, the part of the stage that shows it."""

    def ready(self, controls: Sequence[Control]) -> tuple[bool, ...] | None:
        """Which of the controls take presses, or None under a dialog."""
        is_ready = self._is_ready
        return tuple(is_ready(control.key) for control in controls) if is_ready else None

    def draw(self, box: Box, x: float, y: float) -> None:
        area, widget = Rect(x + box.x, y + box.y, box.width, box.height), box.widget
        if isinstance(widget, Control) and widget.enabled:
            self._hands.add(Spot(widget, area, box.parts, self.visible))
        is_hidden = self.visible and (area.bottom < self.visible.y - 20 or area.y > self.visible.bottom + 20)
        if not is_hidden:
            self._draw_control(widget, box, area) if isinstance(widget, Control) else self._draw_plain(
                widget, box, area
            )
        for child in box.children:
            self.draw(child, area.x, area.y)
        if isinstance(widget, Control) and widget.enabled and self._is_ready and not self._is_ready(widget.key):
            self._stage.painter.wash(self._stage.rect(area), theme.BLACK, 0.4)

    def _draw_plain(self, widget: Widget, box: Box, area: Rect) -> None:
        stage, style = self._stage, box.style
        match widget:
            case Text(look=look):
                colour = widget.colour or _LOOKS.get(look, theme.TEXT)
                stage.part(
                    _draw_lines, area, box.lines, style, colour, look not in ("body", "muted"), look == "headline"
                )
            case NameTag():
                spare = (
                    area.width - stage.width(widget.name.name, style.size) - marks_width(stage, widget.name, style.size)
                )
                at = area.x + max(spare, 0) / 2 * style.centred, area.centery
                stage.part(draw_name, widget.name, at, area.width, widget.colour or theme.TEXT, style.size)
            case Symbol():
                stage.icon(widget.icon, area.center, style.size * 0.48, widget.colour or theme.CYAN)
            case Bar():
                stage.bar(area, widget.share, widget.colour or theme.CYAN)
            case Dots():
                stage.spinner(area.center, self._now_ms)
            case Picture():
                self._draw_picture(widget, area)
            case Panel():
                stage.part(_draw_panel, area, widget.colour, box.parts[0] if box.parts else 0)

    def _draw_picture(self, picture: Picture, area: Rect) -> None:
        zoom = area.height / picture.size[1]
        picture.draw(self._stage.moved((area.x, area.y), zoom), Rect(0, 0, area.width / zoom, picture.size[1]))
        if picture.on_press:
            self._hands.pads.append((area, picture.on_press))

    def _draw_control(self, control: Control, box: Box, area: Rect) -> None:
        stage, hands, accent, size = self._stage, self._hands, control.accent, box.style.size
        focused, hovered = (bool(self._is_ready) and control.key == key for key in (hands.focus, hands.hover))
        stands_out = control.role == "primary" or (isinstance(control, TableRow) and control.colour is not None)
        tint = 0.14 * stands_out + 0.08 * (focused or hovered)
        if isinstance(control, Field):
            self._draw_field(control, box, area, focused)
            return
        is_off = not control.enabled and not isinstance(control, Card)
        stage.part(_draw_plate, area, accent, None if is_off else tint, focused)
        match control:
            case Card():
                pass
            case Action():
                ink = theme.mix(theme.LINE, theme.MUTED, 0.4) if is_off else accent if stands_out else theme.TEXT
                label = area, box.lines, size, ink, stands_out, control.icon, ink if is_off else accent
                stage.part(_draw_label, *label)
            case Choice():
                stage.part(
                    _draw_options, area, tuple(control.options.values()), tuple(box.parts), control.index, size, accent
                )
            case Toggle():
                track = Rect(area.right - PADDING - TRACK, area.centery - 13, TRACK, 26)
                fill = accent if control.on else theme.LINE
                stage.painter.panel(stage.rect(track), fill, None, track.height * stage.scale, 1)
                knob = track.centerx + (13 if control.on else -13), track.centery
                stage.disc(knob, 9, theme.BLACK if control.on else theme.MUTED)
            case Slider():
                self._draw_slider(control, box, area)

    def _draw_slider(self, slider: Slider, box: Box, area: Rect) -> None:
        stage, span, track = self._stage, slider.span, Rect(area.x + box.parts[0], area.centery - 3, box.parts[1], 6)
        filled = min(max((slider.value - span[0]) / (span[-1] - span[0]), 0), 1)
        stage.bar(track, filled, slider.accent)
        for share in slider.marks or ():
            stage.fill((track.x + track.width * share - 1.5, track.y - 7, 3, 20), theme.GOLD)
        stage.disc((track.x + filled * track.width, track.centery), 10, theme.TEXT)
        stage.text(slider.shown, (area.right - PADDING, area.centery), box.style.size, slider.accent, "midright")

    def _draw_field(self, field: Field, box: Box, area: Rect, focused: bool) -> None:
        stage, (top, button_width), is_primary = self._stage, box.parts, field.role == "primary"
        typed = Rect(area.x, area.y + top, area.width - button_width - 8, area.height - top)
        button = typed.move_to(width=button_width, right=area.right)
        stage.part(_draw_plate, typed, theme.CYAN, 0, focused)
        self._hands.editor(field).draw(stage, typed, box.style.size, focused=focused)
        stage.part(_draw_plate, button, field.accent, 0.14 * is_primary, False)
        ink = field.accent if is_primary else theme.TEXT
        stage.part(_draw_label, button, (field.submit,), box.style.size, ink, is_primary, None, ink)


def _draw_lines(
    stage: Stage, area: Rect, lines: tuple[str, ...], style: Style, colour: Colour, bold: bool, glow: bool
) -> None:
    for index, line in enumerate(lines):
        at = area.centerx if style.centred else area.x, area.y + area.height * (index + 0.5) / len(lines)
        stage.text(line, at, style.size, colour, "center" if style.centred else "midleft", bold=bold, glow=glow)


def _draw_panel(stage: Stage, area: Rect, colour: Colour | None, fork_reach: float) -> None:
    """A box. In a bracket, a fork joins it to the two ties that lead to it."""
    stage.panel(area)
    if colour:
        stage.frame(area, colour, 0.5)
    if fork_reach:
        left, middle, y = area.x - ROUND_GAP, area.x - ROUND_GAP / 2, area.centery
        top, bottom, ink = y - fork_reach, y + fork_reach, theme.mix(theme.LINE, theme.MUTED, 0.4)
        stage.stroke([(left, top), (middle, top), (middle, bottom), (left, bottom)], ink)
        stage.stroke([(middle, y), (area.x, y)], ink)


def _draw_plate(stage: Stage, area: Rect, colour: Colour, tint: float | None, focused: bool) -> None:
    """The face of a control: hollow if it is disabled, lit under the pointer, and ringed when it has the focus."""
    if tint is None:
        stage.panel(area, None, theme.LINE)
    else:
        stage.panel(area, theme.mix(theme.PANEL, colour, tint), theme.mix(theme.LINE, colour, tint * 3))
    if focused:
        stage.frame(area, theme.TEXT if colour == theme.MUTED else colour)


def _draw_label(
    stage: Stage,
    area: Rect,
    lines: tuple[str, ...],
    size: float,
    ink: Colour,
    bold: bool,
    icon: Icon | None,
    accent: Colour,
) -> None:
    indent, left = size * 1.4 if icon and lines else 0, area.centerx
    for index, line in enumerate(lines):
        at = area.centerx + indent / 2, area.centery + (index - (len(lines) - 1) / 2) * size * LINE_HEIGHT
        left = min(left, stage.text(line, at, size, ink, "center", bold=bold).x)
    if icon:
        stage.icon(icon, (left - indent * 0.65, area.centery), size * 0.45, accent)


def _draw_options(
    stage: Stage,
    area: Rect,
    options: tuple[str, ...],
    widths: tuple[float, ...],
    chosen: int,
    size: float,
    accent: Colour,
) -> None:
    for index, (option, width) in enumerate(zip(options, widths, strict=True)):
        cell = Rect(area.x + 6 + sum(widths[:index]), area.y + 6, width, area.height - 12)
        if index == chosen:
            stage.panel(cell, accent, None)
        stage.text(
            option, cell.center, size, theme.BLACK if index == chosen else theme.TEXT, "center", bold=index == chosen
        )

"""What layouts are built from: the window's widgets, as real HTML. `page/widgets.css` gives them their look."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

from deadheat_client.browser.elements import Child, Element, Picture, Pointing, html
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.models.feed import Feed, Pages
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.wording import Name
from deadheat_protocol.palette import SEAT_SHAPES

Value = TypeVar("Value")
OnPress = Callable[[], object]


def accent(colour: Colour | None) -> dict[str, str] | None:
    """A `style` that gives an element, and what is inside it, a colour."""
    return colour and {"--accent": f"rgb{colour}"}


# Pages


def page(
    title: str, on_back: OnPress | None, *children: Child, note: str = "", colour: Colour = theme.GREEN
) -> Element:
    """A way back and a heading, with a note beside them, above a stack of the children."""
    back = on_back and button("Back", on_back, colour=theme.MUTED, icon=icons.LEFT)
    heading = html("header", back, html("h1", html("bdi", title), style=accent(colour)), bool(note) and muted(note))
    return html("main.screen", heading, children, tabindex=-1)


def dialog(title: str, *children: Child, colour: Colour = theme.CYAN) -> Element:
    """A titled box over the screen beneath. Escape goes back from it."""
    return html("dialog", html("h2", title), children, aria_label=title, style=accent(colour))


def section(title: str, *children: Child) -> Element:
    """A group under a small heading."""
    return html("section.stack", html("h2", title), children)


def stack(*children: Child, centred: bool = False) -> Element:
    return html(".stack.centred" if centred else ".stack", children)


def row(*children: Child) -> Element:
    """Side by side. Buttons and fields share the spare width, and wrap when there is none."""
    return html(".row", children)


def columns(*children: Child, least_rem: float = 20) -> Element:
    """Equal columns, as many as fit at this width: on an upright phone, usually one."""
    return html(".grid", children, style={"--least": f"{least_rem}rem"})


def actions(*buttons: Child) -> Element:
    """A screen's main buttons, which stay in sight at the bottom however far it scrolls. Put them last."""
    return html(".row.actions", buttons)


def panel(*children: Child, colour: Colour | None = None) -> Element:
    """A box, which glows if it has a colour."""
    return html(".box.stack.lit" if colour else ".box.stack", children, style=accent(colour))


# Words


def text(*children: Child, colour: Colour | None = None, bold: bool = False) -> Element:
    return html("p.tinted" if colour else "p", html("b", children) if bold else children, style=accent(colour))


def muted(*children: Child) -> Element:
    return html("p.muted", children)


def headline(words: str, colour: Colour = theme.GREEN) -> Element:
    """Large and glowing: a room's code, a margin or a count."""
    return html("p.headline", html("bdi", words), style=accent(colour))


def name(who: Name | str) -> Element:
    """A player's name, cut short if it must be. It cannot turn the words around it right to left."""
    if isinstance(who, str):
        return html("bdi.cut", who)
    marks = [html("small", mark) for mark in (who.tag, "bot" * who.bot) if mark]
    return html("span.who", html("bdi.cut", who.name), marks)


def absence(feed: Feed[Any]) -> Element:
    """Why a feed has no value yet."""
    return problem(feed.absence) if feed.failure else waiting(feed.absence)


def waiting(words: str) -> Element:
    return html("p.waiting", html("span.dots", html("i"), html("i"), html("i")), words, role="status")


def problem(words: str) -> Element:
    return html("p.tinted", words, role="alert", style=accent(theme.RED))


def figures(pairs: Iterable[tuple[str, str]]) -> Element:
    """Values under their labels."""
    return html("dl.values", (html("div", html("dt", label), html("dd", value)) for label, value in pairs))


def table(label: str, heads: Sequence[str], rows: Iterable[Sequence[Child]], wide: int = 1) -> Element:
    """The column at `wide` takes the spare width, and those after it are set to the right."""

    def cells(tag: str, contents: Sequence[Child]) -> Element:
        kinds = ["", ".widest", ".number-cell"]
        return html("tr", (html(tag + kinds[(at >= wide) + (at > wide)], cell) for at, cell in enumerate(contents)))

    body = html("tbody", (cells("td", cell_row) for cell_row in rows))
    return html("table.box", html("thead", cells("th", heads)), body, aria_label=label)


# Controls


def button(
    label: str,
    on_press: OnPress | None,
    *,
    colour: Colour = theme.CYAN,
    icon: Icon | None = None,
    primary: bool = False,
    brief: bool = False,
) -> Element:
    """`button(*action)` shows an `Action`. With nothing to do it is greyed out.

    The primary one starts with the focus. A brief one shows only its icon."""
    return html(
        "button.control" + ".primary" * primary + ".brief" * brief,
        icon is not None and symbol(icon),
        not brief and html("span", label.removesuffix(" (Enter)")),
        type="button",
        aria_label=label if brief else None,
        title=label if brief else None,
        autofocus=primary or None,
        disabled=on_press is None,
        on_click=on_press and (lambda _: on_press()),
        style=accent(colour),
    )


def card(
    on_press: OnPress | None, *children: Child, colour: Colour = theme.CYAN, chosen: bool | None = None
) -> Element:
    """A button with anything in it, such as a row of a list. If `chosen` is given, it is one that stays pressed."""
    return html(
        "button.control.tile",
        children,
        type="button",
        aria_pressed=chosen,
        disabled=on_press is None,
        on_click=on_press and (lambda _: on_press()),
        style=accent(colour),
    )


def link(words: Name | str, on_press: OnPress) -> Element:
    """A button that looks like a word in a line, such as a name in a table."""
    return html("button.word", name(words), type="button", on_click=lambda _: on_press())


def choice(
    label: str,
    options: Mapping[Value, str],
    value: Value,
    on_change: Callable[[Value], object] | None,
    colour: Colour = theme.CYAN,
) -> Element:
    """One of a few options, side by side. The label is only for screen readers."""

    def option(each: Value) -> Element:
        on_click = on_change and (lambda _: each != value and on_change(each))
        state = {"aria_pressed": each == value, "disabled": on_change is None}
        return html("button", options[each], type="button", on_click=on_click, **state)

    return html(".choice", map(option, options), role="group", aria_label=label, style=accent(colour))


def toggle(label: str, on: bool, on_change: Callable[[bool], object] | None, colour: Colour = theme.GREEN) -> Element:
    on_click = on_change and (lambda _: on_change(not on))
    state = {"aria_checked": on, "disabled": on_change is None, "style": accent(colour)}
    return html("button.control.toggle", label, html("i"), type="button", role="switch", on_click=on_click, **state)


def slider(label: str, value: int, span: range, on_change: Callable[[int], object], unit: str = "") -> Element:
    limits = {"min": span[0], "max": span[-1], "step": span.step, "aria_label": label}
    track = html("input", type="range", **limits, value=value, on_input=lambda event: on_change(int(event.value)))
    return html(".box.slider", html("span", label), track, html("span.tinted", f"{value}{unit}"))


def field(
    label: str,
    submit: str,
    on_submit: Callable[[str], object],
    start: str = "",
    *,
    hint: str = "",
    longest: int = 100,
    focused: bool = False,
    capitals: bool = False,
) -> Element:
    """A line of text with a button. It keeps what is typed until `start` changes. `capitals` is for a code."""
    typed = html(
        "input",
        key=start,
        defaultValue=start,
        placeholder=hint,
        maxlength=longest,
        autofocus=focused or None,
        autocomplete="off",
        autocapitalize="characters" if capitals else "off",
        spellcheck=False,
        dir="auto",
    )
    go = html("button.control.primary" if focused else "button.control", submit, type="submit")
    return html(
        "form.typed", html("label", label, typed), go, key=label, on_submit=lambda event: on_submit(event.value)
    )


def pager(pages: Pages) -> Element | None:
    if pages.count == 1:
        return None
    back = partial(pages.turn, -1) if pages.page else None
    on = partial(pages.turn, 1) if pages.page + 1 < pages.count else None
    return html(
        ".row.spread",
        button("Previous page", back, icon=icons.LEFT, brief=True),
        html("span.muted", f"{pages.page + 1} of {pages.count:,}"),
        button("Next page", on, icon=icons.RIGHT, brief=True),
    )


def file_button(label: str, on_file: Callable[[bytes], object]) -> Element:
    chooser = html("input.unseen", type="file", on_change=lambda event: on_file(event.content))
    return html("label.control", label, chooser)


# Pictures


def symbol(icon: Icon, colour: Colour | None = None, label: str | None = None) -> Element:
    """One of `icons`, as tall as the text around it. Give a label if no word beside it says the same."""
    meaning = {"role": "img", "aria_label": label} if label else {"aria_hidden": True}
    return html("svg.symbol", _polygons(icon), viewBox="-1 -1 2 2", style=accent(colour), **meaning)


def seat_mark(marker: int) -> Element:
    return symbol((SEAT_SHAPES[marker],), theme.SEAT_COLOURS[marker])


def bar(label: str, share: float, colour: Colour = theme.CYAN) -> Element:
    return html("progress", value=round(min(max(share, 0), 1), 3), aria_label=label, style=accent(colour))


def picture(
    label: str,
    draw: Callable[[Stage, Rect], object],
    least: tuple[float, float],
    *,
    moving: bool = False,
    on_pointer: Callable[[Pointing], object] | None = None,
) -> Element:
    """A canvas as wide as its place, for what the window draws on a stage.

    `draw` gets the stage and a box of it, which is as tall as `least` and at least as wide.
    """
    width, height = least

    def paint(painter: Painter, density: float) -> None:
        stage = Stage(painter, painter.area.height / height)
        draw(stage, stage.window)

    return html(
        "canvas",
        role="img",
        aria_label=label,
        data_picture=Picture(paint, moving, on_pointer),
        data_pointed=on_pointer and "",
        style={"--width": str(width), "--height": str(height)},
    )


@lru_cache(maxsize=64)
def _polygons(icon: Icon) -> tuple[Element, ...]:
    return tuple(html("polygon", points=" ".join(f"{x:.2f},{y:.2f}" for x, y in corners)) for corners in icon)

"""The browser's renderer: the widget tree as HTML, which `page/tree.ts` patches into the page.

`page/widgets.css` gives the elements their look. Text is only ever text: nothing parses it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import cast

from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.screens.navigator import Navigator
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import (
    Action,
    Card,
    Choice,
    Control,
    Field,
    FileChooser,
    Slider,
    TableRow,
    Toggle,
)
from deadheat_client.presentation.ui.screens import Dialog, Page, Playfield
from deadheat_client.presentation.ui.widgets import (
    Bar,
    Columns,
    Dots,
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
from deadheat_protocol.language import tr

Element = tuple[str, dict[str, object], list["Element | str"]]
_TEXT_TAGS = {"heading": "h2", "large": "h2"}


def element(selector: str, *children: Element | str | None, **attributes: object) -> Element:
    """An element, such as `element("p.muted", "Hello", aria_live="polite")`. A selector with no tag is a div.

    A child that is None becomes empty text, so that its neighbours stay the same elements when it comes and goes.
    """
    tag, *classes = selector.split(".")
    named = {name.replace("_", "-"): value for name, value in attributes.items() if value is not None}
    if any(classes):
        named["class"] = " ".join(filter(None, classes))
    return tag or "div", named, [child or "" for child in children]


class Renderer:
    """Renders one layout of the page. Its canvases are numbered by their places in `pictures`."""

    def __init__(self, *, inset: bool) -> None:
        """An `inset` client is within one of the server's pages, which has its own landmarks and main heading."""
        self.pictures: list[Picture | Playfield] = []
        self._main, self._h1 = ("div", "h2") if inset else ("main", "h1")
        self._is_ready: Callable[[str], bool] = lambda _: True
        self._in_button = False

    def whole(self, navigator: Navigator, news: Widget | None, now_ms: float) -> Element:
        screens = []
        for model, screen in navigator.screens.items():
            if model is navigator.top:
                self._is_ready = partial(navigator.guard.is_ready, now_ms=now_ms)
            screens.append(self.render(screen))
            # A new screen is made of new elements, so it starts at its top, with the focus on its primary action.
            screens[-1][1]["key"] = f"{id(model)} {type(screen).__name__}"
        self._is_ready = lambda _: True
        toasts = [element("p", toast.message, style=_accent(toast.colour)) for toast in navigator.toasts]
        shown = element(".toasts", *toasts, *self._all([news]), role="status", key="toasts")
        whole = element(".whole", *screens)
        # A dialog dims whatever is outside it, and hides that from screen readers.
        (screens[-1] if screens[-1][0] == "dialog" else whole)[2].append(shown)
        return whole

    def render(self, widget: Widget) -> Element:
        method = next(name for kind in type(widget).__mro__ if hasattr(self, name := f"_{kind.__name__.lower()}"))
        rendered: Element = getattr(self, method)(widget)
        return rendered

    def _all(self, widgets: Iterable[Widget | None]) -> list[Element | None]:
        return [self.render(widget) if widget else None for widget in widgets]

    def _page(self, page: Page) -> Element:
        title = element(f"{self._h1}.title" if page.back else f"{self._h1}.headline", element("bdi", page.title))
        title[1]["style"] = _accent(page.colour)
        note = element("p.muted", page.note) if page.note else None
        head = element("header", self.render(page.back), title, note) if page.back else title
        if not page.title:
            head = element(f"{self._h1}.unseen", "Dead Heat")
        body = element(".body", head, self.render(page.body), key="at top" if page.to_top else None)
        foot = element(".foot", *self._all((page.status, page.actions)))
        if not any(isinstance(each, Control) and each.enabled for each in page.body.walk()):
            # What scrolls must be in reach of the keyboard.
            body[1]["tabindex"] = 0
        return element(f"{self._main}.page" + ("" if page.back else ".centred"), body, foot, tabindex=-1)

    def _dialog(self, dialog: Dialog) -> Element:
        body = element(".body", element("h2.large", dialog.title), self.render(dialog.body), tabindex=0)
        parts = body, element(".foot", self.render(dialog.actions))
        selector, inside = ("dialog.at-top", parts[::-1]) if dialog.at_top else ("dialog", parts)
        return element(selector, *inside, aria_label=dialog.title, tabindex=-1, style=_accent(dialog.colour))

    def _playfield(self, field: Playfield) -> Element:
        canvas = self._canvas(field, "canvas.aimed" if field.aims else "canvas", pointed=field.takes_moves)
        canvas[1]["data-opaque"] = ""
        card = element(".over", self.render(field.card)) if field.card else None
        footer = element(".footer.small", self.render(field.footer)) if field.footer else None
        heading = element(f"{self._h1}.unseen", field.title)
        return element(f"{self._main}.playfield", heading, element(".picture", canvas, card), footer, tabindex=-1)

    def _canvas(self, picture: Picture | Playfield, selector: str, *, pointed: bool) -> Element:
        self.pictures.append(picture)
        state = {"data_picture": len(self.pictures) - 1, "data_pointed": "" if pointed else None}
        return element(selector, role="img", aria_label=picture.label, **state)

    def _picture(self, picture: Picture) -> Element:
        canvas = self._canvas(picture, "canvas", pointed=picture.on_press is not None)
        canvas[1]["style"] = {"--width": str(picture.size[0]), "--height": str(picture.size[1])}
        return canvas

    def _text(self, text: Text) -> Element:
        tag = "p" if self._in_button else _TEXT_TAGS.get(text.look, "p")
        selector = f"{tag}.text.{text.look}" + (".tinted" if text.colour else "")
        return element(
            selector.replace(".body", ""),
            text.words,
            style=_accent(text.colour),
            aria_live="polite" if text.live else None,
        )

    def _nametag(self, tag: NameTag) -> Element:
        marks = [element("small", mark) for mark in (tag.name.tag, tr("bot") if tag.name.bot else "") if mark]
        name = element("bdi", tag.name.name, translate="no")
        return element("span.who.tinted" if tag.colour else "span.who", name, *marks, style=_accent(tag.colour))

    def _symbol(self, symbol: Symbol) -> Element:
        meaning = {"role": "img", "aria_label": symbol.label} if symbol.label else {"aria_hidden": True}
        return element(
            "svg.symbol", *_polygons(symbol.icon), viewBox="-1 -1 2 2", style=_accent(symbol.colour), **meaning
        )

    def _bar(self, bar: Bar) -> Element:
        return element("progress", value=round(bar.share, 3), aria_label=bar.label, style=_accent(bar.colour))

    def _dots(self, _: Dots) -> Element:
        return element("span.dots", element("i"), element("i"), element("i"))

    def _stack(self, stack: Stack) -> Element:
        classes = {"centred": stack.centred, "tight": stack.tight, "box": isinstance(stack, Panel), "lit": stack.colour}
        selector = ".stack." + ".".join(name for name, applies in classes.items() if applies)
        return element(selector, *self._all(stack.children), style=_accent(stack.colour))

    def _row(self, row: Row) -> Element:
        return element(".row.small" if row.small else ".row", *self._all(row.children))

    def _line(self, line: Line) -> Element:
        children = self._all(line.children)
        if wide := children[line.wide]:
            wide[1]["data-wide"] = ""
        return element(".line", *children)

    def _columns(self, columns: Columns) -> Element:
        children = self._all(columns.children)
        for child, weight in zip(children, columns.weights, strict=False):
            if child:
                child[1]["style"] = {"--weight": str(weight), **cast("dict[str, str]", child[1].get("style", {}))}
        return element(
            ".weighted" if columns.weights else ".grid", *children, style={"--least": f"{columns.least_em}em"}
        )

    def _table(self, table: Table) -> Element:
        def cell(tag: str, index: int, content: Element | str | None) -> Element:
            kind = "wide" if index == table.wide else "after" if index > table.wide else ""
            extra = "extra" if 0 < table.keep <= index else ""
            return element(f"{tag}.{kind}.{extra}", content, data_head=table.heads[index])

        def line(row: Widget) -> Element:
            assert isinstance(row, TableRow)
            cells = self._all(row.children)
            if row.enabled:
                cells[table.wide] = element("button.opens", cells[table.wide], type="button", **self._pressable(row))
            selector = "tr.marked" if row.colour else "tr"
            return element(selector, *(cell("td", *each) for each in enumerate(cells)), style=_accent(row.colour))

        heads = (cell("th" if head else "td", index, head) for index, head in enumerate(table.heads))
        head = element("thead", element("tr", *heads)) if any(table.heads) else None
        rows = element("tbody", *(line(row) for row in table.children if row))
        table_element = element("table" if table.keep else "table.folding", head, rows, aria_label=table.label)
        return element(".table", table_element)

    def _rounds(self, rounds: Rounds) -> Element:
        columns = (
            element(
                "div",
                element("h2.text.heading", heading),
                element("ol", *(element("li", tie) for tie in self._all(ties.children))),
            )
            for heading, ties in zip(rounds.headings, rounds.children, strict=True)
            if ties
        )
        return element(".rounds", *columns, role="group", aria_label=rounds.label, tabindex=0)

    def _pressable(self, control: Control) -> dict[str, object]:
        """The attributes by which `page/tree.ts` reports a press. An inactive control keeps the focus."""
        inactive = control.enabled and not self._is_ready(control.key)
        return {"data_key": control.key, "aria_disabled": inactive or None, "style": _accent(control.accent)}

    def _action(self, action: Action) -> Element:
        classes = [action.role, "brief" if action.brief else ""]
        label = None if action.brief else element("span", action.label)
        return element(
            ".".join(["button.control", *classes]),
            self._symbol(Symbol(action.icon)) if action.icon else None,
            label,
            type="button",
            aria_label=action.label if action.brief else None,
            data_primary="" if action.role == "primary" else None,
            disabled=not action.enabled,
            **self._pressable(action),
        )

    def _card(self, card: Card) -> Element:
        self._in_button = True
        children = self._all(card.children)
        self._in_button = False
        if not card.enabled:
            return element(".box.tile", *children)
        return element("button.control.tile", *children, type="button", **self._pressable(card))

    def _choice(self, choice: Choice) -> Element:
        options = (
            element(
                "button",
                label,
                type="button",
                value=index,
                aria_pressed=index == choice.index,
                **self._pressable(choice),
            )
            for index, label in enumerate(choice.options.values())
        )
        return element(".choice", *options, role="group", aria_label=choice.label)

    def _toggle(self, toggle: Toggle) -> Element:
        parts = element("span", toggle.label), element("small", toggle.note), element("i")
        state = {"role": "switch", "aria_checked": toggle.on, "aria_label": toggle.label, **self._pressable(toggle)}
        return element("button.control.toggle", *parts, type="button", **state)

    def _slider(self, slider: Slider) -> Element:
        span, label = slider.span, element("span", slider.label) if slider.marks is None else None
        state = {"min": span[0], "max": span[-1], "step": span.step, "value": slider.value, **self._pressable(slider)}
        track = element("input", type="range", aria_label=slider.label, aria_valuetext=slider.shown, **state)
        marks = (element("i", style={"left": f"{share:.1%}"}) for share in slider.marks or ())
        parts = label, element("span.track", track, *marks), element("span.tinted", slider.shown)
        return element(".box.slider" if label else ".slider", *parts)

    def _field(self, field: Field) -> Element:
        typed = element(
            "input",
            key=field.start,
            defaultValue=field.start,
            placeholder=field.hint,
            maxlength=field.longest,
            data_primary="" if field.role == "primary" else None,
            autocomplete="off",
            autocapitalize="characters" if field.capitals else "off",
            spellcheck=False,
            dir="auto",
        )
        submit = element(f"button.control.{field.role}", field.submit, type="submit", **self._pressable(field))
        return element("form.typed", element("label", field.label, typed), submit, key=field.key)

    def _filechooser(self, chooser: FileChooser) -> Element:
        return element("label.control", chooser.label, element("input.unseen", type="file", data_key=chooser.key))


def _accent(colour: Colour | None) -> dict[str, str] | None:
    """A `style` that gives an element, and what is inside it, a colour."""
    return colour and {"--accent": f"rgb{colour}"}


@lru_cache(maxsize=64)
def _polygons(icon: Icon) -> Sequence[Element]:
    return [element("polygon", points=" ".join(f"{x:.2f},{y:.2f}" for x, y in corners)) for corners in icon]

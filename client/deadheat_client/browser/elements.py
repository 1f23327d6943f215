"""HTML as a tree of values, which `page/tree.ts` turns into the page. Text is only ever text: nothing parses it."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from deadheat_client.presentation.geometry import Point
from deadheat_client.presentation.painter import Painter


class Event(NamedTuple):
    value: str
    """What the control holds, if it is a field."""
    at_ms: float
    content: bytes = b""
    """The start of the file that was chosen, if it is a file field."""


PointerKind = Literal["move", "click", "tap"]
"""A finger only taps: it is nowhere between its presses."""


class Pointing(NamedTuple):
    kind: PointerKind
    position: Point
    at_ms: float


class Picture(NamedTuple):
    draw: Callable[[Painter, float], object]
    """It is given the painter, and how many of its pixels there are to one of the style sheet's."""
    moving: bool = False
    """Whether it is drawn in every frame, and not only as often as the page is laid out."""
    on_pointer: Callable[[Pointing], object] | None = None


class Element(NamedTuple):
    tag: str
    attributes: dict[str, object]
    children: list["Element | str"]


Handler = Callable[[Event], object]
Child: TypeAlias = "Element | str | bool | Iterable[Child] | None"
"""Lists are flattened. None and False are left out, so `condition and child` works."""


def html(selector: str, *children: Child, **attributes: object) -> Element:
    """An element, such as `html("p.muted", "Hello", aria_live="polite")`. A selector with no tag is a div.

    `on_click` and the like take a `Handler`, `style` takes a dict, and `key` keeps an item of a list the same element.
    """
    tag, *classes = selector.split(".")
    named = {_attribute(name): value for name, value in attributes.items() if value is not None}
    if classes := [name for name in classes if name]:
        named["class"] = " ".join(classes)
    return Element(tag or "div", named, _flat(children))


class Tree:
    """An element as JSON, with its handlers and pictures replaced by their places in these lists."""

    def __init__(self, root: Element) -> None:
        self.handlers: list[Handler] = []
        self.pictures: list[Picture] = []
        self.json = msgspec.json.encode(self._plain(root)).decode()

    def _plain(self, node: Element | str) -> object:
        if isinstance(node, str):
            return node
        attributes = {name: self._value(value) for name, value in node.attributes.items()}
        return node.tag, attributes, [self._plain(child) for child in node.children]

    def _value(self, value: object) -> object:
        if isinstance(value, Picture):
            self.pictures.append(value)
            return len(self.pictures) - 1
        if callable(value):
            self.handlers.append(value)
            return len(self.handlers) - 1
        return value


def _attribute(name: str) -> str:
    return "on" + name[3:].capitalize() if name.startswith("on_") else name.rstrip("_").replace("_", "-")


def _flat(children: Iterable[Child]) -> list[Element | str]:
    flat: list[Element | str] = []
    for child in children:
        if isinstance(child, Element | str):
            flat.append(child)
        elif child is None or isinstance(child, bool):
            # It keeps its place, so that its neighbours stay the same elements when it comes and goes.
            flat.append("")
        else:
            flat += _flat(child)
    return flat

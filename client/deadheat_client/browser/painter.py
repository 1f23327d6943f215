"""The `Painter` of the browser. It records a list of operations, which `page/paint.ts` carries out in one call."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import ClassVar, NamedTuple

import msgspec

from deadheat_client.presentation import lines
from deadheat_client.presentation.geometry import Anchor, Box, Point, Polygon, Rect
from deadheat_client.presentation.painter import Blend, Painter
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.names import printable

Operation = tuple[object, ...]

# The measurements of JetBrains Mono, as shares of the text's size.
_ADVANCE = 0.6
_ASCENT = 1.02
_LINE = 1.32

_SMALLEST_TEXT_PX = 4
_MOST_LAYERS = 2000
_MOST_PARTS = 500
_JSON = msgspec.json.Encoder()


class _Layer(NamedTuple):
    draw: Callable[..., None]
    facts: tuple[Hashable, ...]
    width: int
    height: int
    blend: Blend
    markers: tuple[int, ...]


class Layers:
    """Numbers the layers. The page keeps their pixels, and asks by number for any that it does not have."""

    def __init__(self) -> None:
        self._numbers: dict[_Layer, int] = {}
        self._layers: dict[int, _Layer] = {}
        self._next = count()
        self.parts: dict[Hashable, list[msgspec.Raw]] = {}
        """The operations of each `Painter.part`, by its facts. They may name layers, so they go when those do."""

    def number(self, layer: _Layer) -> int:
        number = self._numbers.get(layer)
        if number is None:
            number = self._numbers[layer] = next(self._next)
            self._layers[number] = layer
        return number

    def record(self, number: int) -> str:
        layer = self._layers[number]
        painter = RecordingPainter(layer.width, layer.height, self, layer.markers)
        layer.draw(painter, *layer.facts)
        return painter.lines()

    def trim(self) -> None:
        """Forget old layers. Call this between frames, when the page has asked for every layer that it needs."""
        if len(self._layers) > _MOST_LAYERS:
            self._numbers.clear()
            self._layers.clear()
            self.parts.clear()
        if len(self.parts) > _MOST_PARTS:
            self.parts.clear()


class RecordingPainter(Painter):
    measure: ClassVar[lines.Measure]
    """The page's own measure, for the scripts that our font lacks."""

    def __init__(self, width: float, height: float, layers: Layers, markers: tuple[int, ...] = ()) -> None:
        self.area, self.markers = Rect(0, 0, width, height), markers
        self._layers = layers
        self._operations: list[Operation | msgspec.Raw] = []
        self._record = self._operations.append

    def lines(self) -> str:
        """Each operation as a line of JSON, so that the page can tell which have changed without reading them."""
        return _JSON.encode_lines(self._operations).decode()

    def part(self, facts: Hashable, draw: Callable[[], None]) -> None:
        parts, key = self._layers.parts, (facts, self.markers)
        if (operations := parts.get(key)) is not None:
            self._operations += operations
            return
        first = len(self._operations)
        draw()
        parts[key] = [msgspec.Raw(_JSON.encode(operation)) for operation in self._operations[first:]]

    def fill(self, box: Box, colour: Colour) -> None:
        self._record(("fill", _whole(box), colour))

    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None:
        self._record(("gradient", _whole(box), top, bottom))

    def wash(self, box: Box, colour: Colour, alpha: float) -> None:
        self._record(("fill", _whole(box), colour, alpha))

    def flash(self, box: Box, colour: Colour, strength: float) -> None:
        if strength > 0:
            self._record(("flash", _whole(box), colour, strength))

    def panel(self, box: Box, fill: Colour | None, edge: Colour | None, corner: float, width: float) -> None:
        if box[2] >= 2 and box[3] >= 2:
            self._record(("panel", _whole(box), fill, edge, corner, round(width) or 1))

    def halo(self, box: Box, colour: Colour, spread: float, corner: float, strength: float = 1.0) -> None:
        if strength > 0 and box[2] >= 0 and box[3] >= 0:
            self._record(("halo", _whole(box), colour, round(spread) or 1, round(corner), strength))

    def glow(self, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        if radius >= 1 and strength > 0:
            self._record(("glow", centre, round(radius), colour, strength))

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0, *, smooth: bool = True) -> None:
        if radius >= 1:
            self._record(("disc", centre, radius, colour, min(max(width, 1), radius) if width else 0))

    def stroke(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        self._record(("stroke", points, colour, max(width, 1)))

    def polygon(self, corners: Polygon, colour: Colour, alpha: float = 1.0) -> None:
        self._record(("shape", (corners,), (0, 0), 1, colour, alpha))

    def shape(
        self, polygons: tuple[Polygon, ...], centre: Point, radius: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        self._record(("shape", polygons, centre, radius, colour, alpha))

    def text(
        self,
        string: str,
        at: Point,
        size: float,
        colour: Colour,
        anchor: Anchor,
        *,
        bold: bool = False,
        glow: bool = False,
        alpha: float = 1.0,
        max_width: float | None = None,
    ) -> Rect:
        size = max(round(size), _SMALLEST_TEXT_PX)
        if not string.isprintable():
            string = printable(string)
        if max_width is not None:
            string = lines.fit(self.text_width, string, size, int(max_width))
        place = Rect.at(at, self.text_width(string, size), _LINE * size, anchor)
        if string and alpha > 0:
            baseline = round(place.x), round(place.y + _ASCENT * size)
            self._record(("text", string, baseline, size, colour, bold, glow, min(alpha, 1)))
        return place

    @staticmethod
    def text_width(string: str, size: float) -> float:
        size = max(round(size), _SMALLEST_TEXT_PX)
        return _ADVANCE * size * len(string) if string.isascii() else RecordingPainter.measure(string, size)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        self._record(("clip", _whole(box)))
        try:
            yield
        finally:
            self._record(("unclip",))

    def layer(self, box: Box, draw: Callable[..., None], *facts: Hashable, blend: Blend = "opaque") -> None:
        place = _, _, width, height = _whole(box)
        number = self._layers.number(_Layer(draw, facts, width, height, blend, self.markers))
        self._record(("layer", place, number, blend))

    def scaled(
        self, box: Box, width: float, height: float, draw: Callable[[Painter], None], *, circle: bool = False
    ) -> None:
        inner = RecordingPainter(width, height, self._layers, self.markers)
        draw(inner)
        self._record(("scaled", box, width, height, circle, inner._operations))


def _whole(box: Box) -> tuple[int, int, int, int]:
    """A box in whole pixels, as in the window. Edges between pixels would be blurred, and slower to paint."""
    x, y, width, height = box
    return int(x), int(y), int(width), int(height)

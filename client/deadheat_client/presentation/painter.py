"""The one way to draw. The window paints with pygame, and the browser on a canvas."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Anchor, Box, Point, Polygon, Rect
from deadheat_client.presentation.theme import Colour
from deadheat_protocol.palette import SEAT_SHAPES

Blend = Literal["opaque", "cutout", "over", "add"]
"""How a layer lies on what is under it.

An `opaque` one starts black and covers it, and an `add` one starts black and lights it. The other two start clear.
A `cutout` is the quicker of those, but its smooth edges assume that it lies on `theme.CANVAS`.
"""


class Painter(ABC):
    """Shapes, light and text, in pixels. Alphas and strengths run from 0 to 1."""

    area: Rect
    """All that it can paint, from (0, 0)."""
    markers: tuple[int, ...] = ()
    """Each seat's colour and shape, where they are not the seat's own. A layer is drawn and kept with its painter's
    markers.
    """

    @abstractmethod
    def fill(self, box: Box, colour: Colour) -> None: ...

    @abstractmethod
    def gradient(self, box: Box, top: Colour, bottom: Colour) -> None: ...

    @abstractmethod
    def wash(self, box: Box, colour: Colour, alpha: float) -> None:
        """Tint an area."""

    @abstractmethod
    def flash(self, box: Box, colour: Colour, strength: float) -> None:
        """Add light to a whole area."""

    @abstractmethod
    def panel(self, box: Box, fill: Colour | None, edge: Colour | None, corner: float, width: float) -> None:
        """A rounded rectangle, with its edge inside the box. Either the fill or the edge may be left out."""

    @abstractmethod
    def halo(self, box: Box, colour: Colour, spread: float, corner: float, strength: float = 1.0) -> None:
        """Add light along a rounded rectangle's edge: 0.55 of the strength there, and none `spread` to either side."""

    @abstractmethod
    def glow(self, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        """Add a round light, which fades as the square of the way to `radius`. Use few radii and colours."""

    @abstractmethod
    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0, *, smooth: bool = True) -> None:
        """A circle: filled, or a ring of this width inside the radius. A very large one is cheaper if not `smooth`."""

    @abstractmethod
    def stroke(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None: ...

    @abstractmethod
    def polygon(self, corners: Polygon, colour: Colour, alpha: float = 1.0) -> None:
        """A filled polygon. One that does not move from frame to frame is cheap."""

    @abstractmethod
    def shape(
        self, polygons: tuple[Polygon, ...], centre: Point, radius: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        """Filled polygons whose corners run from -1 to 1, such as one of `icons`."""

    @abstractmethod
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
        """Draw one line, and return where it went. Past `max_width` it ends in an ellipsis, as by `lines.fit`."""

    @staticmethod
    @abstractmethod
    def text_width(string: str, size: float) -> float:
        """Bold text is as wide as regular."""

    @abstractmethod
    def clipped(self, box: Box) -> AbstractContextManager[None]:
        """Paint only inside this box, and inside any clip that is already set."""

    @abstractmethod
    def layer(self, box: Box, draw: Callable[..., None], *facts: Hashable, blend: Blend = "opaque") -> None:
        """A picture that is kept: `draw(painter, *facts)` runs on a painter of the box's size, and seldom again.

        `draw` is a module's function, and depends on nothing but its arguments.
        """

    @abstractmethod
    def scaled(
        self, box: Box, width: float, height: float, draw: Callable[["Painter"], None], *, circle: bool = False
    ) -> None:
        """Draw on a painter of this size, and fit the picture into the box, or into the circle inside it."""

    def part(self, facts: Hashable, draw: Callable[[], None]) -> None:
        """What `draw` paints is the same whenever the facts are, so a painter that still has it need not call it."""
        draw()

    def seat(self, seat: int, centre: Point, radius: float, colour: Colour | None = None, alpha: float = 1.0) -> None:
        """A seat's mark, in the seat's colour unless another is given."""
        self.shape((SEAT_SHAPES[self._marker(seat)],), centre, radius, colour or self.seat_colour(seat), alpha)

    def seat_colour(self, seat: int) -> Colour:
        return theme.SEAT_COLOURS[self._marker(seat)]

    def neon_frame(
        self, box: Box, colour: Colour, width: float, corner: float, spread: float, strength: float = 1.0
    ) -> None:
        """A glowing tube around a rectangle."""
        self.halo(box, colour, spread, corner, strength)
        self.panel(box, None, colour, corner, width)

    def _marker(self, seat: int) -> int:
        return self.markers[seat] if seat < len(self.markers) else seat

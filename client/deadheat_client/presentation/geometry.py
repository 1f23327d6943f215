"""Points and rectangles, with y downwards."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, width and height. A `Rect` is one."""

Polygon = tuple[Point, ...]
Anchor = Literal[
    "topleft", "midtop", "topright", "midleft", "center", "midright", "bottomleft", "midbottom", "bottomright"
]

_SHARES: dict[Anchor, Point] = {
    "topleft": (0, 0),
    "midtop": (0.5, 0),
    "topright": (1, 0),
    "midleft": (0, 0.5),
    "center": (0.5, 0.5),
    "midright": (1, 0.5),
    "bottomleft": (0, 1),
    "midbottom": (0.5, 1),
    "bottomright": (1, 1),
}


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def at(cls, point: Sequence[float], width: float, height: float, anchor: Anchor = "center") -> "Rect":
        """The rectangle of this size whose anchor is at the point."""
        across, down = _SHARES[anchor]
        return cls(point[0] - across * width, point[1] - down * height, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centerx(self) -> float:
        return self.x + self.width / 2

    @property
    def centery(self) -> float:
        return self.y + self.height / 2

    @property
    def center(self) -> Point:
        return self.centerx, self.centery

    @property
    def midleft(self) -> Point:
        return self.x, self.centery

    @property
    def midright(self) -> Point:
        return self.right, self.centery

    @property
    def upright(self) -> bool:
        return self.height > self.width

    def move(self, across: float, down: float) -> "Rect":
        return Rect(self.x + across, self.y + down, self.width, self.height)

    def move_to(
        self,
        *,
        x: float | None = None,
        y: float | None = None,
        width: float | None = None,
        height: float | None = None,
        right: float | None = None,
        bottom: float | None = None,
    ) -> "Rect":
        """The same rectangle, apart from what is given."""
        width, height = self.width if width is None else width, self.height if height is None else height
        x, y = x if right is None else right - width, y if bottom is None else bottom - height
        return Rect(self.x if x is None else x, self.y if y is None else y, width, height)

    def through(self, last: "Rect") -> "Rect":
        """The rectangle from this one's top left to the other's bottom right."""
        return Rect(self.x, self.y, last.right - self.x, last.bottom - self.y)

    def inflate(self, across: float, down: float) -> "Rect":
        """Larger by this much in all, around the same centre."""
        return Rect(self.x - across / 2, self.y - down / 2, self.width + across, self.height + down)

    def contains(self, point: Sequence[float]) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom


def columns(box: Box, count: int, gap: float = 16) -> list[Rect]:
    """A box cut into equal columns."""
    x, y, whole, height = box
    width = (whole - gap * (count - 1)) / count
    return [Rect(x + index * (width + gap), y, width, height) for index in range(count)]


def rows(box: Box, count: int, gap: float = 16) -> list[Rect]:
    """A box cut into equal rows."""
    x, y, width, whole = box
    height = (whole - gap * (count - 1)) / count
    return [Rect(x, y + index * (height + gap), width, height) for index in range(count)]

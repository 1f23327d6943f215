"""What the views draw with: their own units on a rectangle of any size, and effects as functions of age."""

from collections.abc import Callable, Hashable
from typing import Any

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Anchor, Box, Point, Rect
from deadheat_client.presentation.lines import shrunk
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views.view import Scene, Share
from deadheat_protocol.language import tr

WIDTH, HEIGHT = 1040, 640
MIDDLE = WIDTH / 2

SMALLEST_TEXT_PX = 7


class Layout:
    """`WIDTH` × `HEIGHT` units, as large as they fit in the middle of a rectangle."""

    def __init__(self, rect: Rect, upright_size: Point | None = None) -> None:
        """In an upright rectangle there are `upright_size` units instead, if that is given."""
        self.rect = rect
        self.upright = upright_size is not None and rect.upright
        size: Point = upright_size if upright_size and self.upright else (WIDTH, HEIGHT)
        self.width, self.height = size
        self.middle = self.width / 2
        self.scale = max(min(rect.width / self.width, rect.height / self.height), 0.01)
        self._left = rect.x + round((rect.width - self.width * self.scale) / 2)
        self._top = rect.y + round((rect.height - self.height * self.scale) / 2)

    def point(self, at: Point) -> Point:
        return self._left + at[0] * self.scale, self._top + at[1] * self.scale

    def box(self, box: Box) -> Rect:
        (x, y, width, height), scale = box, self.scale
        size = round(width * scale) or 1, round(height * scale) or 1
        return Rect(self._left + round(x * scale), self._top + round(y * scale), *size)


class Sketch(Layout):
    """A layout on a painter."""

    def __init__(self, painter: Painter, rect: Rect, upright_size: Point | None = None) -> None:
        super().__init__(rect, upright_size)
        self.painter = painter

    def part(self, draw: Callable[..., None], *facts: Hashable) -> None:
        """`draw(sketch, *facts)`, which only paints and depends on nothing else. It is cheap while the facts stay."""
        self.painter.part((draw, self.rect, self.upright, facts), lambda: draw(self, *facts))

    def text(
        self,
        string: str,
        at: Point,
        size: float,
        colour: Colour = theme.TEXT,
        anchor: Anchor = "center",
        *,
        glow: bool = False,
        alpha: float = 1.0,
        width: float | None = None,
    ) -> None:
        """One line, left out where it would be too small to read."""
        size_px, most_px = size * self.scale, width and width * self.scale
        if size_px >= SMALLEST_TEXT_PX and alpha > 0:
            at, bold = self.point(at), size >= 18
            size_px = shrunk(self.painter.text_width, string, size_px, most_px) if most_px else size_px
            self.painter.text(string, at, size_px, colour, anchor, bold=bold, glow=glow, alpha=alpha, max_width=most_px)

    def disc(self, at: Point, radius: float, colour: Colour, width: float = 0) -> None:
        self.painter.disc(self.point(at), radius * self.scale, colour, width * self.scale)

    def glow(self, at: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        self.painter.glow(self.point(at), radius * self.scale, colour, strength)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        self.painter.stroke((self.point(start), self.point(end)), colour, width * self.scale)

    def panel(self, box: Box, fill: Colour | None = theme.PANEL, edge: Colour | None = theme.LINE) -> None:
        self.painter.panel(self.box(box), fill, edge, min(8, box[3] / 2) * self.scale, self.scale)

    def bar(self, box: Box, colour: Colour) -> None:
        self.painter.fill(self.box(box), colour)

    def seat(self, seat: int, at: Point, radius: float, alpha: float = 1.0) -> None:
        self.painter.seat(seat, self.point(at), radius * self.scale, alpha=alpha)

    def orb(self, at: Point, radius: float, colour: Colour) -> None:
        """A glowing ball, bright at its heart and rimmed in white."""
        self.glow(at, radius * 5.5, colour, 0.55)
        self.glow(at, radius * 2.8, colour)
        self.disc(at, radius, theme.WHITE)
        self.disc(at, radius * 0.86, theme.dim(colour, 0.8))
        self.glow(at, radius * 1.1, theme.WHITE)

    def pointer(self, seat: int, area: Box, share: Share) -> None:
        """Another player's pointer: a crosshair with their shape beside it."""
        x, y = area[0] + share[0] * area[2], area[1] + share[1] * area[3]
        self.line((x - 9, y), (x + 9, y), self.painter.seat_colour(seat), 1.5)
        self.line((x, y - 9), (x, y + 9), self.painter.seat_colour(seat), 1.5)
        self.seat(seat, (x + 13, y + 13), 6)


def fade(age_ms: float, life_ms: float, fading_ms: float | None = None) -> float:
    """1 at first, falling to 0 over the last `fading_ms` of a life, or over all of it."""
    left = (life_ms - age_ms) / (fading_ms or life_ms)
    return 1.0 if left > 1 else left if left > 0 else 0.0


def ease_out(share: float) -> float:
    return 1 - (1 - share) ** 3


def name_of(scene: Scene[Any], seat: int) -> str:
    return scene.names[seat] if seat < len(scene.names) else tr("Seat {number}", number=seat + 1)


def watching_several(scene: Scene[Any], seats: int) -> bool:
    """Whether no one seat is the subject. A solo game looks the same to a spectator as to its player."""
    return scene.seat is None and seats > 1

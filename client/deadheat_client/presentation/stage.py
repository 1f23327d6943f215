"""Drawing in the units of `theme.STAGE`, at any real size."""

from collections.abc import Callable, Hashable

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Anchor, Box, Point, Rect
from deadheat_client.presentation.icons import Icon
from deadheat_client.presentation.lines import LINE_HEIGHT, SMALLEST_SHARE, shrunk, wrap
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.theme import Colour


class Stage:
    """The largest area of the stage's shape that fits a painter, in its middle."""

    def __init__(self, painter: Painter, scale: float | None = None, corner: Point = (0, 0)) -> None:
        """With a scale, a unit is that many pixels, and the stage begins at the pixel `corner`."""
        self.painter = painter
        _, _, width, height = painter.area
        self.scale = scale or min(width / theme.STAGE[0], height / theme.STAGE[1])
        self._left = corner[0] if scale else (width - theme.STAGE[0] * self.scale) / 2
        self._top = corner[1] if scale else (height - theme.STAGE[1] * self.scale) / 2

    def moved(self, origin: Point, zoom: float) -> "Stage":
        """A stage on the same painter that begins at a point of this one, with units `zoom` times as large."""
        return Stage(self.painter, self.scale * zoom, self.point(origin))

    def fitted(self, box: Rect) -> "Stage":
        """The largest whole stage that fits in the middle of a box of this one."""
        zoom = min(box.width / theme.STAGE[0], box.height / theme.STAGE[1])
        place = Rect.at(box.center, theme.STAGE[0] * zoom, theme.STAGE[1] * zoom)
        return self.moved((place.x, place.y), zoom)

    @property
    def window(self) -> Rect:
        """The whole painter, which reaches past the stage unless it has the same shape."""
        _, _, width, height = self.painter.area
        return Rect(-self._left / self.scale, -self._top / self.scale, width / self.scale, height / self.scale)

    def part(self, draw: Callable[..., None], *facts: Hashable) -> None:
        """`draw(stage, *facts)`, which only paints and depends on nothing else. It is cheap while the facts stay."""
        self.painter.part((draw, self.scale, self._left, self._top, facts), lambda: draw(self, *facts))

    def point(self, at: Point) -> tuple[int, int]:
        """A point of the stage in pixels."""
        return round(self._left + at[0] * self.scale), round(self._top + at[1] * self.scale)

    def unpoint(self, pixel: Point) -> Point:
        """A pixel as a point of the stage."""
        return (pixel[0] - self._left) / self.scale, (pixel[1] - self._top) / self.scale

    def rect(self, box: Box) -> Rect:
        """A box of the stage in pixels."""
        x, y, width, height = box
        (left, top), (right, bottom) = self.point((x, y)), self.point((x + width, y + height))
        return Rect(left, top, right - left, bottom - top)

    def text(
        self,
        string: str,
        at: Point,
        size: float = theme.BODY,
        colour: Colour = theme.TEXT,
        anchor: Anchor = "midleft",
        *,
        bold: bool = False,
        glow: bool = False,
        alpha: float = 1.0,
        max_width: float | None = None,
    ) -> Rect:
        """Draw one line, and return the box that it took. To fit `max_width` it shrinks, and is then cut short."""
        limit = None if max_width is None else max_width * self.scale
        size_px = (
            size * self.scale if limit is None else shrunk(self.painter.text_width, string, size * self.scale, limit)
        )
        style = self.point(at), size_px, colour, anchor
        drawn = self.painter.text(string, *style, bold=bold, glow=glow, alpha=alpha, max_width=limit)
        return Rect.at(at, drawn.width / self.scale, drawn.height / self.scale, anchor)

    def width(self, string: str, size: float = theme.BODY) -> float:
        return self.painter.text_width(string, size * self.scale) / self.scale

    def lines(self, string: str, width: float, size: float = theme.BODY) -> tuple[str, ...]:
        return wrap(self.painter.text_width, string, size * self.scale, width * self.scale)

    def paragraph(
        self,
        string: str,
        box: Box,
        size: float = theme.BODY,
        colour: Colour = theme.MUTED,
        *,
        centred: bool = False,
    ) -> float:
        """Wrap text into a box, from its top or around its centre, and return where it ends. It shrinks to fit."""
        area, least = Rect(*box), size * SMALLEST_SHARE
        while size > least and len(self.lines(string, area.width, size)) * size * LINE_HEIGHT > area.height:
            size -= 1
        step = size * LINE_HEIGHT
        lines, room = list(self.lines(string, area.width, size)), max(int(area.height / step), 1)
        if len(lines) > room:
            lines[room - 1 :] = [" ".join(lines[room - 1 :])]
        top = area.centery - len(lines) * step / 2 if centred else area.y
        for index, line in enumerate(lines):
            at = area.centerx if centred else area.x, top + (index + 0.5) * step
            self.text(line, at, size, colour, "center" if centred else "midleft", max_width=area.width)
        return top + len(lines) * step

    def caption(
        self,
        string: str,
        at: Point,
        colour: Colour = theme.MUTED,
        anchor: Anchor = "midleft",
        max_width: float | None = None,
    ) -> None:
        """The small heading of a group."""
        self.text(string.upper(), at, theme.SMALL, colour, anchor, bold=True, max_width=max_width)

    def backdrop(self) -> None:
        """The background of every screen: black to navy, under a faint grid of dots."""
        self.painter.layer(self.painter.area, _backdrop)

    def fill(self, box: Box, colour: Colour) -> None:
        self.painter.fill(self.rect(box), colour)

    def panel(self, box: Box, fill: Colour | None = theme.PANEL, edge: Colour | None = theme.LINE) -> None:
        self.painter.panel(self.rect(box), fill, edge, theme.CORNER * self.scale, 1.4 * self.scale)

    def frame(self, box: Box, colour: Colour, strength: float = 1.0) -> None:
        sizes = 2.4 * self.scale, theme.CORNER * self.scale, 16 * self.scale
        self.painter.neon_frame(self.rect(box), colour, *sizes, strength)

    def bar(self, box: Box, share: float, colour: Colour) -> None:
        """A track, filled from the left."""
        area = Rect(*box)
        self.panel(area, theme.LINE, None)
        self.panel(area.move_to(width=area.width * min(max(share, 0.0), 1.0)), colour, None)

    def icon(self, icon: Icon, centre: Point, radius: float, colour: Colour) -> None:
        self.painter.shape(icon, self.point(centre), radius * self.scale, colour)

    def seat(self, seat: int, centre: Point, radius: float, colour: Colour | None = None) -> None:
        self.painter.seat(seat, self.point(centre), radius * self.scale, colour)

    def glow(self, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        self.painter.glow(self.point(centre), radius * self.scale, colour, strength)

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        self.painter.disc(self.point(centre), radius * self.scale, colour, width * self.scale)

    def stroke(self, points: list[tuple[float, float]], colour: Colour, width: float = 2) -> None:
        self.painter.stroke([self.point(point) for point in points], colour, width * self.scale)

    def spinner(self, centre: Point, now_ms: float, colour: Colour = theme.CYAN) -> None:
        """Three dots that light in turn. The screen should refresh every `theme.SPINNER_MS`."""
        for dot in range(3):
            lit = int(now_ms / theme.SPINNER_MS) % 3 == dot
            self.disc((centre[0] + 22 * (dot - 1), centre[1]), 6, colour if lit else theme.LINE)


def _backdrop(painter: Painter) -> None:
    width, height = int(painter.area.width), int(painter.area.height)
    painter.gradient(painter.area, theme.BLACK, theme.NAVY)
    step = max(height // 18, 8)
    side = max(step // 20, 1)
    for y in range(step // 2, height, step):
        colour = theme.mix(theme.mix(theme.BLACK, theme.NAVY, y / height), theme.LINE, 0.45)
        for x in range(width // 2 % step, width, step):
            painter.fill((x, y, side, side), colour)

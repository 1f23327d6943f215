"""Drawing in the units of `theme.STAGE`, at the real size of the window."""

import pygame
from pygame import FRect
from pygame.typing import Point, RectLike

from deadheat_client.window import paint, text, theme
from deadheat_client.window.icons import Icon
from deadheat_client.window.text import Anchor
from deadheat_client.window.theme import Colour


class Stage:
    """The largest area of the stage's shape that fits a surface, in its middle."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        width, height = surface.get_size()
        self.scale = min(width / theme.STAGE[0], height / theme.STAGE[1])
        self._left = (width - theme.STAGE[0] * self.scale) / 2
        self._top = (height - theme.STAGE[1] * self.scale) / 2

    @property
    def window(self) -> FRect:
        """The whole surface, which reaches past the stage unless it has the same shape."""
        width, height = self.surface.get_size()
        return FRect(-self._left / self.scale, -self._top / self.scale, width / self.scale, height / self.scale)

    def point(self, at: Point) -> tuple[int, int]:
        """A point of the stage in pixels."""
        return round(self._left + at[0] * self.scale), round(self._top + at[1] * self.scale)

    def rect(self, box: RectLike) -> pygame.Rect:
        """A box of the stage in pixels."""
        area = FRect(box)
        (left, top), (right, bottom) = self.point(area.topleft), self.point(area.bottomright)
        return pygame.Rect(left, top, right - left, bottom - top)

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
    ) -> FRect:
        """Draw one line, and return the box that it took."""
        limit = None if max_width is None else max_width * self.scale
        style = self.point(at), size * self.scale, colour, anchor
        drawn = text.draw(self.surface, string, *style, bold=bold, glow=glow, alpha=alpha, max_width=limit)
        box = FRect(0, 0, drawn.width / self.scale, drawn.height / self.scale)
        return box.move_to(**{anchor: (at[0], at[1])})

    def width(self, string: str, size: float = theme.BODY) -> float:
        return text.width(string, size * self.scale) / self.scale

    def lines(self, string: str, width: float, size: float = theme.BODY) -> tuple[str, ...]:
        return text.wrap(string, size * self.scale, width * self.scale)

    def paragraph(
        self,
        string: str,
        box: RectLike,
        size: float = theme.BODY,
        colour: Colour = theme.MUTED,
        *,
        centred: bool = False,
    ) -> float:
        """Wrap text into a box, from its top or around its centre, and return where the text ends."""
        area, step = FRect(box), size * text.LINE_HEIGHT
        lines, room = list(self.lines(string, area.width, size)), max(int(area.height / step), 1)
        if len(lines) > room:
            lines[room - 1 :] = [" ".join(lines[room - 1 :])]
        top = area.centery - len(lines) * step / 2 if centred else area.top
        for index, line in enumerate(lines):
            at = area.centerx if centred else area.left, top + (index + 0.5) * step
            self.text(line, at, size, colour, "center" if centred else "midleft", max_width=area.width)
        return top + len(lines) * step

    def caption(self, string: str, at: Point, colour: Colour = theme.MUTED, anchor: Anchor = "midleft") -> None:
        """The small heading of a group."""
        self.text(string.upper(), at, theme.SMALL, colour, anchor, bold=True)

    def panel(self, box: RectLike, fill: Colour | None = theme.PANEL, edge: Colour | None = theme.LINE) -> None:
        paint.panel(self.surface, self.rect(box), fill, edge, theme.CORNER * self.scale, 1.4 * self.scale)

    def frame(self, box: RectLike, colour: Colour, strength: float = 1.0) -> None:
        sizes = 2.4 * self.scale, theme.CORNER * self.scale, 16 * self.scale
        paint.neon_frame(self.surface, self.rect(box), colour, *sizes, strength)

    def bar(self, box: RectLike, share: float, colour: Colour) -> None:
        """A track, filled from the left."""
        area = FRect(box)
        self.panel(area, theme.LINE, None)
        self.panel(area.move_to(width=area.width * min(max(share, 0.0), 1.0)), colour, None)

    def icon(self, icon: Icon, centre: Point, radius: float, colour: Colour) -> None:
        paint.shape(self.surface, icon, self.point(centre), radius * self.scale, colour)

    def seat(self, seat: int, centre: Point, radius: float) -> None:
        paint.seat_shape(self.surface, seat, self.point(centre), radius * self.scale)

    def glow(self, centre: Point, radius: float, colour: Colour, strength: float = 1.0) -> None:
        paint.glow(self.surface, self.point(centre), radius * self.scale, colour, strength)

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        paint.disc(self.surface, self.point(centre), radius * self.scale, colour, width * self.scale)

    def stroke(self, points: list[tuple[float, float]], colour: Colour, width: float = 2) -> None:
        paint.stroke(self.surface, [self.point(point) for point in points], colour, width * self.scale)

    def spinner(self, centre: Point, now_ms: float, colour: Colour = theme.CYAN) -> None:
        """Three dots that light in turn. The screen should refresh every `theme.SPINNER_MS`."""
        for dot in range(3):
            lit = int(now_ms / theme.SPINNER_MS) % 3 == dot
            self.disc((centre[0] + 22 * (dot - 1), centre[1]), 6, colour if lit else theme.LINE)


def columns(box: RectLike, count: int, gap: float = theme.GAP) -> list[FRect]:
    """A box cut into equal columns."""
    area = FRect(box)
    width = (area.width - gap * (count - 1)) / count
    return [FRect(area.x + index * (width + gap), area.y, width, area.height) for index in range(count)]


def rows(box: RectLike, count: int, gap: float = theme.GAP) -> list[FRect]:
    """A box cut into equal rows."""
    area = FRect(box)
    height = (area.height - gap * (count - 1)) / count
    return [FRect(area.x, area.y + index * (height + gap), area.width, height) for index in range(count)]

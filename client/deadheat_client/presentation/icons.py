"""Icons as polygons for `Painter.shape`, because no font can be counted on to have them."""

from math import cos, sin, tau

from deadheat_client.presentation.geometry import Polygon

Icon = tuple[Polygon, ...]


def _box(left: float, top: float, right: float, bottom: float) -> Polygon:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _arc(x: float, y: float, radius: float, start: float = 0, end: float = 1) -> Polygon:
    """Points on a circle, clockwise from its right. `start` and `end` are in turns."""
    angles = (tau * (start + (end - start) * step / 24) for step in range(25))
    return tuple((x + radius * cos(angle), y + radius * sin(angle)) for angle in angles)


def _band(x: float, y: float, inner: float, outer: float, start: float = 0, end: float = 1) -> Polygon:
    return _arc(x, y, outer, start, end) + _arc(x, y, inner, end, start)


def _mirrored(icon: Icon) -> Icon:
    return tuple(tuple((-x, y) for x, y in polygon) for polygon in icon)


PLAY: Icon = (((-0.65, -0.9), (0.9, 0), (-0.65, 0.9)),)
PAUSE: Icon = (_box(-0.7, -0.85, -0.2, 0.85), _box(0.2, -0.85, 0.7, 0.85))
RIGHT: Icon = (((-0.25, -0.9), (0.65, 0), (-0.25, 0.9), (-0.55, 0.6), (0.05, 0), (-0.55, -0.6)),)
LEFT: Icon = _mirrored(RIGHT)
_SLASH: Icon = (((-0.85, -0.6), (-0.6, -0.85), (0.85, 0.6), (0.6, 0.85)),)
CROSS: Icon = _SLASH + _mirrored(_SLASH)
HEART: Icon = ((*_arc(-0.48, -0.35, 0.52, 0.375, 0.94), *_arc(0.48, -0.35, 0.52, 0.56, 1.125), (0, 0.92)),)
CROWN: Icon = (((-1, -0.6), (-0.45, 0), (0, -0.85), (0.45, 0), (1, -0.6), (0.8, 0.7), (-0.8, 0.7)),)
EYE: Icon = (_band(0, 0.55, 1, 1.2, 0.59, 0.91), _band(0, -0.55, 1, 1.2, 0.09, 0.41), _arc(0, 0, 0.3))
PERSON: Icon = (_arc(0, -0.48, 0.45), _arc(0, 0.95, 0.85, 0.5, 1))
BOT: Icon = (
    *(_box(-0.9, -0.5, 0.9, -0.15), _box(-0.9, 0.25, 0.9, 0.85), _box(-0.1, -1, 0.1, -0.5)),
    *(_box(-0.9, -0.5, -0.6, 0.5), _box(-0.2, -0.5, 0.2, 0.5), _box(0.6, -0.5, 0.9, 0.5)),
)
TARGET: Icon = (_band(0, 0, 0.72, 0.98), _arc(0, 0, 0.36))
SIGNAL: Icon = (_band(0, 0.7, 1.15, 1.45, 0.63, 0.87), _band(0, 0.7, 0.58, 0.88, 0.63, 0.87), _arc(0, 0.6, 0.22))
BARS: Icon = (_box(-0.95, 0, -0.45, 0.85), _box(-0.25, -0.85, 0.25, 0.85), _box(0.45, -0.35, 0.95, 0.85))
SPEAKER: Icon = (
    ((-1, -0.35), (-0.55, -0.35), (0.1, -0.9), (0.1, 0.9), (-0.55, 0.35), (-1, 0.35)),
    _band(0, 0, 0.62, 0.85, -0.13, 0.13),
)

"""The colours and shapes of Dead Heat, shared by the window and the web page."""

Colour = tuple[int, int, int]

BLACK: Colour = (0x05, 0x05, 0x0A)
NAVY: Colour = (0x0B, 0x12, 0x33)
CANVAS: Colour = (0x0A, 0x0A, 0x0F)
PANEL: Colour = (0x10, 0x17, 0x30)
LINE: Colour = (0x28, 0x35, 0x5C)
MUTED: Colour = (0x8E, 0x9C, 0xC0)
TEXT: Colour = (0xE8, 0xF0, 0xFF)
WHITE: Colour = (0xFF, 0xFF, 0xFF)

GREEN: Colour = (0x00, 0xFF, 0x88)
CYAN: Colour = (0x00, 0xCC, 0xFF)
GOLD: Colour = (0xFF, 0xDF, 0x00)
RED: Colour = (0xFF, 0x44, 0x44)
MAGENTA: Colour = (0xFF, 0x3D, 0xD8)
CHARTREUSE: Colour = (0xA8, 0xFF, 0x1A)
ORANGE: Colour = (0xFF, 0x8C, 0x1A)
VIOLET: Colour = (0xA0, 0x6B, 0xFF)

SEAT_COLOURS: tuple[Colour, ...] = (CYAN, MAGENTA, GOLD, GREEN, ORANGE, VIOLET, TEXT, RED)

# Each seat also has a shape, so that colour alone never carries meaning: polygons from -1 to 1, y downwards.
# fmt: off
SEAT_SHAPES: tuple[tuple[tuple[float, float], ...], ...] = (
    ((0, -1), (1, 0), (0, 1), (-1, 0)),
    ((0, -0.95), (1, 0.8), (-1, 0.8)),
    ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    ((-0.5, -0.87), (0.5, -0.87), (1, 0), (0.5, 0.87), (-0.5, 0.87), (-1, 0)),
    ((0, -1), (0.26, -0.32), (1, -0.28), (0.42, 0.18), (0.62, 0.9),
     (0, 0.5), (-0.62, 0.9), (-0.42, 0.18), (-1, -0.28), (-0.26, -0.32)),
    ((-1, -0.8), (1, -0.8), (0, 0.95)),
    ((-0.33, -1), (0.33, -1), (0.33, -0.33), (1, -0.33), (1, 0.33), (0.33, 0.33),
     (0.33, 1), (-0.33, 1), (-0.33, 0.33), (-1, 0.33), (-1, -0.33), (-0.33, -0.33)),
    ((-0.9, -0.9), (0.9, -0.9), (0.2, 0), (0.9, 0.9), (-0.9, 0.9), (-0.2, 0)),
)
# fmt: on

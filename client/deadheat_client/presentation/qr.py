"""A link as a QR code, for a phone's camera."""

from functools import lru_cache
from itertools import groupby

import segno

from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Box, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.stage import Stage

_BORDER = 4
"""Light modules around the code, by which a camera finds its edge."""
_MASK = 3
"""Which of the eight QR masks to use. Seeking the best is three quarters of the work, and scans no better."""


def draw_qr(stage: Stage, box: Box, link: str) -> None:
    """Draw a QR code as large as fits in the middle of the box, with every module a whole number of pixels."""
    area, count = stage.rect(box), len(_modules(link))
    side = count * max(1, int(min(area.width, area.height) // count))
    corner = round(area.centerx - side / 2), round(area.centery - side / 2)
    stage.painter.layer(Rect(*corner, side, side), _paint, link)


def _paint(painter: Painter, link: str) -> None:
    modules = _modules(link)
    size = painter.area.width // len(modules)
    painter.fill(painter.area, theme.WHITE)
    for y, row in enumerate(modules):
        x = 0
        for dark, run in groupby(row):
            length = len(list(run))
            if dark:
                painter.fill((x * size, y * size, length * size, size), theme.BLACK)
            x += length


@lru_cache(maxsize=4)
def _modules(link: str) -> list[tuple[int, ...]]:
    return [tuple(row) for row in segno.make_qr(link, error="l", mask=_MASK).matrix_iter(border=_BORDER)]

"""Draws the pictures of links' previews. They hold no names: a preview's title has those, in any script."""

from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from deadheat_protocol import palette

SIZE = 1200, 630

_MARGIN = 80
_ROWS_TOP, _ROWS_HEIGHT = 190, 390


@lru_cache(maxsize=1)
def logo() -> bytes:
    image, draw = _blank()
    x, y, font = SIZE[0] / 2, SIZE[1] / 2, ImageFont.load_default(150)
    draw.text((x - 50, y), "DEAD", palette.CYAN, font, "rm", stroke_width=3)
    draw.text((x + 50, y), "HEAT", palette.MAGENTA, font, "lm", stroke_width=3)
    for square in range(0, 3 * 15, 2):
        left, top = x - 24 + 16 * (square % 3), y - 120 + 16 * (square // 3)
        draw.rectangle((left, top, left + 15, top + 15), palette.TEXT)
    _draw_mark(draw, 0, x - 510, y, 34)
    _draw_mark(draw, 1, x + 510, y, 34)
    return _png(image)


@lru_cache(maxsize=64)
def scores(game: str, lines: tuple[tuple[int, int], ...]) -> bytes:
    """A bar for each of `lines`, which is a seat's marker and its score."""
    image, draw = _blank()
    draw.text((_MARGIN, 110), game.upper(), palette.TEXT, ImageFont.load_default(64), "lm", stroke_width=1)
    draw.text((SIZE[0] - _MARGIN, 110), "DEAD HEAT", palette.GREEN, ImageFont.load_default(40), "rm")
    pitch, best = min(150, _ROWS_HEIGHT / len(lines)), max(1, *(score for _, score in lines))
    font, top = ImageFont.load_default(pitch * 0.55), _ROWS_TOP + (_ROWS_HEIGHT - pitch * len(lines)) / 2
    for index, (marker, score) in enumerate(lines):
        y, colour, left = top + pitch * (index + 0.5), palette.SEAT_COLOURS[marker], _MARGIN + 110
        _draw_mark(draw, marker, _MARGIN + 40, y, pitch * 0.27)
        right = left + 8 + 600 * max(0, score) / best
        draw.rounded_rectangle((left, y - pitch * 0.22, right, y + pitch * 0.22), 4, colour)
        draw.text((SIZE[0] - _MARGIN, y), str(score), colour, font, "rm", stroke_width=1)
    return _png(image)


def _blank() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", SIZE, palette.NAVY)
    return image, ImageDraw.Draw(image)


def _draw_mark(draw: ImageDraw.ImageDraw, marker: int, x: float, y: float, radius: float) -> None:
    corners = [(x + across * radius, y + down * radius) for across, down in palette.SEAT_SHAPES[marker]]
    draw.polygon(corners, palette.SEAT_COLOURS[marker])


def _png(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "PNG", compress_level=3)
    return file.getvalue()

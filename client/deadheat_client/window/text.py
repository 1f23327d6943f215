"""Text in any script, rendered at its real size in pixels and kept for the next frame."""

import unicodedata
from functools import lru_cache
from itertools import groupby

import pygame
from pygame.typing import Point

from deadheat_client.presentation import lines, theme
from deadheat_client.presentation.geometry import Anchor
from deadheat_client.presentation.theme import Colour
from deadheat_client.window import typefaces
from deadheat_client.window.canvas import Canvas
from deadheat_client.window.directions import embedding_levels, in_visual_order, mirrored
from deadheat_client.window.paint import opacity
from deadheat_protocol.names import printable

# Scripts whose letters change shape or order with their neighbours, by their ISO 15924 codes.
_SHAPED_SCRIPTS = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "DEVANAGARI": "Deva",
    "BENGALI": "Beng",
    "GURMUKHI": "Guru",
    "GUJARATI": "Gujr",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "KANNADA": "Knda",
    "MALAYALAM": "Mlym",
    "SINHALA": "Sinh",
    "THAI": "Thai",
    "LAO": "Laoo",
    "KHMER": "Khmr",
    "MYANMAR": "Mymr",
}


def draw(
    canvas: Canvas,
    string: str,
    at: Point,
    size: float,
    colour: Colour = theme.TEXT,
    anchor: Anchor = "topleft",
    *,
    bold: bool = False,
    glow: bool = False,
    alpha: float = 1.0,
    max_width: float | None = None,
) -> pygame.Rect:
    """Draw one line with its `anchor` at `at`, and return where it went. Past `max_width` it ends in an ellipsis."""
    size_px = _pixels(size)
    if max_width is not None:
        string = lines.fit(width, string, size_px, int(max_width))
    image = render(string, size_px, colour, bold)
    place = image.get_rect()
    setattr(place, anchor, (round(at[0]), round(at[1])))
    # Scaling an empty image crashes pygame.
    if glow and place.width:
        halo = _halo(string, size_px, colour, bold)
        canvas.blit(halo, *halo.get_rect(center=place.center).topleft, 0, opacity(alpha))
    canvas.blit(image, place.x, place.y, 0, opacity(alpha))
    return place


def width(string: str, size: float) -> int:
    """The width of a string in pixels. Bold text is as wide as regular."""
    if string.isascii() and string.isprintable():
        return typefaces.font(typefaces.REGULAR, _pixels(size)).size(string)[0]
    return render(string, _pixels(size), theme.TEXT, False).get_width()


@lru_cache(maxsize=768)
def render(string: str, size_px: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    """One line, always as tall as our own font. The image is shared, so copy it before changing it."""
    own = typefaces.font(typefaces.BOLD if bold else typefaces.REGULAR, size_px)
    string = printable(string)
    if string.isascii():
        return own.render(string, True, colour)
    pieces = [_piece(run, path, size_px, colour, own) for path, run in _runs(string)]
    line = pygame.Surface((sum(image.get_width() for image, _ in pieces), own.get_height()), pygame.SRCALPHA)
    left = 0
    for image, top in pieces:
        line.blit(image, (left, top))
        left += image.get_width()
    return line


def _pixels(size: float) -> int:
    return round(size) if size > 4 else 4


def _runs(string: str) -> list[tuple[str | None, str]]:
    """The string in stretches of one font and one direction, from left to right."""
    clusters = list(lines.clusters(string))
    levels = embedding_levels([cluster[0] for cluster in clusters])
    stretches = groupby(
        zip(levels, map(typefaces.fallback, clusters), clusters, strict=True), key=lambda each: each[:2]
    )
    runs = []
    for (level, path), stretch in stretches:
        run = [cluster for _, _, cluster in stretch]
        # A font turns its own right-to-left letters round, but not the spaces and brackets among them.
        turned = level % 2 and not (path and _right_to_left(run[0]))
        runs.append((level, (path, "".join(map(mirrored, reversed(run)) if turned else run))))
    return in_visual_order(runs)


def _right_to_left(run: str) -> bool:
    return unicodedata.bidirectional(run[0]) in {"R", "AL"}


def _piece(run: str, path: str | None, size_px: int, colour: Colour, own: pygame.Font) -> tuple[pygame.Surface, int]:
    """A run in our font or a system one, and how far down it goes to sit on our baseline."""
    try:
        if path is None:
            return own.render(run, True, colour), 0
        font = typefaces.font(path, size_px)
        font.set_script(_SHAPED_SCRIPTS.get(typefaces.script_name(run[0]), "Zyyy"))
        font.set_direction(pygame.DIRECTION_RTL if _right_to_left(run) else pygame.DIRECTION_LTR)
        image = font.render(run, True, colour)
    except (OSError, pygame.error):
        # The font cannot be read, or the run has no width.
        return own.render("\ufffd", True, colour), 0
    if not (typefaces.is_emoji(run) and image.get_width()):
        return image, own.get_ascent() - font.get_ascent()
    # Colour emoji fonts are bitmaps of one fixed size.
    image = pygame.transform.smoothscale_by(image, size_px * 1.15 / image.get_height())
    return image, (own.get_height() - image.get_height()) // 2


@lru_cache(maxsize=128)
def _halo(string: str, size_px: int, colour: Colour, bold: bool) -> pygame.Surface:
    # Blurring is slow, so it is done on a small copy whatever the size of the text.
    image = render(string, size_px, colour, bold)
    shrink, blur = max(size_px / 10, 1.0), 3
    small = pygame.transform.smoothscale(image, [max(round(side / shrink), 1) for side in image.get_size()])
    padded = pygame.Surface((small.get_width() + 4 * blur, small.get_height() + 4 * blur), pygame.SRCALPHA)
    padded.blit(small, (2 * blur, 2 * blur))
    padded.fill((*colour, 0), special_flags=pygame.BLEND_RGBA_MAX)
    size = [round(side + 4 * blur * shrink) for side in image.get_size()]
    return pygame.transform.smoothscale(pygame.transform.box_blur(pygame.transform.box_blur(padded, 2), 1), size)

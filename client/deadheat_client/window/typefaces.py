"""Which font file draws which character: our own where it can, and otherwise one of the system's."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import pygame
import pygame.freetype

from deadheat_protocol.language import language

_FOLDER = Path(__file__).parents[1] / "presentation" / "fonts"
REGULAR = str(_FOLDER / "JetBrainsMono-Regular.ttf")
BOLD = str(_FOLDER / "JetBrainsMono-Bold.ttf")

_EMOJI_FAMILIES = ("notocoloremoji", "segoeuiemoji", "applecoloremoji")
_BROAD_FAMILIES = (
    *("notosans", "notosanscjksc", "dejavusans"),
    *("segoeui", "microsoftyahei", "malgungothic", "nirmalaui", "leelawadeeui", "segoeuisymbol"),
    *("pingfangsc", "applesdgothicneo", "geezapro", "arialunicodems"),
)
_JAPANESE_FAMILIES = (
    *("notosanscjkjp", "notosansjp", "ipaexgothic", "ipapgothic", "takaopgothic", "vlpgothic"),
    *("yugothic", "meiryo", "msgothic", "hiraginosans"),
)
_EMOJI_STYLE = "\ufe0f"
_JOINER = "\u200d"


@lru_cache(maxsize=96)
def font(path: str, size_px: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(path, size_px)


def fallback(cluster: str) -> str | None:
    """Chinese fonts have Japanese's characters too, but in other shapes, so the choice depends on the reader."""
    return _fallback(cluster, language().code == "ja")


@lru_cache(maxsize=4096)
def _fallback(cluster: str, in_japanese: bool) -> str | None:
    """The system font for a cluster that ours lacks. Listing them is slow, so it waits until one is needed."""
    base = cluster[0]
    if _EMOJI_STYLE not in cluster and _covers(REGULAR, base):
        return None
    if is_emoji(cluster) and (path := next(filter(None, map(_system_font, _EMOJI_FAMILIES)), None)):
        return path
    broad = (*_JAPANESE_FAMILIES, *_BROAD_FAMILIES) if in_japanese else (*_BROAD_FAMILIES, *_JAPANESE_FAMILIES)
    families = (f"notosans{script_name(base).lower()}", *broad)
    return next((path for path in map(_system_font, families) if path and _covers(path, base)), None)


def is_emoji(cluster: str) -> bool:
    base = cluster[0]
    wide_symbol = unicodedata.category(base) == "So" and unicodedata.east_asian_width(base) == "W"
    return _EMOJI_STYLE in cluster or "\U0001f000" <= base <= "\U0001faff" or (wide_symbol and base < "\u2e80")


def script_name(character: str) -> str:
    """The first word of a character's Unicode name, which for letters is the script: ARABIC, THAI."""
    return unicodedata.name(character, "UNKNOWN").split()[0]


@cache
def _system_font(family: str) -> str | None:
    return pygame.font.match_font(family) if family in _system_families() else None


@cache
def _system_families() -> frozenset[str]:
    return frozenset(pygame.font.get_fonts())


def _covers(path: str, character: str) -> bool:
    # pygame.font measures the placeholder box for a missing glyph. Only freetype admits that it is missing.
    face = _face(path)
    return face is not None and face.get_metrics(character)[0] is not None


@cache
def _face(path: str) -> pygame.freetype.Font | None:
    pygame.freetype.init()
    try:
        return pygame.freetype.Font(path, 16)
    except (OSError, pygame.error):
        return None

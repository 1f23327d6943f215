"""The languages that Dead Heat speaks, and their catalogues. `scripts/translations` compiles the `.po` files."""

from collections.abc import Iterable
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from deadheat_protocol.language import Language

FOLDER = Path(__file__).parent


class Tongue(NamedTuple):
    name: str
    """The language's name for itself."""
    group: str
    point: str


LANGUAGES = {
    "en": Tongue("English", ",", "."),
    "de": Tongue("Deutsch", ".", ","),
    "es": Tongue("Español", ".", ","),
    "ru": Tongue("Русский", "\u00a0", ","),
    "ja": Tongue("日本語", ",", "."),
}


def first_spoken(wanted: Iterable[str]) -> str | None:
    """The code of the first of these languages that we have. Each may be written as `de`, `de-AT` or `de_AT.UTF-8`."""
    codes = (each.strip().lower().replace("_", "-").replace(".", "-").partition("-")[0] for each in wanted)
    return next((code for code in codes if code in LANGUAGES), None)


def from_catalogue(code: str, compiled: bytes) -> Language:
    return Language(code, GNUTranslations(BytesIO(compiled)), *LANGUAGES[code][1:])


@cache
def load(code: str) -> Language:
    """A language from the package's own files. A browser has none of those, and downloads its one catalogue."""
    return Language() if code == "en" else from_catalogue(code, (FOLDER / f"{code}.mo").read_bytes())

"""Text that people type: player names and room codes."""

import unicodedata

from deadheat_protocol.errors import DeadHeatError

MAX_NAME = 20
CODE_LENGTH = 4

# One letter from each group that sounds alike in English, and no vowels, so no words.
CODE_LETTERS = "FHKLMQRWXYZ"
_MISHEARD = str.maketrans("SAJNUIBCDEGPTV", "FKKMQYZZZZZZZZ")

# Joiners and tags are format characters too, but emoji, flags and several scripts need them.
_NEEDED_FORMAT = frozenset(["\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))])
_BLANK_LETTERS = frozenset("\u115f\u1160\u2800\u3164\uffa0")


class TextError(DeadHeatError):
    """A name or a room code that cannot be used."""


def clean_name(typed: str) -> str:
    """The name trimmed and in NFC."""
    name = unicodedata.normalize("NFC", typed).strip()
    if any(map(_is_control, name)):
        raise TextError("a name cannot hold control or direction-changing characters")
    if len(name) > MAX_NAME:
        raise TextError(f"a name has at most {MAX_NAME} characters, and this one has {len(name)}")
    if not any(map(_is_visible, name)):
        raise TextError("a name needs at least one visible character")
    return name


def plain_name(player_id: str) -> str:
    """The name of a player whose own was reset."""
    return f"Player {tag(player_id)}"


def tag(player_id: str) -> str:
    """Enough of an id to tell two players with one name apart."""
    return player_id[:4]


def printable(text: str) -> str:
    """Text from elsewhere, made safe for one line of a terminal, a log or a window."""
    return "".join("\ufffd" if _is_control(character) else character for character in text)


def clean_code(typed: str) -> str:
    """The room code meant, whatever its case, spacing or misheard letters."""
    letters = "".join(c for c in unicodedata.normalize("NFKC", typed).upper() if c.isalnum())
    code = letters.translate(_MISHEARD)
    if len(code) != CODE_LENGTH or not (code.isascii() and code.isalpha()):
        raise TextError(f"a room code is {CODE_LENGTH} letters, such as KRMX")
    return code


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"} and character not in _NEEDED_FORMAT


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "MZ" and category != "Cf" and character not in _BLANK_LETTERS

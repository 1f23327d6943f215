"""Text that people type: player names and room codes, and how players who look alike are told apart."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Protocol

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats.confusables import PAIRS
from deadheat_protocol.language import tr

MAX_NAME = 20
TAG_LENGTH = 4
CODE_LENGTH = 4

# Room codes use one letter from each group that sounds alike in English, and no vowels, so that they spell no words.
CODE_LETTERS = "FHKLMQRWXYZ"
_MISHEARD = str.maketrans("SAJNUIBCDEGPTV", "FKKMQYZZZZZZZZ")

# The format characters that names may keep: joiners and tags, which emoji, flags and several scripts need.
_NEEDED_FORMAT = frozenset(["\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))])
# Matches characters that show nothing: Unicode's default-ignorable ones, and symbols that fonts draw as blank.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    r"\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
    r"\u2800\ufffc\U00013441\U00013442\U0001d159]"
)
# Matches text that looks like a player's tag: a hash, or a sign that passes for one, and then a tag's length.
_LIKE_A_TAG = re.compile(f"[#♯⌗⋕ⵌ井].{{{TAG_LENGTH}}}")


class TextError(DeadHeatError):
    """A name or a room code that cannot be used."""


class Named(Protocol):
    """Anything with a player's id and name, for lists of players."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...


def clean_name(typed: str) -> str:
    """A player's name, trimmed and in NFC."""
    name = unicodedata.normalize("NFC", typed).strip()
    if any(map(_is_control, name)):
        raise TextError(tr("a name cannot hold control or direction-changing characters"))
    if len(name) > MAX_NAME:
        raise TextError(
            tr("a name has at most {max_name} characters, and this one has {name}", max_name=MAX_NAME, name=len(name))
        )
    if not any(map(_is_visible, name)):
        raise TextError(tr("a name needs at least one visible character"))
    return name


def plain_name(player_id: str) -> str:
    """The name that a player is shown under when a moderator has reset their own."""
    return f"Player {tag(player_id)}"


def tag(player_id: str) -> str:
    """The start of a player's id, which is enough to tell two players with one name apart."""
    return player_id[:TAG_LENGTH]


def shown_names(players: Sequence[Named], among: Iterable[Named] = ()) -> list[str]:
    """What to call each player: `Mira`, or `Mira #k3v9` if the name alone could be taken for someone else's."""
    marks = shown_tags(players, among)
    return [f"{printable(player.name)} {mark}".rstrip() for player, mark in zip(players, marks, strict=True)]


def shown_tags(players: Sequence[Named], among: Iterable[Named] = ()) -> list[str]:
    """For each player `#k3v9`, or "" if they need no tag. For layouts that shorten a name but never its tag.

    A player needs one if their name looks like that of another here or in `among`, or seems to hold a tag already.
    """
    ids_by_look = defaultdict(set)
    for player in (*players, *among):
        for look in looks(player.name):
            ids_by_look[look].add(player.id)
    marks = []
    for player in players:
        own_looks = looks(player.name)
        namesakes = {other for look in own_looks for other in ids_by_look[look]} - {player.id}
        needed = namesakes or any(map(_LIKE_A_TAG.search, own_looks))
        marks.append(f"#{_distinct_tag(player.id, namesakes)}" if needed else "")
    return marks


@lru_cache(maxsize=4096)
def looks(name: str) -> frozenset[str]:
    """A name with its case, spacing, invisible characters and look-alikes evened out. Two that share one look alike.

    Case is dropped both before and after, since a capital I passes for an l, and is also the capital of an i.
    """
    visible = _INVISIBLE.sub("", name)
    return frozenset([_skeleton(visible.casefold()), _skeleton(_skeleton(visible).casefold())])


def printable(text: str) -> str:
    """Text from elsewhere, made safe for one line of a terminal, a log or a window."""
    return "".join("\ufffd" if _is_control(character) else character for character in text)


def code_letters(typed: str) -> str:
    """The letters of a room or tournament code that typed text means, whatever its case, spacing or
    misheard letters.
    """
    return "".join(c for c in unicodedata.normalize("NFKC", typed).upper() if c.isalnum()).translate(_MISHEARD)


def clean_code(typed: str) -> str:
    """The room code that typed text means, whatever its case, spacing or misheard letters."""
    code = code_letters(typed)
    if len(code) != CODE_LENGTH or not (code.isascii() and code.isalpha()):
        raise TextError(tr("a room code is {code_length} letters, such as KRMX", code_length=CODE_LENGTH))
    return code


def _distinct_tag(player_id: str, namesakes: set[str]) -> str:
    """A player's tag, made longer until no namesake has it, since a key with a chosen short tag takes only minutes to
    find.
    """
    length = TAG_LENGTH
    while length < len(player_id) and any(other.startswith(player_id[:length]) for other in namesakes):
        length += 1
    return player_id[:length]


def _skeleton(text: str) -> str:
    # Replace look-alikes before normalising as well as after: NFKD turns a few, such as the Greek ϲ, into other shapes.
    for form in ("NFD", "NFKD"):
        text = unicodedata.normalize(form, text).translate(_prototypes())
    return "".join(unicodedata.normalize("NFD", text).split())


@cache
def _prototypes() -> dict[int, str]:
    words = PAIRS.split()
    return {
        ord(alike): prototype for prototype, alikes in zip(words[::2], words[1::2], strict=True) for alike in alikes
    }


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"} and character not in _NEEDED_FORMAT


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "MZ" and category != "Cf" and not _INVISIBLE.match(character)

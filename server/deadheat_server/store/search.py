"""Finding players by name.

A store keeps one line for each player, end to end in about a thousand buckets. That is few enough to search them all in
a few milliseconds, and each is small enough to rewrite when a name changes.
"""

import re
import unicodedata
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from deadheat_protocol.match.results import Player

# In the search index, an id is spelt with characters that no folded name has, so that "a" does not match every id with
# an a in it.
_PLAIN, _DISGUISED = ascii_lowercase + digits, ascii_uppercase + "".join(map(chr, range(0x10, 0x1A)))
_DISGUISE, _REVEAL = str.maketrans(_PLAIN, _DISGUISED), str.maketrans(_DISGUISED, _PLAIN)
_WITH_ID = re.compile(r"(.*?) ?#([a-z0-9]+)|()([a-z0-9]{4,})")
_LONGEST_TEXT = 200


class Search(NamedTuple):
    """The patterns to look for in the search index, the best kind of match first."""

    whole_name: str
    start_of_name: str
    part_of_name: str
    by_id: str
    """The pattern that matches by id. It equals `part_of_name`, unless the text could be an id, a tag or a name with a
    tag.
    """

    def rank(self, player: Player) -> int | None:
        line = line_of(player)
        return next((rank for rank, wanted in enumerate(self) if wanted in line), None)

    def ids_in(self, lines: str) -> Iterator[str]:
        """The ids of the players who match, best match first. One id may come several times."""
        for wanted in dict.fromkeys(self):
            at = lines.find(wanted)
            while at >= 0:
                id_start = lines.index("\t", at) + 1
                end = lines.index("\r", id_start)
                yield id_in(lines[id_start:end])
                at = lines.find(wanted, end)


def search_for(typed: str) -> Search | None:
    text = folded(typed[:_LONGEST_TEXT])
    if not text:
        return None
    by_id = text
    if found := _WITH_ID.fullmatch(text):
        by_id = f"{found[1] or ''}\t{(found[2] or found[4]).translate(_DISGUISE)}"
    return Search(f"\n{text}\t", f"\n{text}", text, by_id)


def line_of(player: Player) -> str:
    return f"\n{folded(player.name)}\t{player.id.translate(_DISGUISE)}\r"


def bucket_of(player: Player) -> str:
    return player.id[:2]


def with_line(lines: str, line: str) -> str:
    """A bucket of the search index, with this line in place of any other of the same player."""
    before, found, after = lines.partition(line[line.index("\t") :])
    return (before[: before.rindex("\n")] + after if found else lines) + line


def id_in(disguised: str) -> str:
    return disguised.translate(_REVEAL)


def folded(text: str) -> str:
    """The text for searching: without case, accents, invisible characters or extra spaces."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", " ".join(text.split())).casefold())
    return "".join(c for c in letters if unicodedata.category(c) not in {"Mn", "Cc", "Cf", "Cs"})

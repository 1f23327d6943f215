"""Names and figures, as they are written on screen."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, Protocol

from deadheat_protocol import CATALOG
from deadheat_protocol.match.results import Player
from deadheat_protocol.match.story import Form, off_the_mark
from deadheat_protocol.names import printable, shown_tags, tag
from deadheat_protocol.text.wording import TIMING_LABELS as TIMING_LABELS  # noqa: PLC0414
from deadheat_protocol.text.wording import ordinal as ordinal  # noqa: PLC0414
from deadheat_protocol.traits import TimingKind
from deadheat_protocol.wire.api import Ranked

NOTHING = "–"


class Person(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def bot(self) -> bool: ...


class Name(NamedTuple):
    """A player as a list shows them. A layout may shorten the name, but never the tag or the mark of a bot."""

    id: str
    name: str
    tag: str
    bot: bool

    def __str__(self) -> str:
        return f"{self.name} {self.tag}".rstrip()


def listed(people: Sequence[Person], among: Iterable[Person] = (), *, always_tagged: bool = False) -> list[Name]:
    """Those who could be taken for another, here or in `among`, are tagged."""
    return [
        Name(person.id, printable(person.name), mark or f"#{tag(person.id)}" * always_tagged, person.bot)
        for person, mark in zip(people, shown_tags(people, among), strict=True)
    ]


def title(game: str) -> str:
    """A server may know games that this client does not."""
    return CATALOG[game].title if game in CATALOG else game


def sentence(message: str) -> str:
    """An error, which is worded to follow a command's name, made to stand alone."""
    first_word = message.partition(" ")[0]
    return message[0].upper() + message[1:] if first_word.isalpha() else message


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def rank_among(rank: int | None, total: int) -> str:
    return "off the board" if rank is None else f"{ordinal(rank)} of {total:,}"


def rating(standing: Ranked) -> str:
    return f"{standing.rating:.0f}{'?' if standing.provisional else ''}"


def accuracy(form: Form) -> str:
    return NOTHING if form.hit_percent is None else f"{form.hit_percent}%"


def timing(ms: int | None, kind: TimingKind) -> str:
    if ms is None:
        return NOTHING
    return off_the_mark(ms) if kind == "error" else f"{ms:,} ms"


@lru_cache(maxsize=16)
def names(players: tuple[Player, ...]) -> Sequence[str]:
    """Each name, led by its tag if it needs one."""
    return [f"{each.tag} {each.name}".lstrip() for each in listed(players)]


def local_time(ended_at: str, form: str = "%d %b %Y %H:%M") -> str:
    try:
        return datetime.fromisoformat(ended_at).astimezone().strftime(form)
    except (ValueError, OverflowError, OSError):
        return ended_at

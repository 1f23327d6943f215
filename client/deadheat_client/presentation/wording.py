"""Names and figures, as they are written on screen."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Protocol

from deadheat_protocol.names import tag
from deadheat_protocol.results import Player
from deadheat_protocol.story import Form

NOTHING = "–"


class Person(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def bot(self) -> bool: ...


def shares_name(person: Person, others: Iterable[Person]) -> bool:
    return any(other.id != person.id and other.name.casefold() == person.name.casefold() for other in others)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def ordinal(place: int) -> str:
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def accuracy(form: Form) -> str:
    return NOTHING if form.hit_percent is None else f"{form.hit_percent}%"


def timing(form: Form) -> str:
    """The mean and the spread."""
    return NOTHING if form.mean_ms is None else f"{form.mean_ms} ±{form.spread_ms} ms"


@lru_cache(maxsize=16)
def names(players: tuple[Player, ...]) -> Sequence[str]:
    """Each name, led by its tag if another player has the same one."""
    return [f"#{tag(p.id)} {p.name}" if shares_name(p, players) else p.name for p in players]


def local_time(ended_at: str) -> str:
    try:
        return f"{datetime.fromisoformat(ended_at).astimezone():%d %b %Y %H:%M}"
    except (ValueError, OverflowError, OSError):
        return ended_at

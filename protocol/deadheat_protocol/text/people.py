"""Players' names as lists show them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from deadheat_protocol.language import tr, trn
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import printable, shown_tags, tag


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
    """The players' names, with a tag for anyone who could be taken for another player here or in `among`.

    A ghost's tag says that it is one, so that no list shows its player as present.
    """
    names = []
    for person, mark in zip(people, shown_tags(people, among), strict=True):
        shown = mark or (f"#{tag(person.id)}" if always_tagged else "")
        if isinstance(person, Player) and person.ghost:
            shown = f"{shown} {tr('(ghost)')}".lstrip()
        names.append(Name(person.id, printable(person.name), shown, person.bot))
    return names


@lru_cache(maxsize=16)
def seat_names(players: tuple[Player, ...]) -> Sequence[str]:
    """Each seat's name for a picture of the match. A tag comes first, so that shortening the name cannot remove it."""
    return [f"{each.tag} {each.name}".lstrip() for each in listed(players)]


def player_count(count: int) -> str:
    return trn("{count} player", "{count} players", count)


def skill_name(skill: str) -> str:
    return {"easy": tr("Easy"), "medium": tr("Medium"), "hard": tr("Hard")}.get(skill, skill)

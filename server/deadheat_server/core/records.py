"""What the lobby and the nodes hand to the store, and what they get back."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.api import Ranked
from deadheat_protocol.names import plain_name
from deadheat_protocol.results import Player, Result
from deadheat_protocol.story import Story

Named = TypeVar("Named", bound=Player | Ranked)
Taken = Mapping[str, frozenset[str]]


class Record(Struct, frozen=True):
    """Everything kept of one match. Its result has no ratings until the store has recorded it."""

    result: Result
    story: Story
    replay: bytes
    listed: bool
    """False for a locked room's match, which is found by its id alone."""


class Account(Struct, frozen=True):
    """What the store knows of a player who logs in."""

    ratings: dict[str, float]
    """By game, for the games in which they have a rated match."""
    new: bool


class Moderation(Struct, frozen=True):
    """Every ban and name reset in force."""

    players: frozenset[str] = frozenset()
    networks: frozenset[str] = frozenset()
    """Banned addresses, each as a network in CIDR form."""
    names: dict[str, frozenset[str]] = {}
    """By player id: the names taken from them. Under any of these they appear by their plain name."""


def as_shown(player: Named, taken: Taken) -> Named:
    """The player under their plain name, if the one they have was taken from them."""
    return replace(player, name=plain_name(player.id)) if player.name in taken.get(player.id, ()) else player

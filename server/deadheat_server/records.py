"""What the lobby and the nodes hand to the store, and what they get back."""

from msgspec import Struct

from deadheat_protocol.results import Result
from deadheat_protocol.story import Story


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

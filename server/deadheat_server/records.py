"""What the lobby and the nodes hand to the store, and what they get back."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import Standing
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.match.story import Story
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire.api import Ranked

Named = TypeVar("Named", bound=Player | Ranked | Standing)
Taken = Mapping[str, frozenset[str]]


class Record(Struct, frozen=True):
    """Everything that is stored of one match. Its result has no ratings until the store has recorded it."""

    result: Result
    story: Story
    replay: bytes
    listed: bool
    """Whether the match appears in lists. A locked room's match does not, and is found by its id alone."""


class Account(Struct, frozen=True):
    """What the store knows of a player who logs in."""

    ratings: dict[str, float]
    """The player's rating in each game in which they have a rated match."""
    new: bool
    documents: dict[str, bytes] = {}
    """The player's documents, by name."""


class Moderation(Struct, frozen=True):
    """Every ban, name reset and hold in force."""

    players: frozenset[str] = frozenset()
    networks: frozenset[str] = frozenset()
    """Banned addresses, each as a network in CIDR form."""
    names: dict[str, frozenset[str]] = {}
    """By player id, the names that a moderator took away. Wherever one of them would show, a plain name shows in its
    place.
    """
    held: frozenset[str] = frozenset()


class Refund(Struct, frozen=True):
    """The rating points that a held player's opponent gets back in one game."""

    player: str
    game: str
    points: float


class Ruling(Struct, frozen=True):
    """A decision to hold a player for suspected cheating, or to clear them, which takes their opponents'
    refunds back.
    """

    player: str
    held: bool
    at_s: int
    reason: str
    refunds: tuple[Refund, ...]
    after_matches: int
    """How many matches had been recorded before this hold or clearing. Ratings follow from both in that order."""


class JournalEvent(Struct, frozen=True):
    """One event of a stream. Only the feature that owns the stream knows what the data means."""

    key: str
    data: bytes


class LogLine(Struct, frozen=True):
    """An event that the store appends in the same transaction as a moderator's action, so that the two always agree."""

    stream: str
    event: JournalEvent


def not_counting(record: Record) -> Record:
    """A copy of a record, marked for a match whose players were told that it does not count."""
    return replace(record, result=replace(record.result, rated=False, tournament=None, daily=None))


def as_shown(player: Named, taken: Taken) -> Named:
    """The player as the public sees them: under a plain name, if a moderator took their own away."""
    return replace(player, name=plain_name(player.id)) if player.name in taken.get(player.id, ()) else player

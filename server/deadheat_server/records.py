"""What the lobby and the nodes hand to the store, and what they get back."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.features.tournaments import Standing
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.match.story import Story
from deadheat_protocol.names import looks, plain_name
from deadheat_protocol.wire.api import LivePlayer, Ranked

Named = TypeVar("Named", bound=Player | Ranked | Standing | LivePlayer)
Taken = Mapping[str, frozenset[str]]

EVERY_NAME = ""
"""Among a player's taken names, the mark of a deleted account. No real name is empty."""
DELETED_NAME = "Deleted player"
MODERATORS = "server/moderators"
"""The owner of the documents that appoint moderators. Each is named by a player's id."""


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
    deleted: bool = False


class Moderation(Struct, frozen=True):
    """Every ban, name reset, hold, deletion and appointment in force."""

    players: frozenset[str] = frozenset()
    networks: frozenset[str] = frozenset()
    """Banned addresses, each as a network in CIDR form."""
    names: dict[str, frozenset[str]] = {}
    """By player id, the names that a moderator took away. Wherever one of them would show, a plain name shows in its
    place.
    """
    held: frozenset[str] = frozenset()
    moderators: frozenset[str] = frozenset()

    def is_deleted(self, player_id: str) -> bool:
        return EVERY_NAME in self.names.get(player_id, ())

    def is_barred(self, player_id: str) -> bool:
        """Whether a player is banned, held or deleted, and so has no place in a ranking."""
        return player_id in self.players or player_id in self.held or self.is_deleted(player_id)

    def is_moderator(self, player_id: str) -> bool:
        return player_id in self.moderators and player_id not in self.players and not self.is_deleted(player_id)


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
    """The player as the public sees them. It is the same object unless their name is hidden."""
    name = name_shown(player.id, player.name, taken)
    return player if name == player.name else replace(player, name=name)


def result_shown(result: Result, taken: Taken) -> Result:
    return replace(result, players=tuple(as_shown(player, taken) for player in result.players))


def name_shown(player_id: str, name: str, taken: Taken) -> str:
    """A player's name, unless they are deleted, or it looks like one that a moderator took from them."""
    names = taken.get(player_id, frozenset())
    if EVERY_NAME in names:
        return DELETED_NAME
    return plain_name(player_id) if any(looks(name) & looks(each) for each in names) else name

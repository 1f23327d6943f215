"""The events that are stored for a tournament. Each is a MessagePack array: its tag, then its fields in order."""

from msgspec import Struct

from deadheat_protocol.features.tournaments import CalledOff, Plan
from deadheat_protocol.match.results import Player

EDITION = 2
"""The edition of the tournament rules for new tournaments. Stored events are read under their own.

In edition 1 meetings broke no tie, one of two absent players went through, and a removed player's duel counted.
"""


class _Event(Struct, frozen=True, array_like=True):
    pass


class Entered(_Event, tag="entered", frozen=True):
    """A player has entered the tournament, or returned to it after leaving."""

    player: Player
    rating: float
    skill: str | None = None
    """The skill of an entrant that is one of the server's own bots, and otherwise None."""


class Created(_Event, tag="created", frozen=True):
    """The first event of every tournament."""

    plan: Plan
    organiser: Player
    at: str
    edition: int = 1
    official: bool = False
    first_at: str | None = None
    """When the first tournament of a repeating series was due, which fixes the local hour of them all."""
    first_code: str | None = None
    """The code of the first tournament of a repeating series, if this is a later one."""
    bots: tuple[Entered, ...] = ()
    """The server's bots that come over from the tournament before. They are here so that no crash can lose them."""


class Left(_Event, tag="left", frozen=True):
    player: str


class Removed(_Event, tag="removed", frozen=True):
    player: str


class Started(_Event, tag="started", frozen=True):
    pass


class Paused(_Event, tag="paused", frozen=True):
    paused: bool


class RoundBegan(_Event, tag="round", frozen=True):
    absent: tuple[str, ...]


class Ordered(_Event, tag="ordered", frozen=True):
    """A match is about to be played for the fixture with this index."""

    match: str
    fixture: int


class Played(_Event, tag="played", frozen=True):
    """The result of a tournament match that was ordered, by seat."""

    match: str
    players: tuple[str, ...]
    places: tuple[int, ...]
    scores: tuple[int, ...]


class Lost(_Event, tag="lost", frozen=True):
    """A tournament match that was ordered was aborted, never began, or went down with its server."""

    match: str


class Annulled(_Event, tag="annulled", frozen=True):
    """The organiser has a match played again, whether it has ended or not."""

    match: str


class Awarded(_Event, tag="awarded", frozen=True):
    """A fixture is settled without more play."""

    fixture: int
    present: tuple[str, ...]


class Finished(_Event, tag="finished", frozen=True):
    pass


class Cancelled(_Event, tag="cancelled", frozen=True):
    called_off: CalledOff | None = None


class Succeeded(_Event, tag="succeeded", frozen=True):
    """The code of a repeating tournament's successor. It is stored first, so that a crash cannot make two.

    It is empty if the series ends here, because its organiser is a moderator no longer.
    """

    code: str


Event = (
    Created
    | Entered
    | Left
    | Removed
    | Started
    | Paused
    | RoundBegan
    | Ordered
    | Played
    | Lost
    | Annulled
    | Awarded
    | Finished
    | Cancelled
    | Succeeded
)

"""The result of a match, as it is stored, sent and printed."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from deadheat_protocol.rules import MAX_SEATS, NO_OPTIONS, Options, SeatIndex

START_RATING = 1500.0

# Match ids become file names and parts of URLs, so their pattern admits nothing that could leave a folder.
MatchId = Annotated[str, Meta(pattern=r"\A[a-z0-9]{1,32}\Z")]
PlayerId = Annotated[str, Meta(pattern=r"\A[a-z0-9]{1,32}\Z")]
GameId = Annotated[str, Meta(pattern=r"\A[a-z0-9_-]{1,32}\Z")]
Label = Annotated[str, Meta(max_length=200)]
Input = Literal["touch", "mouse", "keys"]


class _Seated(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What is known of a player only in a match."""

    input: Label | None = None
    """What the player was playing with as the match was made: an `Input`, or None for a program."""
    ghost: bool = False
    """True if the seat repeats the moves that the player made in an earlier match."""


class Player(_Seated, frozen=True):
    """A player: their id, which comes from their key, and their name, which is only a label."""

    id: PlayerId
    name: Label
    bot: bool


class Placing(Player, frozen=True, omit_defaults=True):
    """How one seat did in a match. The ratings are None if the match is unrated or is waiting for the store."""

    place: int | None
    score: int
    moves: int
    voided: int
    rtt_ms: int
    # Readers count on both ratings being written even when None, and msgspec never omits a default from a factory.
    rating_before: float | None = field(default_factory=lambda: None)
    rating_after: float | None = field(default_factory=lambda: None)
    left: bool = False
    """True if the player gave up or stayed away, and so is placed behind all who stayed."""
    allowed_late_ms: int = 0
    """How late this seat's moves could be without drawing on the budget for spikes. It follows from their round trips.
    """


class Result(Struct, frozen=True, omit_defaults=True):
    """A match that has ended, with its players by seat."""

    match: MatchId
    game: GameId
    rules_version: int
    seed: int
    rated: bool
    end: Annotated[str, Meta(pattern=r"\A[a-z_]{1,32}\Z")]
    """How the match ended: an `End`, or a value that a later server has added."""
    ended_at: Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\Z")]
    players: Annotated[tuple[Placing, ...], Meta(min_length=1, max_length=MAX_SEATS)]
    markers: Annotated[tuple[SeatIndex, ...], Meta(max_length=MAX_SEATS)] = ()
    """By seat, the colour and shape that its player had in their room. If empty, each seat had its own."""
    tournament: Label | None = None
    """The code of the tournament that the match was played for."""
    daily: Label | None = None
    """The date of the daily challenge, if the match was a try at one."""
    options: Options = NO_OPTIONS
    raced: MatchId | None = None
    """The match from which the ghost came, if this one was a race against a ghost."""

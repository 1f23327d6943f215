"""The result of a match, as it is stored, sent and printed."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.timeline import End

START_RATING = 1500.0

# Ids become file names and parts of URLs, so their types admit nothing that could leave a folder.
MatchId = Annotated[str, Meta(pattern=r"\A[a-z0-9]{1,32}\Z")]
PlayerId = Annotated[str, Meta(pattern=r"\A[a-z0-9]{1,32}\Z")]
GameId = Annotated[str, Meta(pattern=r"\A[a-z0-9_-]{1,32}\Z")]
Label = Annotated[str, Meta(max_length=200)]


class Player(Struct, frozen=True):
    """Who holds a seat. The id comes from a key; the name is only a label."""

    id: PlayerId
    name: Label
    bot: bool


class Placing(Player, frozen=True):
    """How one seat did. The ratings are None if the match is unrated or is waiting for the store."""

    place: int | None
    score: int
    moves: int
    voided: int
    rtt_ms: int
    rating_before: float | None = None
    rating_after: float | None = None


class Result(Struct, frozen=True):
    """A match that has ended, with its players by seat."""

    match: MatchId
    game: GameId
    rules_version: int
    seed: int
    rated: bool
    end: End
    ended_at: Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\Z")]
    players: Annotated[tuple[Placing, ...], Meta(min_length=1, max_length=MAX_SEATS)]

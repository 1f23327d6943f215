"""The bodies of the JSON routes."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.match.results import GameId, Label, MatchId, Player, PlayerId, Result
from deadheat_protocol.rules import MAX_SEATS, SeatIndex


class Ranked(Struct, frozen=True):
    """One line of the rankings."""

    rank: int
    id: PlayerId
    name: Label
    bot: bool
    rating: float
    deviation: float
    provisional: bool
    played: int
    won: int
    drawn: int
    lost: int


class Rankings(Struct, frozen=True):
    """`/api/rankings`"""

    game: GameId
    total: int
    players: tuple[Ranked, ...]


class Matches(Struct, frozen=True):
    """`/api/matches`"""

    total: int
    matches: tuple[Result, ...]


class RatingPoint(Struct, frozen=True):
    match: MatchId
    ended_at: Label
    rating: float


class HeadToHead(Struct, frozen=True):
    """A player's record against one opponent."""

    id: PlayerId
    won: int
    drawn: int
    lost: int


class PlayerPage(Struct, frozen=True):
    """`/api/players/ID`. `standing` and `rank` are None until a rated match of the game. History is oldest first."""

    id: PlayerId
    name: Label
    bot: bool
    game: GameId
    rank: int | None
    standing: Ranked | None
    history: tuple[RatingPoint, ...]
    against: HeadToHead | None
    held: bool = False
    """Off the rankings, until a moderator clears them."""


class Players(Struct, frozen=True):
    """`/api/players?search=`, best first."""

    players: tuple[Player, ...]


class LivePlayer(Struct, frozen=True):
    id: PlayerId
    name: Label
    score: int


class LiveMatch(Struct, frozen=True):
    match: MatchId
    game: GameId
    players: Annotated[tuple[LivePlayer, ...], Meta(max_length=MAX_SEATS)]
    spectators: int


class Live(Struct, frozen=True):
    """`/api/live`, best first."""

    matches: tuple[LiveMatch, ...]


class Member(Player, frozen=True):
    """Someone in a room. Those who are not seated watch."""

    seated: bool
    ready: bool
    away: bool
    wins: int
    points: int = 0
    """By place: none for last, and one more for each place above it."""
    marker: SeatIndex | None = None
    """The colour and shape of a seated member, in the room and in its matches."""


class RoomView(Struct, frozen=True):
    """`/api/rooms/CODE`, and a room as its members see it."""

    code: Annotated[str, Meta(pattern=r"\A[A-Z]{4}\Z")]
    game: GameId
    """Of the next match."""
    locked: bool
    """Not listed, and nor are its matches."""
    owner: PlayerId
    members: tuple[Member, ...]
    match: MatchId | None
    """The match being played now."""
    starts_in_ms: int | None
    """Set while the ready players wait for the rest, who will sit the match out."""
    playlist: tuple[GameId, ...] = ()
    """The games that it plays in turn."""
    first_to: int = 0
    """The wins, or points, that make a winner. At 0 the tally just goes on."""
    by_place: bool = False
    """Whether points count, and not wins."""
    turns: bool = False
    """Whether watchers take the seats in turn."""
    held: bool = False
    """No match starts until the owner lifts the hold."""
    closed: bool = False
    """Nobody new may enter."""
    removed: int = 0
    """How many players the owner has removed, and keeps out."""
    played: int = 0
    """Matches in the tally."""
    winner: Player | None = None
    """Set from when someone reaches `first_to` until the next match, which begins a new tally."""


class Rooms(Struct, frozen=True):
    """`/api/rooms`: the rooms that are not locked."""

    rooms: tuple[RoomView, ...]


class ServerInfo(Struct, frozen=True):
    """`/api/server`"""

    id: Label
    """New at each start. It tells one server at two addresses from two servers."""
    name: Label
    protocol: int
    games: tuple[GameId, ...]
    online: int
    players: tuple[Player, ...]
    """Who is here. A public server does not say."""
    addresses: tuple[Label, ...]
    """What to type to join, best first. Empty if the server only listens on loopback."""
    public: bool

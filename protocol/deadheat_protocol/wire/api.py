"""The bodies of the JSON routes."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.match.results import GameId, Label, MatchId, Player, PlayerId, Result
from deadheat_protocol.rules import MAX_SEATS, SeatIndex

HISTORY_POINTS = 500
"""How many of a player's newest ratings make their rating history."""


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
    """The JSON of `/api/rankings`."""

    game: GameId
    total: int
    players: tuple[Ranked, ...]


class Matches(Struct, frozen=True):
    """The JSON of `/api/matches`."""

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
    """The JSON of `/api/players/ID`. `standing` and `rank` are None until a rated match. History is oldest first."""

    id: PlayerId
    name: Label
    bot: bool
    game: GameId
    rank: int | None
    standing: Ranked | None
    history: tuple[RatingPoint, ...]
    against: HeadToHead | None
    held: bool = False
    """True if the player is off the rankings until a moderator clears them."""
    banned: bool = False
    deleted: bool = False


class Players(Struct, frozen=True):
    """The JSON of `/api/players?search=`, best match first."""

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
    """The JSON of `/api/live`: the matches being played, the most worth watching first."""

    matches: tuple[LiveMatch, ...]


class Member(Player, frozen=True):
    """A member of a room. Members who are not seated watch."""

    seated: bool
    ready: bool
    away: bool
    wins: int
    points: int = 0
    """The member's points from their places: none for last, and one more for each place above it."""
    marker: SeatIndex | None = None
    """The colour and shape of a seated member, in the room and in its matches."""


class RoomView(Struct, frozen=True):
    """A room as its members see it, which is also the JSON of `/api/rooms/CODE`."""

    code: Annotated[str, Meta(pattern=r"\A[A-Z]{4}\Z")]
    game: GameId
    """The game of the room's next match."""
    locked: bool
    """True if neither the room nor its matches appear in any list."""
    owner: PlayerId
    members: tuple[Member, ...]
    match: MatchId | None
    """The id of the room's match that is being played now."""
    starts_in_ms: int | None
    """The time until the match starts without the members who are not ready, while the ready ones wait for them."""
    playlist: tuple[GameId, ...] = ()
    """The games that the room plays in turn."""
    first_to: int = 0
    """How many wins, or points, make a room's winner. At 0 the tally just goes on."""
    by_place: bool = False
    """Whether the tally counts points by place, and not wins."""
    turns: bool = False
    """Whether the room's watchers take the seats in turn."""
    held: bool = False
    """True while the owner has paused the room, so that no match starts."""
    closed: bool = False
    """True if nobody new may enter the room."""
    removed: int = 0
    """How many players the owner has removed, and keeps out."""
    played: int = 0
    """How many matches the tally counts."""
    winner: Player | None = None
    """The room's winner, from when someone reaches `first_to` until the next match, which begins a new tally."""


class Rooms(Struct, frozen=True):
    """The JSON of `/api/rooms`: the rooms that are not locked."""

    rooms: tuple[RoomView, ...]


class ServerInfo(Struct, frozen=True):
    """The JSON of `/api/server`."""

    id: Label
    """A random id, new at each start. It lets a client tell one server at two addresses from two servers."""
    name: Label
    protocol: int
    games: tuple[GameId, ...]
    online: int
    players: tuple[Player, ...]
    """The players who are here. A public server does not say."""
    addresses: tuple[Label, ...]
    """The addresses to type to join this server, best first. Empty if it only listens on loopback."""
    public: bool
    welcome: Annotated[str, Meta(max_length=1000)] = ""
    """The first paragraph of what the owner has written about the server."""

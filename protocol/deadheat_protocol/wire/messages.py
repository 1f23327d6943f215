"""Every message on the wire. Each is a MessagePack array: its tag, then its fields in order."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct

from deadheat_protocol.errors import MalformedError, UnknownMessageError
from deadheat_protocol.formats import codec
from deadheat_protocol.language import parts_of, retold
from deadheat_protocol.match.replay import LONGEST_MATCH_MS
from deadheat_protocol.match.results import GameId, Label, MatchId, Player, PlayerId, Result
from deadheat_protocol.match.story import Form
from deadheat_protocol.match.timeline import Stop
from deadheat_protocol.rules import MAX_SEATS, SeatIndex, Setup, Stamp
from deadheat_protocol.wire.api import RoomView

MAX_CLIENT_BYTES = 4096
MAX_SERVER_BYTES = 256 * 1024
MOST_FIRST_TO = 999

Number = Annotated[int, Meta(ge=0, lt=2**31)]
MatchTime = Annotated[int, Meta(ge=-LONGEST_MATCH_MS, le=LONGEST_MATCH_MS)]
SampleIndex = Annotated[int, Meta(ge=0, le=100_000)]
Samples = Annotated[bytes, Meta(max_length=256)]
Token = Annotated[bytes, Meta(max_length=64)]
VoidReason = Literal["late", "early", "rate"]

REVISION = 2
"""How far the protocol has grown within its version. A client or server that names no revision is at 0."""


class Message(Struct, frozen=True, array_like=True, gc=False):
    pass


class FromClient(Message, frozen=True):
    pass


class FromServer(Message, frozen=True):
    pass


# A connection opens with one of these three messages.


class Hello(FromClient, tag="hello", frozen=True):
    protocol: int


class Claim(FromClient, tag="claim", frozen=True):
    protocol: int
    match: MatchId
    token: Token


class Watch(FromClient, tag="watch", frozen=True):
    protocol: int
    match: MatchId


# Messages from a client to the lobby.


class Login(FromClient, tag="login", frozen=True):
    key: Annotated[bytes, Meta(min_length=32, max_length=32)]
    signature: Annotated[bytes, Meta(min_length=64, max_length=64)]
    host: Annotated[str, Meta(max_length=255)]
    name: Label
    bot: bool
    versions: Annotated[dict[GameId, tuple[int, ...]], Meta(max_length=64)]
    revision: Number = 0
    dials_late: bool = False
    """Set by a browser whose sockets open seconds late. Its matches then wait longer for it to take its seat."""
    keep_name: bool = False
    """True if `name` is only for a new player, and one whom the server knows keeps their own."""
    afresh: bool = False
    """True if a key that no longer has a player is to begin as a new one."""


class Queue(FromClient, tag="queue", frozen=True):
    games: Annotated[tuple[GameId, ...], Meta(min_length=1, max_length=64)]


class Accept(FromClient, tag="accept", frozen=True):
    pass


class Cancel(FromClient, tag="cancel", frozen=True):
    """Leave the queue, decline an offer, and end a series of rematches."""


class Rematch(FromClient, tag="rematch", frozen=True):
    pass


class CreateRoom(FromClient, tag="create_room", frozen=True):
    game: GameId


class JoinRoom(FromClient, tag="join_room", frozen=True):
    code: Label


class LeaveRoom(FromClient, tag="leave_room", frozen=True):
    pass


class Ready(FromClient, tag="ready", frozen=True):
    ready: bool


class SetRoom(FromClient, tag="set_room", frozen=True):
    game: GameId
    locked: bool


class RoomOptions(FromClient, tag="room_options", frozen=True):
    """Change a room's options. Each field is as in `RoomView`, and one that is None stays as it is."""

    playlist: Annotated[tuple[GameId, ...], Meta(min_length=1, max_length=64)] | None = None
    first_to: Annotated[int, Meta(ge=0, le=MOST_FIRST_TO)] | None = None
    by_place: bool | None = None
    turns: bool | None = None
    held: bool | None = None
    closed: bool | None = None
    locked: bool | None = None


class AddBot(FromClient, tag="add_bot", frozen=True):
    """Seat one of the server's own bots in the room. It is removed like any member."""

    skill: Label


class NewCode(FromClient, tag="new_code", frozen=True):
    pass


class ResetTally(FromClient, tag="reset_tally", frozen=True):
    pass


class Readmit(FromClient, tag="readmit", frozen=True):
    """Let everyone who was removed from the room come back."""


class Remove(FromClient, tag="remove", frozen=True):
    player: PlayerId


class Swap(FromClient, tag="swap", frozen=True):
    """Give a room's watcher a seat, make a seated member a watcher, or both."""

    seat: PlayerId | None
    unseat: PlayerId | None


# Messages from a client to a match.


class Play(FromClient, tag="play", frozen=True):
    number: Number
    stamp: Stamp
    action: Any


class Pong(FromClient, tag="pong", frozen=True):
    """A client's answer to any ping. A seated player's also carries samples of where their pointer was."""

    ping: int
    first_sample: SampleIndex = 0
    samples: Samples = b""


class Leave(FromClient, tag="leave", frozen=True):
    pass


# Messages from both the lobby and a match.


class Error(FromServer, tag="error", frozen=True):
    """A refusal, with a stable code and a sentence for people."""

    code: Label
    text: Annotated[str, Meta(max_length=1000)]
    closing: bool = False
    key: Annotated[str, Meta(max_length=1000)] = ""
    """The text with its arguments still in braces, by which a client finds its translation."""
    arguments: dict[str, str] = {}

    @classmethod
    def of(cls, code: str, text: str, *, closing: bool = False) -> "Error":
        """The refusal with a text that was made by `sentence`."""
        key, arguments = parts_of(text)
        return cls(code, str(text), closing, str(key), arguments)

    @property
    def words(self) -> str:
        """The text in the reader's language."""
        return retold(self.text, self.key, self.arguments)


class Ping(FromServer, tag="ping", frozen=True):
    ping: int


# Messages from the lobby.


class Nonce(FromServer, tag="challenge", frozen=True):
    # The nonce has a fixed length, or a server could move part of the signed host name into it.
    nonce: Annotated[bytes, Meta(min_length=32, max_length=32)]


class Welcome(FromServer, tag="welcome", frozen=True):
    you: Player
    server: Label
    games: tuple[GameId, ...]
    revision: Number = 0


class Offer(Struct, frozen=True):
    """A match that the queue found. The opponent is not named until both have claimed their seats."""

    game: GameId
    unrated: Label | None
    """Why the match will not be rated, if it will not."""
    left_ms: int
    accepted: bool


class Seat(Struct, frozen=True):
    """The node, match and token with which to claim a seat. With no node, it is the address already dialled."""

    match: MatchId
    token: Token
    node: Label | None


class Series(Struct, frozen=True):
    """A series of duels against one opponent, which either player may ask to continue with a rematch."""

    game: GameId
    opponent: Player
    won: int
    drawn: int
    lost: int
    you_ask: bool
    they_ask: bool
    unrated: Label | None


class DuelChallenge(Struct, frozen=True):
    """A challenge that waits for its answer."""

    opponent: Player
    rating: int
    game: GameId
    unrated: Label | None
    left_ms: int
    yours: bool
    """True for the player who sent the challenge."""


class Status(FromServer, tag="status", frozen=True):
    """A player's whole situation in the lobby, sent whenever any of it changes."""

    queued: tuple[GameId, ...] = ()
    offer: Offer | None = None
    seat: Seat | None = None
    room: RoomView | None = None
    series: Series | None = None
    challenges: tuple[DuelChallenge, ...] = ()
    queue_wait_ms: int = 0
    """How long a player who has spoiled matches must still wait before the queue pairs them."""


class Crowd(FromServer, tag="crowd", frozen=True):
    online: int
    waiting: dict[GameId, int]


# Messages from a match.


class Moved(FromServer, tag="moved", frozen=True):
    """A move that the server accepted. To the seat that made it, this is also the acknowledgement."""

    stamp: MatchTime
    seat: SeatIndex
    number: Number
    action: Any


class Void(FromServer, tag="void", frozen=True):
    number: Number
    reason: Label
    """Why the move is void: a `VoidReason`, or one that a later server has added."""


class Stopped(FromServer, tag="stopped", frozen=True):
    stop: Stop


class Begin(FromServer, tag="begin", frozen=True):
    """The first message of a match, for a player, a returning player or a spectator (who has no seat)."""

    match: MatchId
    game: GameId
    setup: Setup
    players: Annotated[tuple[Player, ...], Meta(max_length=MAX_SEATS)]
    rated: bool
    seat: SeatIndex | None
    last_number: Number
    now_ms: MatchTime
    held_ms: Number
    """How long the server took to answer the request for this seat. The rest of the client's wait was the round trip.
    """
    sealed_ms: MatchTime
    state: list[Any]
    moves: tuple[Moved, ...]
    stops: tuple[Stop, ...]
    markers: Annotated[tuple[SeatIndex, ...], Meta(max_length=MAX_SEATS)] = ()
    """By seat, the colour and shape that its player has in their room. If empty, each seat has its own."""
    ratings: Annotated[tuple[int, ...], Meta(max_length=MAX_SEATS)] = ()
    """Each seat's rating, if the match was rated when it was made."""


class Snapshot(FromServer, tag="snap", frozen=True):
    """The newest game state that is final. A field that is None is as it was in the snapshot before."""

    now_ms: MatchTime
    sealed_ms: MatchTime
    state: list[Any]
    ping: bool
    """True if the snapshot asks the players to answer with a `Pong` of `now_ms`."""
    trips: tuple[tuple[int, Number] | None, ...]
    """By seat, a ping that was answered since the last snapshot, and its round trip."""


class Presence(FromServer, tag="presence", frozen=True):
    forfeit_ms: tuple[int | None, ...]
    """By seat: None if connected, or else the match time at which being away will forfeit."""
    spectators: int
    rated: bool


class Pointer(FromServer, tag="pointer", frozen=True):
    seat: SeatIndex
    first_sample: SampleIndex
    samples: Samples


class Redirect(FromServer, tag="redirect", frozen=True):
    """Tells a spectator that the match to be watched is on another node."""

    node: Label


class Ended(FromServer, tag="ended", frozen=True):
    """The result. Players get the replay file with it, unless it is unusually large."""

    result: Result
    forms: tuple[Form, ...]
    replay: bytes = b""


M = TypeVar("M", bound=Message)


def _by_tag(family: type[M]) -> dict[object, type[M]]:
    return {kind.__struct_config__.tag: kind for kind in family.__subclasses__()}


FROM_CLIENT = _by_tag(FromClient)
FROM_SERVER = _by_tag(FromServer)


def register(kind: type[M]) -> type[M]:
    """A decorator for a message class that another module declares, so that it can be decoded."""
    kinds: dict[object, Any] = FROM_CLIENT if issubclass(kind, FromClient) else FROM_SERVER
    tag = kind.__struct_config__.tag
    if kinds.setdefault(tag, kind) is not kind:
        raise TypeError(f"two messages have the tag {tag!r}")
    return kind


def decode(data: bytes, kinds: dict[object, type[M]]) -> M:
    """The message in a frame, which must be one of `FROM_CLIENT` or `FROM_SERVER`."""
    fields = codec.unpack(data)
    if type(fields) is not list or not fields or type(fields[0]) is not str:
        raise MalformedError("a message is an array that starts with its tag")
    kind = kinds.get(fields[0])
    if kind is None:
        raise UnknownMessageError(f"there is no message called {fields[0][:32]!r}")
    return codec.convert(fields, kind)

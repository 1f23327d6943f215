"""A server's JSON routes: what to ask, and what an answer means. Whoever carries the request is elsewhere."""

from collections.abc import Callable
from typing import Generic, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct

from deadheat_client.address import Address
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.match.replay import MAX_BYTES as MAX_REPLAY_BYTES
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.names import clean_code, printable
from deadheat_protocol.wire.api import Live, Matches, PlayerPage, Rankings, Rooms, RoomView, ServerInfo
from deadheat_protocol.wire.login import PROTOCOL_VERSION

T = TypeVar("T")

TIMEOUT_S = 6.0
MAX_JSON_BYTES = 4 * 2**20

_UNREADABLE = msgspec.DecodeError, UnicodeError, RecursionError


class ApiError(DeadHeatError):
    """A request that got no usable answer."""


class UnreachableError(ApiError):
    """Nothing answered at all."""


class NotFoundError(ApiError):
    """The server has no such match, player, room or game."""


class VersionError(ApiError):
    """The server speaks another version of the protocol."""


class StrangerError(ApiError):
    """What answered is not a Dead Heat server."""

    def __init__(self, address: Address) -> None:
        super().__init__(
            tr("{address} does not answer as a Dead Heat server does; check the address and the port", address=address)
        )


class Route(Struct, Generic[T], frozen=True):
    """One request. Its URL is `address.http_url + target`, and redirects are not to be followed."""

    target: str
    decode: Callable[[Address, bytes], T]
    max_bytes: int = MAX_JSON_BYTES
    """Stop reading a body once it is longer than this."""
    form: str = ""
    """A form to POST, already encoded. Only a page's requests have one."""

    def read(self, address: Address, status: int, body: bytes, content_type: str = "", location: str = "") -> T:
        """What the server at this address answered. Raises `ApiError` for anything but what was asked for."""
        if len(body) > self.max_bytes:
            raise ApiError(
                tr(
                    "{address} sent more than the {max_bytes} MB that an answer may hold",
                    address=address,
                    max_bytes=self.max_bytes >> 20,
                )
            )
        if status == 404 and self.target == _INFO:
            raise StrangerError(address)
        if status != 200:
            raise _refusal(address, status, body, content_type, location)
        try:
            return self.decode(address, body)
        except _UNREADABLE as error:
            raise StrangerError(address) from error


def json_route(kind: type[T], *segments: str, **query: str | int | None) -> Route[T]:
    """`/api/SEGMENT/…?QUERY`, whose body is a `kind`. Parameters that are None are left out."""
    return Route(_target(*segments, **query), lambda _, body: msgspec.json.decode(body, type=kind))


def info() -> Route[ServerInfo]:
    return Route(_INFO, _decode_info)


def rankings(game: str, offset: int = 0, limit: int = 50) -> Route[Rankings]:
    return json_route(Rankings, "rankings", game=game, offset=offset, limit=limit)


def matches(offset: int = 0, limit: int = 50, player: str | None = None) -> Route[Matches]:
    return json_route(Matches, "matches", offset=offset, limit=limit, player=player)


def match(match_id: str) -> Route[Result]:
    return json_route(Result, "matches", match_id)


def player(player_id: str, game: str | None = None, against: str | None = None) -> Route[PlayerPage]:
    return json_route(PlayerPage, "players", player_id, game=game, against=against)


def export_route(path: str) -> Route[bytes]:
    """A player's export, at the path that the server gave. Whatever that is, the request goes to the same server."""
    return Route("/" + path.lstrip("/"), lambda _, body: body, 64 * MAX_JSON_BYTES)


def search(text: str) -> Route[tuple[Player, ...]]:
    found = json_route(_Found, "players", search=text)
    return Route(found.target, lambda address, body: found.decode(address, body).players)


def live() -> Route[Live]:
    return json_route(Live, "live")


def rooms() -> Route[Rooms]:
    return json_route(Rooms, "rooms")


def room(typed_code: str) -> Route[RoomView]:
    return json_route(RoomView, "rooms", clean_code(typed_code))


def replay(match_id: str, key: str | None = None) -> Route[bytes]:
    """`key` opens the tries at today's challenge to a player who has used their own."""
    return Route(_target("matches", match_id, "replay", key=key), lambda _, body: body, MAX_REPLAY_BYTES)


_INFO = "/api/server"


class _Version(Struct):
    """The one field of `/api/server` that every version has."""

    protocol: int


class _Found(Struct):
    players: tuple[Player, ...]


class _Refusal(Struct):
    error: str


def _target(*segments: str, **query: str | int | None) -> str:
    given = urlencode({name: value for name, value in query.items() if value is not None})
    return "/api/" + "/".join(quote(segment, safe="") for segment in segments) + (f"?{given}" if given else "")


def _decode_info(address: Address, body: bytes) -> ServerInfo:
    theirs = msgspec.json.decode(body, type=_Version).protocol
    if theirs != PROTOCOL_VERSION:
        if theirs > PROTOCOL_VERSION:
            message = tr_later(
                "{address} speaks protocol version {theirs} and this client speaks {ours}; update Dead Heat"
            )
        else:
            message = tr_later(
                "{address} speaks protocol version {theirs} and this client speaks {ours}; ask its owner to update it"
            )
        raise VersionError(tr(message, address=address, theirs=theirs, ours=PROTOCOL_VERSION))
    return msgspec.json.decode(body, type=ServerInfo)


def _refusal(address: Address, status: int, body: bytes, content_type: str, location: str) -> ApiError:
    if 300 <= status < 400:
        elsewhere = printable(location[:120]).partition("/api/")[0] or tr("another page")
        return ApiError(
            tr(
                "{address} points to {elsewhere}; type that address if it is the server you want",
                address=address,
                elsewhere=elsewhere,
            )
        )
    try:
        text = msgspec.json.decode(body, type=_Refusal).error
    except _UNREADABLE:
        text = body[:1000].decode(errors="replace") if content_type.lower().startswith("text/plain") else ""
    text = printable(text.strip()[:200]) or tr("error {status}; check the address, or try again soon", status=status)
    return (NotFoundError if status == 404 else ApiError)(
        tr("{address} says: {reason}", address=address, reason=tr(text))
    )

"""The links that open a server's pages in a browser: making them, and reading where one leads."""

import re
from typing import Literal
from urllib.parse import parse_qsl, quote, unquote, urlencode

from msgspec import Struct

from deadheat_client.address import Address, page_of, parse_address
from deadheat_protocol.wire.api import ServerInfo


class Destination(Struct, frozen=True):
    """Where a link leads on its server. Codes are as the link spells them, and are checked where they are used."""

    page: Literal["home", "play", "room", "match", "tournament", "daily", "tv", "player", "race", "run"] = "home"
    game: str | None = None
    room: str | None = None
    match: str | None = None
    tournament: str | None = None
    player: str | None = None
    seat: int = 0
    at_ms: int | None = None
    """The moment of a match's replay to open."""
    account_code: str | None = None
    """The code of a link that adds this device to a player. It is empty if the link has lost it."""


def destination(typed: str) -> Destination:
    """Where a pasted link leads. `address.readings` gives its server, and a bare address leads home."""
    return destination_of(page_of(typed))


def destination_of(page: str) -> Destination:
    """Where a path and query lead, counted from the server's own root, such as `/tv?room=KRMX`."""
    page, _, fragment = page.partition("#")
    path, _, query = page.partition("?")
    given = {name: value.strip() for name, value in parse_qsl(query) if value.strip()}
    game = given.get("game", "").lower() or None
    found = Destination(game=game)
    match [unquote(segment).strip().lower() for segment in path.split("/") if segment]:
        case ["play"]:
            found = Destination("play", game, player=given.get("player", "").lower() or None)
        case ["link"]:
            found = Destination("play", account_code=fragment)
        case ["daily"]:
            found = Destination("daily", game)
        case ["rooms", code]:
            found = Destination("room", room=code.upper())
        case ["matches", match_id]:
            found = Destination("match", match=match_id, at_ms=milliseconds(given.get("t", "")))
        case ["matches", match_id, "race", seat] if re.fullmatch(r"[a-z0-9]{1,32}/[0-7]", f"{match_id}/{seat}"):
            found = Destination("race", match=match_id, seat=int(seat))
        case ["matches", _, "race", _]:
            # No match has this id, so the server answers as it does for any ghost that is gone.
            found = Destination("race", match="0")
        case ["players", player_id, "run"]:
            found = Destination("run", game, player=player_id)
        case ["tournaments", code]:
            found = Destination("tournament", tournament=code.upper())
        case ["players", player_id]:
            found = Destination("player", game, player=player_id)
        case ["tv"]:
            codes = {name: given[name].upper() for name in ("room", "tournament") if name in given}
            found = Destination("tv", room=codes.get("room"), tournament=codes.get("tournament"))
    return found


def milliseconds(seconds: str) -> int | None:
    """A time that was written in seconds, such as `12.5` or `90s`. None if it is not one."""
    found = re.fullmatch(r"([0-9]{1,9}(\.[0-9]*)?|\.[0-9]+)s?", seconds.strip())
    return round(1000 * float(found[1])) if found else None


def shareable(address: Address, server: ServerInfo) -> Address:
    """The address to make links for others from. A host dials their own server on loopback, which is no use to them."""
    return parse_address(server.addresses[0]) if server.addresses and (server.public or address.loopback) else address


def home(address: Address) -> str:
    return _link(address)


def play(address: Address, game: str | None = None) -> str:
    return _link(address, "play", game=game)


def room(address: Address, code: str) -> str:
    return _link(address, "rooms", code)


def match(address: Address, match_id: str, at_ms: int | None = None) -> str:
    seconds = None if at_ms is None else f"{at_ms / 1000:.3f}".rstrip("0").removesuffix(".")
    return _link(address, "matches", match_id, t=seconds)


def race(address: Address, match_id: str, seat: int) -> str:
    return _link(address, "matches", match_id, "race", str(seat))


def tournament(address: Address, code: str) -> str:
    return _link(address, "tournaments", code)


def daily(address: Address, game: str | None = None) -> str:
    return _link(address, "daily", game=game)


def tv(address: Address, room: str | None = None, tournament: str | None = None) -> str:
    return _link(address, "tv", room=room, tournament=tournament)


def player(address: Address, player_id: str, game: str | None = None) -> str:
    return _link(address, "players", player_id, game=game)


def meet(address: Address, player_id: str) -> str:
    """A player's personal link, which opens their profile in the lobby."""
    return _link(address, "play", player=player_id)


def _link(address: Address, *segments: str, **query: str | None) -> str:
    path = "/".join(quote(segment, safe="") for segment in segments)
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{address.http_url}/{path}" + (f"?{given}" if given else "")

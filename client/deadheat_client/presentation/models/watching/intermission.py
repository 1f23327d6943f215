"""Between matches: how to join, and the room's tally or the rankings."""

from functools import partial
from typing import Any, NamedTuple

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import wording
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.model import Model
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name
from deadheat_protocol.api import Member, RoomView

ROWS = 8
_POLL_MS = 4000
_TURN_MS = 8000


class BoardRow(NamedTuple):
    name: Name
    figure: str
    rank: int | None = None
    leads: bool = False
    state: str = ""


class Board(NamedTuple):
    heading: str
    rows: list[BoardRow]


class IntermissionModel:
    """A part of the spectator's model."""

    no_rankings = "No rankings yet.\nJoin and find a match to be the first."

    def __init__(self, model: Model, address: Address, code: str | None, room: Feed[RoomView] | None) -> None:
        self.code, self._address, self._room = code, address, room
        self.info = Feed.of(model, "the server", address, routes.info, _POLL_MS)
        self._rankings = {
            game: Feed.of(model, "the rankings", address, partial(routes.rankings, game, 0, ROWS), _POLL_MS)
            for game in VIEWS
        }
        self._featured_at: float | None = None

    @property
    def join_address(self) -> str:
        """The server's own word for it, since this window may have dialled loopback."""
        info = self.info.value
        return info.addresses[0] if info and info.addresses else str(self._address)

    @property
    def invitation(self) -> str:
        return f"Join at {self.join_address}" + (f" · room {self.code}" if self.code else "")

    @property
    def command(self) -> str:
        return f"deadheat join {self.join_address}" + (f" --room {self.code}" if self.code else "")

    @property
    def waiting_for(self) -> str:
        return "Waiting for the next match" if self.info.value else f"Waiting for the server at {self._address}"

    @property
    def missing(self) -> Feed[Any] | None:
        """What the board is waiting for."""
        feeds: list[Feed[Any]] = [self._room] if self._room else [*self._rankings.values()]
        return next((feed for feed in feeds if feed.value is None), None)

    def board(self, now_ms: float) -> Board | None:
        if self._room and self._room.value:
            return _tally(self._room.value)
        tables = [feed.value for feed in self._rankings.values() if feed.value and feed.value.players]
        if not tables:
            return None
        self._featured_at = self._featured_at or now_ms
        table = tables[int((now_ms - self._featured_at) / _TURN_MS) % len(tables)]
        lines = zip(table.players, wording.listed(table.players), strict=True)
        return Board(
            f"Rankings · {wording.title(table.game)}", [BoardRow(name, wording.rating(p), p.rank) for p, name in lines]
        )

    def feature(self, game: str) -> None:
        """Begin the next round of rankings with this game's, fetched afresh."""
        self._rankings = dict(sorted(self._rankings.items(), key=lambda entry: entry[0] != game))
        self._featured_at = None
        for feed in self._rankings.values():
            feed.reload()

    def update(self, now_ms: float) -> None:
        self.info.update(now_ms)
        for feed in () if self._room else self._rankings.values():
            feed.update(now_ms)


def _tally(room: RoomView) -> Board:
    members = sorted(room.members, key=lambda member: -member.wins)
    lines = [
        BoardRow(name, str(member.wins), leads=0 < member.wins == members[0].wins, state=_state(member))
        for member, name in zip(members, wording.listed(members), strict=True)
    ]
    return Board(f"Wins · next: {wording.title(room.game)}", lines[:ROWS])


def _state(member: Member) -> str:
    return "away" if member.away else "ready" if member.ready else "" if member.seated else "watching"

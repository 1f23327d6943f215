"""Between matches: how to join, and the tournament's boards, the room's tally or the rankings."""

from functools import partial
from typing import Any

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation.boards.table import ONE_COLUMN, BoardRow, BoardTable
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.people import players_here
from deadheat_client.presentation.screens.room_words import room_score, room_winner
from deadheat_client.presentation.screens.tournaments.boards import Board, boards_of
from deadheat_client.presentation.screens.tournaments.outlook import general_outlook
from deadheat_client.presentation.screens.watching.director import BOARD_MS, PAGE_MS, tournament_route
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed, player_count
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.api import Member, Rankings, RoomView

FOLLOW_MS = 700
_POLL_MS = 4000
_PODIUM_MS = 15_000


class IntermissionModel:
    """What a spectator sees between matches. It follows a room, a tournament, or else the whole server."""

    def __init__(self, model: Model, address: Address, room: str | None, tournament: str | None) -> None:
        self.code, self._address = room or tournament, address
        self.info = Feed.of(model, address, routes.info, _POLL_MS)
        self.room = Feed.of(model, address, partial(routes.room, room), FOLLOW_MS) if room else None
        self._tournament: Feed[Tournament] | None = None
        if tournament:
            route = partial(tournament_route, tournament)
            self._tournament = Feed.of(model, address, route, FOLLOW_MS)
        self._rankings = {
            game: Feed.of(model, address, partial(routes.rankings, game, 0, ONE_COLUMN), _POLL_MS)
            for game in (() if self.code else VIEWS)
        }
        self.tournament: Tournament | None = None
        """The latest news of the tournament, kept so that its table stays up while the server is away."""
        self._heard_ms = 0.0
        self._boards: list[Board] = []

    @property
    def title(self) -> str:
        if self.tournament:
            return printable(self.tournament.title)
        return printable(self.info.value.name) if self.info.value else "Dead Heat"

    @property
    def note(self) -> str:
        if self.tournament:
            return player_count(len(self.tournament.standings))
        return players_here(self.info.value.online) if self.info.value else ""

    @property
    def link(self) -> str:
        if self.code:
            return (links.room if self.room else links.tournament)(self._shared_address, self.code)
        return links.play(self._shared_address)

    @property
    def command(self) -> str:
        """The command that joins, for those who have the desktop client."""
        option = f" --{'room' if self.room else 'tournament'} {self.code}" if self.code else ""
        return f"deadheat join {self._shared_address}{option}"

    @property
    def call(self) -> str:
        """The words over the QR code, which say what its link is good for."""
        if self.tournament and not self.tournament.takes_entries:
            return tr("Scan for the results") if self.tournament.over else tr("Scan to follow")
        return tr("Scan to play")

    @property
    def invitation(self) -> str:
        is_closed = self.tournament and not self.tournament.takes_entries
        return tr("Follow at {link}", link=self.link) if is_closed else tr("Join at {link}", link=self.link)

    @property
    def missing(self) -> Feed[Any] | None:
        """What the board is waiting for."""
        feeds: list[Feed[Any] | None] = [self.room, None if self.tournament else self._tournament]
        return next((feed for feed in (*feeds, *self._rankings.values()) if feed and feed.value is None), None)

    @property
    def pages(self) -> int:
        """How many pages it takes to show the first board."""
        return self._all_boards()[0].pages

    def status(self, now_ms: float) -> str:
        if self.info.failure or (self._tournament and self._tournament.failure and self.tournament):
            return tr("Waiting for the server at {server}", server=self._address)
        if self.tournament:
            return str(general_outlook(self.tournament, now_ms - self._heard_ms))
        winner = room_winner(self.room.value) if self.room and self.room.value else None
        return winner or tr("Waiting for the next match")

    def board(self, shown_ms: float) -> tuple[Board, int]:
        """The board and page to show after this long. Each board, and each of its pages, has its turn."""
        turns = [(board, page) for board in self._all_boards() for page in range(board.pages)]
        lengths = [PAGE_MS if board.pages > 1 else BOARD_MS for board, _ in turns]
        if self.tournament and self.tournament.state == "finished":
            lengths[0] = _PODIUM_MS
        shown_ms %= sum(lengths)
        return next(turn for index, turn in enumerate(turns, 1) if shown_ms < sum(lengths[:index]))

    def feature(self, game: str) -> None:
        """Begin the next round of rankings with this game's, fetched afresh."""
        self._rankings = dict(sorted(self._rankings.items(), key=lambda entry: entry[0] != game))
        for feed in self._rankings.values():
            feed.reload()

    def update(self, now_ms: float) -> None:
        for feed in filter(None, (self.info, self.room, self._tournament, *self._rankings.values())):
            feed.update(now_ms)
        if self._tournament and (latest := self._tournament.value) and latest is not self.tournament:
            self.tournament, self._heard_ms, self._boards = latest, now_ms, []

    @property
    def _shared_address(self) -> Address:
        """The address by which others reach the server, since this screen may have dialled loopback."""
        return links.shareable(self._address, self.info.value) if self.info.value else self._address

    def _all_boards(self) -> list[Board]:
        if self.tournament:
            # While it runs, a knockout's table would only take time from its bracket.
            self._boards = self._boards or boards_of(self.tournament, None)[: None if self.tournament.over else 1]
            return self._boards
        if self.room and self.room.value:
            return [_tally(self.room.value)]
        tables = [feed.value for feed in self._rankings.values() if feed.value and feed.value.players]
        return [*map(_rankings, tables)] or [
            BoardTable(tr("Rankings"), "", (), tr("No rankings yet. Join and find a match to be the first."))
        ]


def _rankings(rankings: Rankings) -> BoardTable:
    lines = zip(rankings.players, listed(rankings.players), strict=True)
    rows = [BoardRow(player.rank, name, figures.rating(player)) for player, name in lines]
    return BoardTable(figures.joined(tr("Rankings"), game_title(rankings.game)), tr("Rating"), rows)


def _tally(room: RoomView) -> BoardTable:
    def figure(member: Member) -> int:
        return room_score(room, member)[0]

    members = sorted(room.members, key=figure, reverse=True)
    rows = [
        BoardRow(
            1 + sum(figure(other) > figure(member) for other in members) if figure(members[0]) else None,
            name,
            str(figure(member)),
            tr("away") if member.away else tr("ready") if member.ready else "" if member.seated else tr("watching"),
            faded=member.away,
        )
        for member, name in zip(members, listed(members), strict=True)
    ]
    return BoardTable(
        tr("Next: {game}", game=game_title(room.game)), tr("Points") if room.by_place else tr("Wins"), rows
    )

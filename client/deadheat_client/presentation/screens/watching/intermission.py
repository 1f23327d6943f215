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
from deadheat_client.presentation.screens.watching.director import (
    BOARD_MS,
    PAGE_MS,
    tournament_route,
    tournaments_route,
)
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.billing import (
    LINGER_MS,
    Billing,
    featured,
    final_of,
    fixture_of,
    room_billing,
    tournament_billing,
)
from deadheat_protocol.text.people import listed, player_count
from deadheat_protocol.text.results import game_title
from deadheat_protocol.text.tournament_words import title_of
from deadheat_protocol.wire.api import Member, Rankings, RoomView

FOLLOW_MS = 700
_POLL_MS = 4000
_PODIUM_MS = 15_000


class IntermissionModel:
    """What a spectator sees between matches. It follows a room, a tournament, or else the whole server."""

    def __init__(
        self, model: Model, address: Address, room: str | None, tournament: str | None, *, roams: bool = False
    ) -> None:
        """With no code, one that `roams` follows a listed tournament whenever there is one."""
        self.code, self._model, self._address = room or tournament, model, address
        self.roams = roams and not self.code
        self._listed = Feed.of(model, address, tournaments_route, _POLL_MS)
        self._rooms = Feed.of(model, address, routes.rooms, _POLL_MS)
        self._in_progress_ms = 0.0
        self.info = Feed.of(model, address, routes.info, _POLL_MS)
        self.room = Feed.of(model, address, partial(routes.room, room), FOLLOW_MS) if room else None
        self._tournament: Feed[Tournament] | None = None
        if tournament:
            self._tournament = Feed.of(model, address, partial(tournament_route, tournament), FOLLOW_MS)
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
            return title_of(self.tournament)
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
    def is_unknown(self) -> bool:
        """Whether it follows a code of which the server has told nothing, so that nobody should be invited to it."""
        return bool(self.code) and not (self.tournament or (self.room and self.room.value))

    @property
    def shows_any_match(self) -> bool:
        """Whether the server's best match is wanted, and not only those of one room or tournament."""
        tournament = self.tournament
        return not self.code or bool(self.roams and tournament and (tournament.state == "open" or tournament.paused))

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
        feeds += () if self.code else self._rankings.values()
        return next((feed for feed in feeds if feed and feed.value is None), None)

    @property
    def pages(self) -> int:
        """How many pages it takes to show the first board."""
        return self._all_boards()[0].pages

    def status(self, now_ms: float) -> str:
        if self.info.failure or (self._tournament and self._tournament.failure and self.tournament):
            return tr("Waiting for the server at {server}", server=self._address)
        if self.is_unknown:
            return ""
        if self.tournament:
            final = None if self.tournament.over or self.tournament.paused else final_of(self.tournament)
            billing = tournament_billing(self.tournament, final) if final else Billing()
            if billing.champion or billing.series:
                return billing.champion or figures.joined(billing.series, billing.match_point)
            return str(general_outlook(self.tournament, now_ms - self._heard_ms))
        winner = room_winner(self.room.value) if self.room and self.room.value else None
        return winner or tr("Waiting for the next match")

    def billing(self, match_id: str) -> Billing | None:
        """What is at stake in a match, if it is known to belong to a tournament or a room."""
        listed = self._listed.value.tournaments if self._listed.value else ()
        for tournament in filter(None, (self.tournament, *listed)):
            if fixture := fixture_of(tournament, match_id):
                return tournament_billing(tournament, fixture)
        if self.room and self.room.value:
            return room_billing(self.room.value)
        rooms = self._rooms.value.rooms if self._rooms.value else ()
        return next((room_billing(room) for room in rooms if room.match == match_id), None)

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

    def look_around(self, now_ms: float) -> None:
        """Keep up with the listed tournaments and rooms, to which a match that was not reached by a code may belong."""
        if self.roams or not self.code:
            self._listed.update(now_ms)
            self._rooms.update(now_ms)

    def update(self, now_ms: float, *, in_match: bool = False) -> None:
        if self.roams:
            self._roam(now_ms)
        for_the_board = (self.info, *(() if self.code else self._rankings.values()))
        for feed in filter(
            None, (self.room, self._tournament, *(() if in_match and self.info.value else for_the_board))
        ):
            feed.update(now_ms)
        if self._tournament and (latest := self._tournament.value) and latest is not self.tournament:
            self.tournament, self._heard_ms, self._boards = latest, now_ms, []

    def _roam(self, now_ms: float) -> None:
        """Stay with a running tournament to its podium, and otherwise take up the one that is featured."""
        if self._listed.value is None:
            return
        listed, current = self._listed.value.tournaments, self.tournament
        if current and not current.over and any(each.tournament == self.code for each in listed):
            self._in_progress_ms = now_ms
            if current.state == "running":
                return
        best = featured(listed)
        stay_ms = 2 * _PODIUM_MS if best and best.state == "running" else LINGER_MS
        if current and current.state in ("running", "finished") and now_ms - self._in_progress_ms < stay_ms:
            return
        if (code := best.tournament if best else None) != self.code:
            self.code, self.tournament, self._heard_ms, self._boards = code, best, now_ms, []
            route = partial(tournament_route, code or "")
            self._tournament = Feed.of(self._model, self._address, route, FOLLOW_MS) if code else None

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

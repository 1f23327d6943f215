"""A server's rankings, a page at a time, and the player's own rank."""

from collections.abc import Sequence
from functools import partial

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.table import MEDALS
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.friends.circle import FriendsView
from deadheat_client.presentation.screens.games import game_tabs
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.ui.controls import Action, TableRow
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import NameTag, Row, Table, Text, Widget, muted
from deadheat_client.presentation.views import VIEWS
from deadheat_client.routes import Route
from deadheat_protocol.language import number, tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import Name, listed
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.api import Ranked, Rankings

_POLL_MS = 5000


class RankingsModel(Model):
    def __init__(self, app: App, address: Address, game: str | None = None, you: str | None = None) -> None:
        super().__init__(app)
        self.game = game or next(iter(VIEWS))
        self._address, self._you = address, you
        self._friends = FriendsView(self, address, lambda: self.set_game(self.game))
        self.page = Feed.of(self, address, self._page_route, _POLL_MS)
        self._yours = Feed.of(self, address, lambda: routes.player(you or "", self.game), _POLL_MS)
        self.pages = Pages(8, self.page.reload)

    def layout(self, now_ms: float) -> Screen:
        players = self.page.value.players if self.page.value else ()
        heads = tr("Rank"), tr("Player"), tr("Rating"), tr("Played"), tr("Won–drawn–lost")
        rows = map(self._row, players, listed(players, always_tagged=True))
        empty = tr(
            "Nobody has played a rated match of {game} here yet. Find a match to be the first.",
            game=game_title(self.game),
        )
        if self._friends.players:
            empty = tr(
                "Neither you nor your friends have played a rated match of {game} yet.", game=game_title(self.game)
            )
        return Page(
            tr("Rankings"),
            self.back,
            game_tabs(self.game, self.set_game),
            self._friends.choice,
            self.page.instead() or (Table(tr("Rankings"), heads, rows, keep=3) if players else muted(empty)),
            self.pages.pager(),
            any(line.provisional for line in players) and muted(figures.provisional_note()),
            status=not self._friends.players and self._own_rank(players),
            colour=theme.GOLD,
        )

    def _row(self, line: Ranked, name: Name) -> TableRow:
        colour = theme.GREEN if line.id == self._you else None
        return TableRow(
            "player",
            line.id,
            partial(self.open_player, line.id),
            Text(number(line.rank), "bold", MEDALS.get(line.rank, theme.MUTED)),
            NameTag(name, colour),
            Text(figures.rating(line), colour=theme.MUTED if line.provisional else theme.GOLD),
            muted(number(line.played)),
            muted(figures.record(line.won, line.drawn, line.lost)),
            colour=colour,
        )

    def _own_rank(self, on_page: Sequence[Ranked]) -> Widget | None:
        """Where the player stands, unless that is on the page or the rankings are empty."""
        if (yours := self._yours.value) is None or not on_page or any(line.id == self._you for line in on_page):
            return None
        if yours.held:
            return muted(tr("You are off the rankings while your play is held for review. A moderator can clear this."))
        if yours.standing is None:
            return muted(tr("You have no rank yet. One rated match from the queue gives you one."))
        label = tr(
            "You are {place}, at {rating}",
            place=figures.ordinal(yours.standing.rank),
            rating=figures.rating(yours.standing),
        )
        return Row(
            Action("own_rank", label, partial(self.turn_to, yours.standing.rank), colour=theme.GREEN), small=True
        )

    def set_game(self, game: str) -> None:
        self.game = game
        self.pages.set_total(0)
        self.page.reload()
        self._yours.reload()

    def turn_to(self, rank: int) -> None:
        self.pages.turn_to(max(rank - 1, 0) // self.pages.size)

    def open_player(self, player: str) -> None:
        self.app.push(PlayerModel(self.app, self._address, player, self.game, self._you))

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        if self.page.value:
            self.pages.set_total(self.page.value.total)
        # The Friends view costs the server a read for each friend, so it is not polled.
        if not (self._friends.players and self.page.value):
            self.page.update(now_ms)
        if self._you:
            self._yours.update(now_ms)

    def _page_route(self) -> Route[Rankings]:
        if players := self._friends.players:
            page = {"offset": self.pages.offset, "limit": self.pages.size}
            return routes.json_route(Rankings, "rankings", "among", game=self.game, players=players, **page)
        return routes.rankings(self.game, self.pages.offset, self.pages.size)

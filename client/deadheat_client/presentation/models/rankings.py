"""A server's rankings, a page at a time, and the player's own rank."""

from collections.abc import Sequence
from typing import NamedTuple

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.feed import Feed, Pages
from deadheat_client.presentation.models.model import App, Model
from deadheat_client.presentation.models.player import PlayerModel
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name
from deadheat_client.routes import Route
from deadheat_protocol.wire.api import Ranked, Rankings

_POLL_MS = 5000
_MEDALS = {1: theme.GOLD, 2: theme.TEXT, 3: theme.ORANGE}


class RankingRow(NamedTuple):
    rank: int
    name: Name
    you: bool
    provisional: bool
    cells: tuple[str, str, str]

    @property
    def medal(self) -> Colour:
        return _MEDALS.get(self.rank, theme.MUTED)


class RankingsModel(Model):
    title, headings = "Rankings", ("Rating", "Played", "Won-drawn-lost")

    def __init__(self, app: App, address: Address, game: str | None = None, you: str | None = None) -> None:
        super().__init__(app)
        self.game = game or next(iter(VIEWS))
        self._address, self._you = address, you
        self.page = Feed.of(self, "the rankings", address, self._page_route, _POLL_MS)
        self._yours = Feed.of(self, "your rank", address, lambda: routes.player(you or "", self.game), _POLL_MS)
        self.pages = Pages(9, self.page.reload)

    @property
    def rows(self) -> list[RankingRow]:
        return ranking_rows(self.page.value.players if self.page.value else (), self._you)

    @property
    def empty(self) -> str:
        game = wording.title(self.game)
        return f"Nobody has played a rated match of {game} here yet.\nFind a match to be the first."

    @property
    def footnote(self) -> str:
        return "? provisional: few recent matches" * any(row.provisional for row in self.rows)

    @property
    def your_row(self) -> RankingRow | None:
        standing = self._yours.value and self._yours.value.standing
        return ranking_rows([standing], self._you)[0] if standing else None

    @property
    def unranked(self) -> str:
        if self._yours.value and self._yours.value.held:
            return "You are off the rankings while your play is held for review. A moderator can clear this."
        known = self._yours.value is not None and self._yours.value.standing is None
        return "You have no rank yet. One rated match from the queue gives you one." * known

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
        self.page.update(now_ms)
        if self._you:
            self._yours.update(now_ms)

    def _page_route(self) -> Route[Rankings]:
        return routes.rankings(self.game, self.pages.offset, self.pages.size)


def ranking_rows(players: Sequence[Ranked], you: str | None) -> list[RankingRow]:
    return [
        RankingRow(
            p.rank, name, p.id == you, p.provisional, (wording.rating(p), str(p.played), f"{p.won}-{p.drawn}-{p.lost}")
        )
        for p, name in zip(players, wording.listed(players, always_tagged=True), strict=True)
    ]

"""A server's rankings, a page at a time, with the player's own rank under them."""

from collections.abc import Sequence
from functools import partial

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.app import App
from deadheat_client.window.feed import Feed
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.screens.player import PlayerScreen, rating_text
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_protocol.api import Ranked

_MEDALS = {1: theme.GOLD, 2: theme.TEXT, 3: theme.ORANGE}
_COLUMNS = {"Rating": 0.66, "Played": 0.78, "Won-drawn-lost": 0.985}
"""Where each column ends, as a share of a row."""


class RankingsScreen(Screen):
    def __init__(self, app: App, address: Address, game: str | None = None, you: str | None = None) -> None:
        super().__init__(app)
        self._address, self._you = address, you
        self._game = game or next(iter(VIEWS))
        self._total = 0
        api = Api(address)
        self._page = Feed(self, lambda: api.rankings(self._game, self._pager.offset, self._pager.per_page), 5000)
        self._yours = Feed(self, lambda: api.player(you or "", self._game, None), 5000)
        self._pager: Pager = Pager(9, self._page.reload)

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        self._page.update(now_ms)
        if self._you:
            self._yours.update(now_ms)

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Rankings", self.back, colour=theme.GOLD)
        games.draw_tabs(ui, self._game, self._set_game)
        table, page = Rect(BODY.x, BODY.y + 24, BODY.width, 480), self._page.value
        if page:
            self._total = page.total
        empty = f"Nobody has played a rated match of {games.title(self._game)} here yet.\nFind a match to be the first."
        boxes = self._pager.rows(ui, table, self._total, empty if page else "")
        if page is None:
            self._page.draw_absence(ui, table.move_to(height=430) if self._total else table, "the rankings")
        elif page.players:
            for heading, end in _COLUMNS.items():
                ui.caption(heading, (table.x + table.width * end, BODY.y + 4), anchor="midright")
            for player, box in zip(page.players, boxes, strict=False):
                ui.card(box, player.id, partial(self._open, player.id))
            draw_table(ui, boxes, page.players, self._you)
            if any(player.provisional for player in page.players):
                ui.text("? provisional: few recent matches", (table.x, table.bottom - 20), theme.SMALL, theme.MUTED)
        self._draw_yours(ui, Rect(BODY.x, table.bottom + 12, BODY.width, theme.CONTROL_HEIGHT))

    def _draw_yours(self, ui: Ui, box: Rect) -> None:
        yours = self._yours.value
        if yours and yours.standing:
            ui.card(box, "your rank", partial(self._turn_to, yours.standing.rank), theme.GREEN)
            draw_table(ui, [box], [yours.standing], self._you)
        elif yours:
            ui.paragraph("You have no rank yet. One rated match from the queue gives you one.", box, centred=True)

    def _set_game(self, game: str) -> None:
        self._game, self._pager.page, self._total = game, 0, 0
        self._page.reload()
        self._yours.reload()

    def _turn_to(self, rank: int) -> None:
        self._pager.page = max(rank - 1, 0) // self._pager.per_page
        self._page.reload()

    def _open(self, player: str) -> None:
        self.app.push(PlayerScreen(self.app, self._address, player, self._game, self._you))


def draw_table(stage: Stage, boxes: Sequence[Rect], players: Sequence[Ranked], you: str | None = None) -> None:
    """One line of the rankings in each box."""
    for player, box in zip(players, boxes, strict=False):
        ink = theme.GREEN if player.id == you else theme.TEXT
        medal = _MEDALS.get(player.rank, theme.MUTED)
        stage.text(str(player.rank), (box.x + 88, box.centery), colour=medal, anchor="midright", bold=True)
        draw_name(stage, player, (box.x + 112, box.centery), box.width * 0.57 - 120, ink, tagged=True)
        cells = rating_text(player), str(player.played), f"{player.won}-{player.drawn}-{player.lost}"
        inks = theme.MUTED if player.provisional else theme.GOLD, theme.MUTED, theme.MUTED
        for cell, colour, end in zip(cells, inks, _COLUMNS.values(), strict=True):
            stage.text(cell, (box.x + box.width * end, box.centery), colour=colour, anchor="midright")

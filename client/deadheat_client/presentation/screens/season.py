"""A server's season: this month's table or an earlier one."""

from functools import partial

from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.table import MEDALS
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.player import PlayerModel
from deadheat_client.presentation.ui.controls import Action, TableRow
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Child, NameTag, Row, Table, Text, muted
from deadheat_client.routes import Route, json_route
from deadheat_protocol.features.seasons import Season, SeasonLine
from deadheat_protocol.language import number, tr
from deadheat_protocol.text.people import Name, listed
from deadheat_protocol.text.results import isolated
from deadheat_protocol.text.season_words import EMPTY, HOW_IT_WORKS, season_name, shifted

_POLL_MS = 15_000


class SeasonPart(LobbyPart):
    @property
    def action(self) -> Action:
        return Action(
            "season",
            tr("Season"),
            self.lobby.opener(SeasonModel, self.visit.address, self.visit.your_id),
            icon=icons.CROWN,
        )


class SeasonModel(Model):
    def __init__(self, app: App, address: Address, you: str | None) -> None:
        super().__init__(app)
        self._address, self._you = address, you
        self._month: str | None = None
        """The month that the player has turned to. The server says which is the present one."""
        self.season = Feed.of(self, address, self._route, _POLL_MS)
        self.pages = Pages(8, self.season.reload)

    def layout(self, now_ms: float) -> Screen:
        season = self.season.value
        body = self._table(season) if season else self.season.instead()
        return Page(tr("Season"), self.back, body, muted(tr(HOW_IT_WORKS)), colour=theme.GOLD)

    def update(self, now_ms: float) -> None:
        if self.on_top:
            if self.season.value:
                self.pages.set_total(self.season.value.total)
            self.season.update(now_ms)

    def _table(self, season: Season) -> Child:
        names = listed(season.players, always_tagged=True)
        later = partial(self._turn_to, shifted(season.season, 1)) if season.over else None
        heading = Row(
            Action(
                "earlier",
                tr("Earlier"),
                partial(self._turn_to, shifted(season.season, -1)),
                icon=icons.LEFT,
                brief=True,
            ),
            Text(season_name(season.season), "bold"),
            Action("later", tr("Later"), later, icon=icons.RIGHT, brief=True),
            small=True,
        )
        if not season.players:
            return heading, muted(tr("Nobody earned points in this season.") if season.over else tr(EMPTY))
        champions = [
            Text(tr("Champion: {name}", name=isolated(name)), "large", theme.GOLD)
            for line, name in zip(season.players, names, strict=True)
            if season.over and line.rank == 1
        ]
        heads = tr("Rank"), tr("Player"), tr("Points"), tr("Daily"), tr("Tournaments"), tr("Wins")
        return (
            heading,
            champions,
            Table(tr("Season"), heads, map(self._row, season.players, names), keep=3),
            self.pages.pager(),
        )

    def _row(self, line: SeasonLine, name: Name) -> TableRow:
        colour = theme.GREEN if line.id == self._you else None
        return TableRow(
            "player",
            line.id,
            self.opener(PlayerModel, self._address, line.id, None, self._you),
            Text(number(line.rank), "bold", MEDALS.get(line.rank, theme.MUTED)),
            NameTag(name, colour),
            Text(number(line.points), "bold", theme.GOLD),
            *(muted(number(points)) for points in (line.daily, line.tournaments, line.wins)),
            colour=colour,
        )

    def _turn_to(self, month: str) -> None:
        self._month = month
        self.pages.set_total(0)
        self.season.reload()

    def _route(self) -> Route[Season]:
        path = ("seasons", self._month) if self._month else ("seasons",)
        return json_route(Season, *path, offset=self.pages.offset, limit=self.pages.size)

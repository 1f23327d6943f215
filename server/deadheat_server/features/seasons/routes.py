"""Seasons and trophies, as pages and as JSON."""

import asyncio
import re
from collections.abc import Hashable
from contextlib import suppress

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.seasons import PodiumPlace, Season, SeasonPlace, Trophies
from deadheat_protocol.language import sentence, tr_later
from deadheat_protocol.text import season_words
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.daily.board import Eligibility
from deadheat_server.features.seasons.feature import SeasonFeature
from deadheat_server.features.seasons.stored import months, named, read_table
from deadheat_server.features.seasons.table import Table, month_of
from deadheat_server.features.tournaments.feature import TournamentFeature
from deadheat_server.features.tournaments.log import SUMMARIES, read_summary
from deadheat_server.features.tournaments.view import as_moderated
from deadheat_server.web.answers import Page, json_answer, not_found
from deadheat_server.web.request import ID, Request
from deadheat_server.web.site import Site

LINES_A_PAGE = 50
MOST_SEASONS = 60
"""How many seasons back a profile's trophies go, and so how many tables stay in memory."""
MOST_PODIUMS = 12
_FRESH_MS = 10_000
"""How long a table is reused while a daily board may still be added to it."""
_DAY_MS = 86_400_000
_MONTH = re.compile(r"[1-9][0-9]{3}-(0[1-9]|1[0-2])")


class Seasons:
    """Seasons as visitors see them. Tables are worked out one at a time, off the loop, and kept until they change."""

    def __init__(self, site: Site, lobby: Lobby) -> None:
        self._site, self._lobby, self._feature = site, lobby, lobby.feature(SeasonFeature)
        self._tables: dict[str, tuple[Hashable, Table]] = {}
        self._tables_under = lobby.moderation
        self._months: tuple[Hashable, list[str]] = None, []
        self._working = asyncio.Lock()

    @property
    def current(self) -> str:
        return month_of(self._feature.wall_ms())

    async def months(self) -> list[str]:
        version = now_ms() // _FRESH_MS, len(self._feature.changes)
        if self._months[0] != version:
            self._months = version, await months(self._site.store, self._site.catalog)
        return self._months[1]

    async def season(self, month: str, offset: int, limit: int) -> Season:
        if not _MONTH.fullmatch(month):
            raise not_found(sentence("a season is named by its month, such as 2027-03"))
        lines = (await self._table(month)).lines if month in await self.months() else []
        players = await named(self._site.store, lines[offset : offset + limit], self._lobby.moderation)
        return Season(month, len(lines), players, over=month < self.current)

    async def trophies(self, player_id: str) -> Trophies:
        tables = {month: await self._table(month) for month in (await self.months())[:MOST_SEASONS]}
        podiums = sorted((each for table in tables.values() for each in table.podiums.get(player_id, ())), reverse=True)
        shown = [PodiumPlace(p.code, await self._title(p.code), p.place, p.official) for p in podiums[:MOST_PODIUMS]]
        seasons = tuple(
            SeasonPlace(month, line.rank, line.points, over=month < self.current)
            for month, table in tables.items()
            if (line := table.by_player.get(player_id))
        )
        daily_wins = sum(table.daily_wins[player_id] for table in tables.values())
        return Trophies(len(podiums), tuple(shown), daily_wins, seasons)

    async def _table(self, month: str) -> Table:
        async with self._working:
            site, moderation = self._site, self._lobby.moderation
            if moderation is not self._tables_under:
                self._tables, self._tables_under = {}, moderation
            settled = month < month_of(self._feature.wall_ms() - 3 * _DAY_MS)
            version = self._feature.changes[month], settled or now_ms() // _FRESH_MS
            cached = self._tables.pop(month, None)
            if cached is None or cached[0] != version:
                eligibility = Eligibility(moderation, bots=site.settings.public_url is None)
                cached = version, await read_table(site.store, month, site.catalog, eligibility)
            self._tables[month] = cached
            if len(self._tables) > MOST_SEASONS:
                del self._tables[next(iter(self._tables))]
            return cached[1]

    async def _title(self, code: str) -> str:
        """A tournament's title as it may be shown now. It is not in the tally, since moderation can take it away."""
        if runner := self._lobby.feature(TournamentFeature).runners.get(code):
            return runner.view(now_ms()).title
        with suppress(MalformedError):
            summary = read_summary(await self._site.store.document(SUMMARIES, code) or b"")
            return as_moderated(summary, self._lobby.moderation).title
        return code


def add_routes(site: Site, lobby: Lobby) -> None:
    site.menu[tr_later("Season")] = "/seasons"
    seasons = Seasons(site, lobby)

    @site.routes.get("/api/seasons")
    @site.routes.get("/api/seasons/{month}")
    async def season_json(request: Request, month: str | None = None) -> Page:
        return json_answer(
            await seasons.season(seasons.current if month is None else month, request.offset, request.limit)
        )

    @site.routes.get("/seasons")
    @site.routes.get("/seasons/{month}")
    async def season_page(request: Request, month: str | None = None) -> Page:
        season = await seasons.season(seasons.current if month is None else month, request.offset, LINES_A_PAGE)
        others = sorted({seasons.current, *await seasons.months()} - {season.season}, reverse=True)
        paging = {"offset": request.offset, "step": LINES_A_PAGE}
        return await site.render("season", request, season=season, others=others, words=season_words, **paging)

    @site.routes.get("/api/players/{id}/trophies")
    async def trophies_json(_: Request, player_id: str) -> Page:
        if not ID.fullmatch(player_id) or await site.store.player(player_id) is None:
            raise not_found(sentence("there is no such player"))
        return json_answer(await seasons.trophies(player_id))

    async def trophies_section(player_id: str) -> str:
        return await site.render_part("trophies", trophies=await seasons.trophies(player_id), words=season_words)

    site.pages.player_sections.append(trophies_section)

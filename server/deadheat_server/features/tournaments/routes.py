"""Tournaments as JSON, as pages and as CSV."""

import asyncio
import csv
import io
import unicodedata
from functools import partial

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.features.tournaments import Plan, Tournament, Tournaments
from deadheat_protocol.language import language, sentence, tr_later
from deadheat_protocol.names import shown_names
from deadheat_protocol.text import tournament_words
from deadheat_protocol.wire.api import ServerInfo
from deadheat_server.clock import now_ms
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.tournaments.feature import TournamentFeature
from deadheat_server.features.tournaments.log import SUMMARIES, read_summary
from deadheat_server.features.tournaments.view import as_moderated
from deadheat_server.web.answers import Page, RouteError, answer, json_answer, not_found
from deadheat_server.web.loading import loaded
from deadheat_server.web.pages import join_address
from deadheat_server.web.request import Request
from deadheat_server.web.shared_work import SharedWork
from deadheat_server.web.site import Site, web_url

SHARED_FROM_ENTRANTS = 32
SHARED_MS_AN_ENTRANT = 10
"""For each entrant beyond `SHARED_FROM_ENTRANTS`, a tournament's page and JSON are reused for this much longer."""
_MOST_ON_HOME_PAGE = 3
_FORMULA_SIGNS = ("=", "+", "-", "@")


class Views:
    """Tournaments as visitors see them. A large one is looked up and drawn once for all who ask at about one time."""

    def __init__(self, site: Site, lobby: Lobby) -> None:
        self._site, self._lobby = site, lobby
        self._views: SharedWork[Tournament] = SharedWork(_reuse_ms)
        self._tables: SharedWork[tuple[Tournament, str]] = SharedWork(lambda drawn: _reuse_ms(drawn[0]))

    async def listed(self) -> list[Tournament]:
        return (await loaded(self._lobby, TournamentFeature)).listed(now_ms())

    async def find(self, request: Request, typed_code: str) -> Tournament:
        code = await self._code(request, typed_code)
        return await self._views.get(code, partial(self._view, code))

    async def find_with_tables(self, request: Request, typed_code: str) -> tuple[Tournament, str]:
        """The tournament, and the HTML of the part of its page that grows with the entrants."""
        code = await self._code(request, typed_code)
        return await self._tables.get((code, language().code), partial(self._draw_tables, code))

    async def _code(self, request: Request, typed_code: str) -> str:
        try:
            code = (await loaded(self._lobby, TournamentFeature)).find(typed_code, request.address, now_ms())
        except RefusedError as error:
            raise RouteError(429, "too_many_guesses", str(error)) from error
        if code is None:
            raise not_found(sentence("no tournament has that code; check it with the organiser"))
        return code

    async def _view(self, code: str) -> Tournament:
        if runner := self._lobby.feature(TournamentFeature).runners.get(code):
            return runner.view(now_ms())
        summary = await self._site.store.document(SUMMARIES, code)
        try:
            return as_moderated(read_summary(summary or b""), self._lobby.moderation)
        except MalformedError as error:
            raise RouteError(503, "store_away", sentence("the server cannot read that tournament just now")) from error

    async def _draw_tables(self, code: str) -> tuple[Tournament, str]:
        tournament = await self._view(code)
        entrants = {standing.id: standing for standing in tournament.standings}
        return tournament, await self._site.render_part(
            "tournament_tables", t=tournament, entrants=entrants, played=tournament.played, words=tournament_words
        )


def add_routes(site: Site, lobby: Lobby) -> None:
    site.menu[tr_later("Tournaments")] = "/tournaments"
    views = Views(site, lobby)

    @site.routes.get("/api/tournaments")
    async def list_json(_: Request) -> Page:
        return json_answer(Tournaments(tuple(await views.listed())))

    @site.routes.get("/api/tournaments/{code}")
    async def one_json(request: Request, code: str) -> Page:
        return json_answer(await views.find(request, code))

    async def coming_up(_: Request) -> str:
        shown = tournament_words.coming_up(lobby.feature(TournamentFeature).listed(now_ms()), _MOST_ON_HOME_PAGE)
        return await site.render_part("tournaments_coming", tournaments=shown, words=tournament_words)

    site.pages.home_sections.append(coming_up)

    @site.routes.get("/calendar.ics")
    async def feed(request: Request) -> Page:
        scheduled = [
            (
                runner.view(now_ms()),
                record.plan,
                record.created.first_code or record.code,
                record.created.first_at or "",
            )
            for runner in (await loaded(lobby, TournamentFeature)).listed_runners()
            if (record := runner.record).plan.starts_at
        ]
        server = site.directory.info()
        url = web_url(join_address(site.settings, server.addresses, request.header("host")))
        return answer("text/calendar; charset=utf-8", await asyncio.to_thread(_calendar, scheduled, server, url))

    @site.routes.get("/tournaments")
    async def list_page(request: Request) -> Page:
        return await site.render("tournaments", request, tournaments=await views.listed(), words=tournament_words)

    @site.routes.get("/tournaments/{code}")
    async def one_page(request: Request, typed_code: str) -> Page:
        tournament, html = await views.find_with_tables(request, typed_code)
        return await site.render("tournament", request, t=tournament, tables=html, words=tournament_words)

    @site.routes.get("/tournaments/{code}/table.csv")
    async def table(request: Request, code: str) -> Page:
        tournament = await views.find(request, code)
        saved_as = ("Content-Disposition", f'attachment; filename="tournament-{tournament.tournament}.csv"')
        return answer("text/csv; charset=utf-8", await asyncio.to_thread(table_csv, tournament)).with_headers(saved_as)


def _calendar(scheduled: list[tuple[Tournament, Plan, str, str]], server: ServerInfo, site_url: str) -> bytes:
    # Import on first use, since icalendar would delay the server's start.
    from deadheat_server.features.tournaments.calendar import calendar  # noqa: PLC0415

    return calendar(scheduled, server, site_url)


def _reuse_ms(tournament: Tournament) -> int:
    return SHARED_MS_AN_ENTRANT * max(0, len(tournament.standings) - SHARED_FROM_ENTRANTS)


def table_csv(tournament: Tournament) -> bytes:
    text = io.StringIO()
    # Quote all text in the CSV, since some spreadsheets also split a line at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("place", "name", "points", "id", "bot", "attendance"))
    for standing, name in zip(tournament.standings, shown_names(tournament.standings), strict=True):
        bot = "yes" if standing.bot else "no"
        writer.writerow((standing.place, _as_text(name), standing.points, standing.id, bot, standing.attendance))
    # Excel reads a CSV file as UTF-8 only if it begins with a byte order mark.
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """Text as a safe CSV cell.

    A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
    """
    return f"'{cell}" if unicodedata.normalize("NFKC", cell).startswith(_FORMULA_SIGNS) else cell

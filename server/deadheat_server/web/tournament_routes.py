"""Tournaments as JSON, as pages and as CSV."""

import asyncio
import csv
import io
import unicodedata

from deadheat_protocol import tournament_words
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.names import shown_names
from deadheat_protocol.tournaments import Tournament, Tournaments
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.tournaments.feature import TournamentFeature
from deadheat_server.core.tournaments.log import PAST
from deadheat_server.runtime.clock import now_ms
from deadheat_server.web.answers import Page, RouteError, answer, json_answer, not_found
from deadheat_server.web.request import Request
from deadheat_server.web.site import Site

_LOADING_MS = 3000
_FORMULA_SIGNS = ("=", "+", "-", "@")


def add_tournament_routes(site: Site, feature: TournamentFeature) -> None:
    site.menu["Tournaments"] = "/tournaments"

    async def loaded() -> TournamentFeature:
        """A lobby reads its tournaments just after it starts to listen."""
        deadline_ms = now_ms() + _LOADING_MS
        while not feature.loaded:
            if now_ms() > deadline_ms:
                raise RouteError(503, "store_away", "tournaments are still being read from the store; try again soon")
            await asyncio.sleep(0.05)
        return feature

    async def find(request: Request, typed_code: str) -> Tournament:
        tournaments = await loaded()
        try:
            code = tournaments.find(typed_code, request.address, now_ms())
        except RefusedError as error:
            raise RouteError(429, "too_many_guesses", str(error)) from error
        if code is None:
            raise not_found("no tournament has that code; check it with the organiser")
        if runner := tournaments.runners.get(code):
            return runner.view(now_ms())
        try:
            return tournaments.past_view(code, [event.data for event in await site.store.events(PAST + code)])
        except MalformedError as error:
            raise RouteError(503, "store_away", "the server cannot read that tournament just now") from error

    @site.routes.get("/api/tournaments")
    async def list_json(_: Request) -> Page:
        return json_answer(Tournaments(tuple((await loaded()).listed(now_ms()))))

    @site.routes.get("/api/tournaments/{code}")
    async def one_json(request: Request, code: str) -> Page:
        return json_answer(await find(request, code))

    @site.routes.get("/tournaments")
    async def list_page(request: Request) -> Page:
        return await site.render(
            "tournaments", request, tournaments=(await loaded()).listed(now_ms()), words=tournament_words
        )

    @site.routes.get("/tournaments/{code}")
    async def one_page(request: Request, code: str) -> Page:
        tournament = await find(request, code)
        entrants = {standing.id: standing for standing in tournament.standings}
        return await site.render("tournament", request, t=tournament, entrants=entrants, words=tournament_words)

    @site.routes.get("/tournaments/{code}/table.csv")
    async def table(request: Request, code: str) -> Page:
        tournament = await find(request, code)
        saved_as = ("Content-Disposition", f'attachment; filename="tournament-{tournament.tournament}.csv"')
        return answer("text/csv; charset=utf-8", table_csv(tournament)).with_headers(saved_as)


def table_csv(tournament: Tournament) -> bytes:
    text = io.StringIO()
    # All text is quoted, since some spreadsheets also split a line at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(("place", "name", "points", "id", "bot", "attendance"))
    for standing, name in zip(tournament.standings, shown_names(tournament.standings), strict=True):
        bot = "yes" if standing.bot else "no"
        writer.writerow((standing.place, _as_text(name), standing.points, standing.id, bot, standing.attendance))
    # Excel takes a file for UTF-8 only if it begins with the mark.
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if unicodedata.normalize("NFKC", cell).startswith(_FORMULA_SIGNS) else cell

"""The daily challenge's page and JSON."""

import asyncio
from datetime import date
from functools import partial

from deadheat_protocol.features.daily import TRIES, Board, DayWinners, PastWinners, TryPace
from deadheat_protocol.language import sentence, tr_later
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.daily.board import Summary
from deadheat_server.features.daily.feature import DailyFeature
from deadheat_server.features.daily.stored import read_summary, summaries_of
from deadheat_server.store import Store
from deadheat_server.web.answers import Page, bad_parameter, json_answer, not_found
from deadheat_server.web.loading import loaded
from deadheat_server.web.player_ids import player_ids
from deadheat_server.web.request import ID, Request, quoted
from deadheat_server.web.shared_work import SharedWork
from deadheat_server.web.site import Site

LINES_A_PAGE = 20
WINNERS_SHOWN = 14


class Boards:
    """The daily boards of any date: from the lobby while it has that date in memory, and otherwise from its stored
    summary.
    """

    def __init__(self, store: Store, lobby: Lobby) -> None:
        self._store, self._lobby = store, lobby
        self._winners: SharedWork[PastWinners] = SharedWork()

    async def board(
        self, game: str, day_date: str, offset: int, limit: int, among: frozenset[str] = frozenset()
    ) -> Board:
        daily = await loaded(self._lobby, DailyFeature)
        eligibility = daily.eligibility
        if day := daily.days.by_date.get(day_date):
            scores = day.scores[game]
            if among:
                lines = scores.lines_among(eligibility, among)
                return Board(game, day_date, len(lines), lines[offset : offset + limit])
            return Board(game, day_date, scores.total(eligibility), scores.lines(eligibility, offset, limit))
        data = await self._store.document(summaries_of(game), day_date)
        return Board(
            game,
            day_date,
            *await asyncio.to_thread(lambda: read_summary(data).board(eligibility, offset, limit, among)),
        )

    async def winners(self, game: str, offset: int, limit: int) -> PastWinners:
        return await self._winners.get((game, offset, limit), partial(self._read_winners, game, offset, limit))

    async def _read_winners(self, game: str, offset: int, limit: int) -> PastWinners:
        daily = await loaded(self._lobby, DailyFeature)
        today, eligibility, owner = daily.days.date, daily.eligibility, summaries_of(game)
        newer = {day.date: summary for day in daily.days.unsummarised() if (summary := day.scores[game].summary()).ids}
        dates = sorted(
            (each for each in {*await self._store.document_names(owner), *newer} if each < today), reverse=True
        )
        page = dates[offset : offset + limit]
        stored = await self._store.documents(owner, page)

        def summary_of(day_date: str) -> Summary:
            return newer.get(day_date) or read_summary(stored.get(day_date))

        days = await asyncio.to_thread(
            lambda: [DayWinners(each, *summary_of(each).winners(eligibility)) for each in page]
        )
        return PastWinners(game, len(dates), tuple(day for day in days if day.players))


def add_routes(site: Site, lobby: Lobby) -> None:
    boards, daily = Boards(site.store, lobby), lobby.feature(DailyFeature)
    site.menu = {tr_later("Daily"): "/daily", **site.menu}
    site.archive.is_closed = daily.is_closed

    def game_of(request: Request) -> str:
        if not (game := request.game(site.catalog)):
            raise bad_parameter(f"say which game, with game= and one of {', '.join(site.catalog)}")
        return game

    def date_of(request: Request) -> str:
        typed = request.text("date") or daily.days.date
        try:
            return date.fromisoformat(typed).isoformat()
        except ValueError as error:
            raise bad_parameter(
                sentence("date cannot be '{typed}'; write it like {date}", typed=quoted(typed), date=daily.days.date)
            ) from error

    @site.routes.get("/api/daily")
    async def board(request: Request) -> Page:
        game, day_date = game_of(request), date_of(request)
        return json_answer(await boards.board(game, day_date, request.offset, request.limit, player_ids(request)))

    @site.routes.get("/api/daily/winners")
    async def winners(request: Request) -> Page:
        return json_answer(await boards.winners(game_of(request), request.offset, request.limit))

    @site.routes.get("/api/daily/pace/{id}")
    async def pace(_: Request, match_id: str) -> Page:
        """A daily try's scores over time. They are public at once, because they do not give the seed away."""
        stored = await site.store.stored_match(match_id) if ID.fullmatch(match_id) else None
        if stored is None or stored.result.daily is None:
            raise not_found(
                sentence("there is no try '{match_id}'; use a match from a daily board", match_id=quoted(match_id))
            )
        return json_answer(TryPace(match_id, stored.story.series[0]))

    @site.routes.get("/daily")
    async def page(request: Request) -> Page:
        game, today = request.game(site.catalog) or next(iter(site.catalog)), daily.days.date
        shown_date, offset = min(date_of(request), today), request.offset
        total = (await boards.board(game, shown_date, 0, 0)).total
        if offset >= total:
            offset = max(0, total - 1) // LINES_A_PAGE * LINES_A_PAGE
        return await site.render(
            "daily",
            request,
            board=await boards.board(game, shown_date, offset, LINES_A_PAGE),
            winners=await boards.winners(game, 0, WINNERS_SHOWN),
            today=today,
            left_minutes=daily.days.left_ms // 60_000,
            tries=TRIES,
            offset=offset,
            step=LINES_A_PAGE,
        )

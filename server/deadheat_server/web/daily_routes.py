"""The daily challenge's page and JSON."""

from datetime import date

from deadheat_protocol.daily import TRIES, TryPace
from deadheat_server.core.daily.challenges import DailyChallenges
from deadheat_server.web.answers import Page, bad_parameter, json_answer, not_found
from deadheat_server.web.daily_boards import DailyBoards
from deadheat_server.web.request import ID, Request, quoted
from deadheat_server.web.site import Site

LINES_A_PAGE = 20
WINNERS_SHOWN = 14


def add_daily_routes(site: Site, challenges: DailyChallenges) -> None:
    boards = DailyBoards(site.store, challenges)
    site.menu = {"Daily": "/daily", **site.menu}
    site.archive.is_closed = challenges.is_closed

    def game_of(request: Request) -> str:
        if not (game := request.game(site.catalog)):
            raise bad_parameter(f"say which game, with game= and one of {', '.join(site.catalog)}")
        return game

    def date_of(request: Request) -> str:
        typed = request.text("date") or challenges.days.date
        try:
            return date.fromisoformat(typed).isoformat()
        except ValueError as error:
            raise bad_parameter(f"date cannot be '{quoted(typed)}'; write it like {challenges.days.date}") from error

    @site.routes.get("/api/daily")
    async def board(request: Request) -> Page:
        return json_answer(await boards.board(game_of(request), date_of(request), request.offset, request.limit))

    @site.routes.get("/api/daily/winners")
    async def winners(request: Request) -> Page:
        return json_answer(await boards.winners(game_of(request), request.offset, request.limit))

    @site.routes.get("/api/daily/pace/{id}")
    async def pace(_: Request, match_id: str) -> Page:
        """It is open at once, because scores over time do not give the seed away."""
        stored = await site.store.stored_match(match_id) if ID.fullmatch(match_id) else None
        if stored is None or stored.result.daily is None:
            raise not_found(f"there is no try '{quoted(match_id)}'; use a match from a daily board")
        return json_answer(TryPace(match_id, stored.story.series[0]))

    @site.routes.get("/daily")
    async def page(request: Request) -> Page:
        game, today = request.game(site.catalog) or next(iter(site.catalog)), challenges.days.date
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
            left_minutes=challenges.days.left_ms // 60_000,
            tries=TRIES,
            offset=offset,
            step=LINES_A_PAGE,
        )

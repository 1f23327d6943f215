"""The rankings among a few players, such as someone's friends."""

from time import time

from deadheat_protocol.language import sentence
from deadheat_protocol.wire.api import Rankings
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import AddressBuckets
from deadheat_server.records import as_shown
from deadheat_server.web.answers import Page, RouteError, bad_parameter, json_answer
from deadheat_server.web.player_ids import player_ids
from deadheat_server.web.request import Request
from deadheat_server.web.site import Site

REQUESTS_A_MINUTE = 120
"""The limit for one address. Each request reads as many standings as it names players."""


def add_routes(site: Site, lobby: Lobby) -> None:
    allowed = AddressBuckets(REQUESTS_A_MINUTE, 60_000)

    @site.routes.get("/api/rankings/among")
    async def rankings_among(request: Request) -> Page:
        game, ids, offset, limit = request.game(site.catalog), player_ids(request), request.offset, request.limit
        if not game or not ids:
            raise bad_parameter("say which game and which players, with game= and players=")
        if not allowed.take(request.address, now_ms()):
            raise RouteError(429, "too_many_requests", sentence("That is enough for a moment; wait a few seconds."))
        lines = [line for each in sorted(ids) if (line := await site.store.standing(game, each, int(time())))]
        lines.sort(key=lambda line: line.rank)
        taken = await site.store.taken_names(ids)
        page = tuple(as_shown(line, taken) for line in lines[offset : offset + limit])
        return json_answer(Rankings(game=game, total=len(lines), players=page))

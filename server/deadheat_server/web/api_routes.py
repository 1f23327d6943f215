"""The JSON routes of the server itself, its matches and its players."""

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.match.replay import SUFFIX
from deadheat_protocol.wire.api import Players
from deadheat_server.web.answers import Page, answer, bad_parameter, json_answer
from deadheat_server.web.archive import Archive
from deadheat_server.web.directory import Directory
from deadheat_server.web.request import Request
from deadheat_server.web.routing import Routes


def add_api_routes(routes: Routes, archive: Archive, directory: Directory, catalog: Catalog) -> None:
    @routes.get("/api/server")
    async def server(_: Request) -> Page:
        return json_answer(directory.info())

    @routes.get("/api/live")
    async def live(_: Request) -> Page:
        return json_answer(directory.live())

    @routes.get("/api/rankings")
    async def rankings(request: Request) -> Page:
        if not (game := request.game(catalog)):
            raise bad_parameter(f"say which game, with game= and one of {', '.join(catalog)}")
        return json_answer(await archive.rankings(game, request.offset, request.limit))

    @routes.get("/api/matches")
    async def matches(request: Request) -> Page:
        return json_answer(await archive.matches(request.offset, request.limit, request.player_id("player")))

    @routes.get("/api/matches/{id}")
    async def match(request: Request, match_id: str) -> Page:
        return json_answer((await archive.stored_match(match_id, request.text("key"))).result)

    @routes.get("/api/matches/{id}/replay")
    async def replay(request: Request, match_id: str) -> Page:
        data = await archive.replay(match_id, request.text("key"))
        saved_as = ("Content-Disposition", f'attachment; filename="{match_id}{SUFFIX}"')
        return answer("application/octet-stream", data).with_headers(saved_as)

    @routes.get("/api/players")
    async def search(request: Request) -> Page:
        return json_answer(Players(await archive.search(request.search, request.limit)))

    @routes.get("/api/players/{id}")
    async def player(request: Request, player_id: str) -> Page:
        return json_answer(await archive.player(player_id, request.game(catalog), request.player_id("against")))

"""Which route answers a request."""

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import TextError, clean_code
from deadheat_protocol.replay import SUFFIX
from deadheat_server.config.settings import Settings
from deadheat_server.store import Store, StoreError
from deadheat_server.web.answers import Page, RouteError, answer, bad_parameter, json_answer, not_found, problem
from deadheat_server.web.archive import Archive
from deadheat_server.web.directory import Directory
from deadheat_server.web.pages import Pages
from deadheat_server.web.request import Request


class Site:
    """Every route but `/healthz` and `/metrics`."""

    def __init__(self, store: Store, directory: Directory, catalog: Catalog, settings: Settings) -> None:
        self._archive, self._directory, self._catalog = Archive(store, catalog), directory, catalog
        self._pages = Pages(self._archive, directory, catalog, settings)

    async def respond(self, target: str, host: str, address: str) -> Page:
        """`target` is the path and query, `host` the Host header, and `address` who is asking."""
        request = Request(target, host, address)
        for_people = request.segments[:1] != ["api"]
        try:
            return await (self._page(request) if for_people else self._api(request))
        except RouteError as error:
            refusal = error
        except StoreError:
            # The store's own message names hosts and paths, which are not the public's business.
            refusal = RouteError(503, "store_away", "rankings and results are away for the moment; try again soon")
        if for_people:
            return await self._pages.refusal(request, refusal)
        return problem(refusal.status, refusal.code, str(refusal))

    async def _page(self, request: Request) -> Page:
        match request.segments:
            case []:
                return await self._pages.home(request)
            case ["live"]:
                return await self._pages.live(request)
            case ["matches"]:
                return await self._pages.matches(request)
            case ["matches", match_id]:
                return await self._pages.match(request, match_id)
            case ["players", player_id]:
                return await self._pages.player(request, player_id)
            case ["static", name]:
                return await self._pages.asset(name)
        raise not_found("there is no such page; check the link")

    async def _api(self, request: Request) -> Page:
        match request.segments[1:]:
            case ["server"]:
                return json_answer(self._directory.info())
            case ["live"]:
                return json_answer(self._directory.live())
            case ["rooms"]:
                return json_answer(self._directory.rooms())
            case ["rooms", code]:
                return self._room(code, request.address)
            case ["rankings"]:
                if not (game := request.game(self._catalog)):
                    raise bad_parameter(f"say which game, with game= and one of {', '.join(self._catalog)}")
                return json_answer(await self._archive.rankings(game, request.offset, request.limit))
            case ["matches"]:
                player_id = request.player_id("player")
                return json_answer(await self._archive.matches(request.offset, request.limit, player_id))
            case ["matches", match_id]:
                return json_answer((await self._archive.stored_match(match_id)).result)
            case ["matches", match_id, "replay"]:
                replay = await self._archive.replay(match_id)
                saved_as = ("Content-Disposition", f'attachment; filename="{match_id}{SUFFIX}"')
                return answer("application/octet-stream", replay, more=(saved_as,))
            case ["players", player_id]:
                asked = request.game(self._catalog), request.player_id("against")
                return json_answer(await self._archive.player(player_id, *asked))
        raise not_found("there is no such route; /api/ has server, live, rooms, rankings, matches and players")

    def _room(self, typed: str, address: str) -> Page:
        try:
            room = self._directory.room(clean_code(typed), address)
        except TextError as error:
            raise bad_parameter(str(error)) from error
        except DeadHeatError as error:
            raise RouteError(429, "too_many_guesses", str(error)) from error
        if room is None:
            raise not_found("no room has that code; check it with the room's owner")
        return json_answer(room)

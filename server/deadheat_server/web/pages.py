"""The pages for people: what each one needs, gathered for its template."""

import asyncio
import re
from importlib import import_module
from typing import TYPE_CHECKING

from deadheat_protocol.catalog import Catalog
from deadheat_server.config.settings import Settings
from deadheat_server.store import StoreError
from deadheat_server.web.answers import Page, RouteError, answer, not_found
from deadheat_server.web.archive import Archive
from deadheat_server.web.directory import Directory
from deadheat_server.web.request import Request

if TYPE_CHECKING:
    from deadheat_server.web.rendering import Renderer

RANKS_A_PAGE = 20
RESULTS_A_PAGE = 20
RECENT_RESULTS = 8

_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
_LOOPBACK = re.compile(r"localhost|127\.[0-9.]+|\[::1\]|0\.0\.0\.0")


class Pages:
    def __init__(self, archive: Archive, directory: Directory, catalog: Catalog, settings: Settings) -> None:
        self._archive, self._directory, self._catalog, self._settings = archive, directory, catalog, settings
        self._renderer: asyncio.Task[Renderer] | None = None
        self._rendering = asyncio.Lock()

    async def home(self, request: Request) -> Page:
        try:
            newest = await self._archive.matches(0, RECENT_RESULTS)
            played = (result.game for result in newest.matches if result.rated and result.game in self._catalog)
            game = request.game(self._catalog) or next(played, None) or next(iter(self._catalog))
            rankings = await self._archive.rankings(game, request.offset, RANKS_A_PAGE)
        except StoreError:
            # The way to join and the live scores need no store.
            return await self._render("home", request, 503, live=self._directory.live(), rankings=None)
        shown = {"rankings": rankings, "newest": newest, "offset": request.offset, "step": RANKS_A_PAGE}
        return await self._render("home", request, live=self._directory.live(), **shown)

    async def live(self, request: Request) -> Page:
        """The part of the home page that it asks for again every second."""
        return await self._render("live", request, live=self._directory.live())

    async def matches(self, request: Request) -> Page:
        results = await self._archive.matches(request.offset, RESULTS_A_PAGE)
        return await self._render("matches", request, results=results, offset=request.offset, step=RESULTS_A_PAGE)

    async def match(self, request: Request, match_id: str) -> Page:
        return await self._render("match", request, report=await self._archive.stored_match(match_id))

    async def player(self, request: Request, player_id: str) -> Page:
        player = await self._archive.player(player_id, request.game(self._catalog))
        results = await self._archive.matches(request.offset, RESULTS_A_PAGE, player_id)
        paging = {"offset": request.offset, "step": RESULTS_A_PAGE}
        return await self._render("player", request, player=player, results=results, **paging)

    async def refusal(self, request: Request, error: RouteError) -> Page:
        return await self._render("refusal", request, error.status, error=error)

    async def asset(self, name: str) -> Page:
        if asset := (await self._loaded_renderer()).assets.get(name):
            # Links to it carry a digest of its content.
            return answer(*asset, cache="max-age=31536000, immutable")
        raise not_found("there is no such file; reload the page")

    async def _render(self, template: str, request: Request, status: int = 200, /, **values: object) -> Page:
        renderer, server = await self._loaded_renderer(), self._directory.info()
        address = join_address(self._settings, server.addresses, request.host)
        # One page a turn of the loop, so that many at once cannot hold up the tick.
        async with self._rendering:
            await asyncio.sleep(0)
            html = renderer.render(template, server=server, address=address, **values)
        return answer("text/html; charset=utf-8", html.encode(), status)

    async def _loaded_renderer(self) -> "Renderer":
        # Importing jinja2 and compiling the templates would delay the server's start, or many ticks.
        if self._renderer is None:
            load = asyncio.to_thread(lambda: import_module("deadheat_server.web.rendering").Renderer(self._catalog))
            self._renderer = asyncio.create_task(load)
        return await asyncio.shield(self._renderer)


def join_address(settings: Settings, lan_addresses: tuple[str, ...], host_header: str) -> str:
    """What to type after `deadheat join`: the address by which the visitor came, unless that is no use to others."""
    came_by = _HOST.fullmatch(host_header.lower())
    if settings.public_url:
        address = settings.public_url
    elif lan_addresses and (came_by is None or _LOOPBACK.fullmatch(came_by[1])):
        address = lan_addresses[0]
    elif came_by:
        address = came_by[0] + (":80" if settings.port == 80 and not came_by[2] else "")
    else:
        address = f"localhost:{settings.port}"
    # Some shells take square brackets for a pattern.
    return f'"{address}"' if "[" in address else address

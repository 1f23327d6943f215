"""The pages for people: what each one needs, gathered for its template."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.wire.api import Matches, Rankings
from deadheat_server.config.settings import Settings
from deadheat_server.store import StoreError
from deadheat_server.web.answers import Page
from deadheat_server.web.archive import Archive
from deadheat_server.web.directory import Directory
from deadheat_server.web.live_cards import LiveCards
from deadheat_server.web.request import Request
from deadheat_server.web.routing import Routes

RANKS_A_PAGE = 20
RESULTS_A_PAGE = 20
RECENT_RESULTS = 8
MOST_FOUND = 50

Listing = TypeVar("Listing", Matches, Rankings)

_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
_LOOPBACK = re.compile(r"localhost|127\.[0-9.]+|\[::1\]|0\.0\.0\.0")


class Pages:
    def __init__(
        self, archive: Archive, directory: Directory, catalog: Catalog, render: Callable[..., Awaitable[Page]]
    ) -> None:
        self._archive, self._directory, self._catalog, self._render = archive, directory, catalog, render
        self._live_cards = LiveCards(archive, directory)
        self.home_sections: list[Callable[[Request], Awaitable[str]]] = []
        """Features' HTML for the top of the home page. It must need no store, since that page does without."""
        self.player_sections: list[Callable[[str], Awaitable[str]]] = []
        """Features' HTML for a player's page, given their id."""

    def add_to(self, routes: Routes) -> None:
        routes.get("/")(self._home)
        routes.get("/live")(self._live)
        routes.get("/play")(self._play)

        routes.get("/matches")(self._matches)
        routes.get("/matches/{id}")(self._match)
        routes.get("/players")(self._search)
        routes.get("/players/{id}")(self._player)

    async def _home(self, request: Request) -> Page:
        render = partial(self._render, sections=[await section(request) for section in self.home_sections])
        try:
            newest = await self._archive.matches(0, RECENT_RESULTS)
            played = (result.game for result in newest.matches if result.rated and result.game in self._catalog)
            game = request.game(self._catalog) or next(played, None) or next(iter(self._catalog))
            rankings, offset = await _page_of(partial(self._archive.rankings, game), request.offset, RANKS_A_PAGE)
        except StoreError:
            # Show the home page even while the store is away, since the way to join and the live scores need none.
            return await render("home", request, 503, board=await self._live_cards.board(), rankings=None)
        shown = {"rankings": rankings, "newest": newest, "offset": offset, "step": RANKS_A_PAGE}
        return await render("home", request, board=await self._live_cards.board(), **shown)

    async def _live(self, request: Request) -> Page:
        """The live scores, which the home page's script fetches again every second."""
        return await self._render("live", request, board=await self._live_cards.board())

    async def _play(self, request: Request) -> Page:
        return await self._render("play", request, game=request.game(self._catalog))

    async def _matches(self, request: Request) -> Page:
        results, offset = await _page_of(self._archive.matches, request.offset, RESULTS_A_PAGE)
        return await self._render("matches", request, results=results, offset=offset, step=RESULTS_A_PAGE)

    async def _match(self, request: Request, match_id: str) -> Page:
        if running := self._directory.live_match(match_id):
            return await self._render("running", request, match=running)
        return await self._render("match", request, report=await self._archive.report(match_id))

    async def _player(self, request: Request, player_id: str) -> Page:
        player = await self._archive.player(player_id, request.game(self._catalog))
        theirs = partial(self._archive.matches, player_id=player_id)
        results, offset = await _page_of(theirs, request.offset, RESULTS_A_PAGE)
        paging = {"offset": offset, "step": RESULTS_A_PAGE, "ranks_a_page": RANKS_A_PAGE}
        sections = [await section(player.id) for section in self.player_sections]
        return await self._render("player", request, player=player, results=results, sections=sections, **paging)

    async def _search(self, request: Request) -> Page:
        """Search the rankings by name, or by rank if a number is typed."""
        text, game = request.search, request.game(self._catalog) or next(iter(self._catalog))
        rank = int(text) if text.isdecimal() and len(text) < 9 else 0
        ranked = (await self._archive.rankings(game, rank - 1, 1)).players if rank else ()
        found = await self._archive.search(text, MOST_FOUND)
        return await self._render("search", request, text=text, game=game, ranked=ranked, found=found, most=MOST_FOUND)


async def _page_of(read: Callable[[int, int], Awaitable[Listing]], offset: int, size: int) -> tuple[Listing, int]:
    """A page of a list, and its offset. A page past the end gives the last one."""
    listing = await read(offset, size)
    if offset < listing.total or not offset:
        return listing, offset
    offset = max(listing.total - 1, 0) // size * size
    return await read(offset, size), offset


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
    # Quote an IPv6 address in the command to type, since some shells take square brackets for a pattern.
    return f'"{address}"' if "[" in address else address

"""`/preview.png`, for any page, and the picture of each result."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from deadheat_protocol.text.results import place_lines
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.web.answers import Page, answer
from deadheat_server.web.request import Request
from deadheat_server.web.site import Site

_DRAWING = ThreadPoolExecutor(1, "previews")
"""Pictures are drawn one at a time, off the loop, so that no number of visitors can hold up the tick."""


def add_routes(site: Site, lobby: Lobby) -> None:
    @site.routes.get("/preview.png")
    async def logo(_: Request) -> Page:
        return await _drawn("logo")

    @site.routes.get("/matches/{id}/preview.png")
    async def scores(_: Request, match_id: str) -> Page:
        result = (await site.archive.stored_match(match_id)).result
        title = site.catalog[result.game].title if result.game in site.catalog else result.game
        return await _drawn("scores", title, tuple((line.marker, line.player.score) for line in place_lines(result)))


async def _drawn(picture: str, *facts: object) -> Page:
    # Import Pillow on first use, since it would delay the server's start.
    def draw() -> bytes:
        png: bytes = getattr(import_module("deadheat_server.features.previews.pictures"), picture)(*facts)
        return png

    return answer("image/png", await asyncio.get_running_loop().run_in_executor(_DRAWING, draw), cache="max-age=86400")

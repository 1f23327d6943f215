"""Every route but `/healthz` and `/metrics`, and what their functions share."""

import asyncio
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.language import sentence, speaking, tr_later
from deadheat_protocol.languages import load
from deadheat_server.config.settings import Settings
from deadheat_server.store import Store, StoreError
from deadheat_server.web.answers import Page, RouteError, answer, problem
from deadheat_server.web.api_routes import add_api_routes
from deadheat_server.web.archive import Archive
from deadheat_server.web.directory import Directory
from deadheat_server.web.home_screen import add_manifest
from deadheat_server.web.pages import Pages, join_address
from deadheat_server.web.request import Request
from deadheat_server.web.routing import Routes
from deadheat_server.web.static_files import StaticFiles
from deadheat_server.web.visitor_language import language_of, with_choice_kept

if TYPE_CHECKING:
    from deadheat_server.web.rendering import Renderer


_RENDERING = ThreadPoolExecutor(1, "pages")
"""Pages are rendered one at a time, off the loop, so that no number of visitors can hold up the tick."""


class Site:
    """The web site.

    A feature's `routes.py` adds to its `routes` and `menu`, and calls `render` with its own templates.
    """

    def __init__(
        self,
        store: Store,
        directory: Directory,
        catalog: Catalog,
        settings: Settings,
        feature_folders: Sequence[Path] = (),
    ) -> None:
        self.store, self.directory, self.catalog, self.settings = store, directory, catalog, settings
        self.archive = Archive(store, catalog)
        self.root = urlsplit(settings.public_url or "").path
        """Where a proxy has put the site, such as `/heat`. Every link begins with it."""
        self.menu = {tr_later("Rankings"): "/#archive", tr_later("Results"): "/matches", "TV": "/tv"}
        self.routes = Routes()
        self._files = StaticFiles(self.routes, feature_folders)
        self._feature_folders = feature_folders
        self._renderer: asyncio.Task[Renderer] | None = None
        add_manifest(self.routes, self._files, settings.name)
        add_api_routes(self.routes, self.archive, directory, catalog)
        self.pages = Pages(self.archive, directory, catalog, self.render)
        self.pages.add_to(self.routes)

    async def answer(self, request: Request) -> Page:
        if not request.for_people or request.segments[:1] in (["static"], ["bundle"]):
            return await self._answer(request)
        with speaking(load(language_of(request))):
            return with_choice_kept(await self._answer(request), request, self.root)

    async def _answer(self, request: Request) -> Page:
        # Some proxies pass the site's path prefix on, and some take it off, so both are accepted.
        if self.root and not self.routes.has(request.segments):
            request = request.below(self.root)
        try:
            return await self.routes.answer(request)
        except RouteError as error:
            refusal = error
        except StoreError:
            # Give the public a general message, since the store's own names hosts and paths.
            refusal = RouteError(
                503, "store_away", sentence("rankings and results are away for the moment; try again soon")
            )
        if request.for_people:
            return (await self.render("refusal", request, refusal.status, error=refusal)).with_headers(*refusal.headers)
        return problem(refusal.status, refusal.code, str(refusal)).with_headers(*refusal.headers)

    async def render(self, template: str, request: Request, status: int = 200, /, **values: object) -> Page:
        """Fill in `templates/TEMPLATE.html`."""
        server = self.directory.info()
        address = join_address(self.settings, server.addresses, request.header("host"))
        shared = {
            "server": server,
            "address": address,
            "site_url": web_url(address),
            "link": request.target,
            "menu": self.menu,
            "files": await self._files.links(),
        }
        html = await self.render_part(template, **shared | values)
        return answer("text/html; charset=utf-8", html.encode(), status)

    async def render_part(self, template: str, /, **values: object) -> str:
        """Fill in a template with these values alone. They must not change meanwhile, since a thread reads them."""
        renderer = await self._loaded_renderer()
        return await asyncio.get_running_loop().run_in_executor(
            _RENDERING, copy_context().run, renderer.render, template, values
        )

    async def _loaded_renderer(self) -> "Renderer":
        # Load the templates on first use, since importing jinja2 and compiling them would delay the server's start.
        def load() -> "Renderer":
            module = import_module("deadheat_server.web.rendering")
            renderer: Renderer = module.Renderer(self.catalog, self.root, self._feature_folders)
            return renderer

        if self._renderer is None:
            self._renderer = asyncio.create_task(asyncio.to_thread(load))
        return await asyncio.shield(self._renderer)


def web_url(join_address: str) -> str:
    """The root of the site as a browser opens it, without a final slash."""
    address = join_address.strip('"')
    url = "http" + address.removeprefix("ws") if "://" in address else f"http://{address}"
    return re.sub(r"\A(http://[^/]*):80(?=/|\Z)", r"\1", url)

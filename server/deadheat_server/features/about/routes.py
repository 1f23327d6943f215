"""`/about`: the owner's welcome, rules and contact."""

from deadheat_protocol.language import tr_later
from deadheat_server.config.about import read_about, welcome_of
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.web.answers import Page
from deadheat_server.web.request import Request
from deadheat_server.web.site import Site


def add_routes(site: Site, lobby: Lobby) -> None:
    paragraphs = read_about(site.settings.about)
    if paragraphs:
        site.menu[tr_later("About")] = "/about"

    @site.routes.get("/about")
    async def page(request: Request) -> Page:
        return await site.render("about", request, paragraphs=paragraphs, welcome=welcome_of(paragraphs))

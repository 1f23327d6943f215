"""The web app manifest, with which a phone puts the game on its home screen."""

from msgspec import json

from deadheat_protocol import palette
from deadheat_protocol.names import printable
from deadheat_server.web.answers import Page, answer
from deadheat_server.web.request import Request
from deadheat_server.web.routing import Routes
from deadheat_server.web.static_files import StaticFiles

_ICON_SIZES = 192, 512


def add_manifest(routes: Routes, files: StaticFiles, server_name: str) -> None:
    """Its links are relative, so that they hold wherever a proxy has put the site."""

    @routes.get("/app.webmanifest")
    async def manifest(_: Request) -> Page:
        links, black = await files.links(), "#" + bytes(palette.BLACK).hex()
        icons = [
            {"src": "." + links[f"icon-{size}.png"], "sizes": f"{size}x{size}", "purpose": "any maskable"}
            for size in _ICON_SIZES
        ]
        fields = {
            "name": printable(server_name),
            "short_name": "Dead Heat",
            "start_url": "./play",
            "scope": "./",
            "display": "fullscreen",
            "background_color": black,
            "theme_color": black,
            "icons": icons,
        }
        return answer("application/manifest+json", json.encode(fields), cache="no-cache")

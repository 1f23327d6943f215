"""The templates and the static files, in the colours and shapes of the palette."""

from hashlib import sha256
from importlib.resources import files
from time import time

from jinja2 import Environment, PackageLoader, StrictUndefined

from deadheat_protocol import palette
from deadheat_protocol.catalog import Catalog
from deadheat_protocol.names import printable, tag
from deadheat_protocol.results import Placing, Result
from deadheat_server.store.ratings.standings import DAY_S, PROVISIONAL_OVER, seconds_of
from deadheat_server.web import charts

_PACKAGE = "deadheat_server.web"
_CONTENT_TYPES = {
    "style.css": "text/css; charset=utf-8",
    "page.js": "text/javascript; charset=utf-8",
    "icon.svg": "image/svg+xml",
}
_COLOURS = ("black", "navy", "panel", "line", "muted", "text", "green", "cyan", "gold", "red", "magenta", "orange")
_MARKER_PX = 7


class Renderer:
    def __init__(self, catalog: Catalog) -> None:
        bodies = {name: (files(_PACKAGE) / "static" / name).read_bytes() for name in _CONTENT_TYPES}
        bodies["style.css"] += _palette_css().encode()
        self.assets = {name: (_CONTENT_TYPES[name], body) for name, body in bodies.items()}

        environment = Environment(
            loader=PackageLoader(_PACKAGE),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals.update(
            assets={name: f"/static/{name}?v={sha256(body).hexdigest()[:8]}" for name, body in bodies.items()},
            titles={game: rules.title for game, rules in catalog.items()},
            shapes=[" ".join(f"{x * _MARKER_PX:g},{y * _MARKER_PX:g}" for x, y in s) for s in palette.SEAT_SHAPES],
            provisional_over=PROVISIONAL_OVER,
            charts=charts,
        )
        environment.filters.update(
            printable=printable, tag=tag, ago=_ago, grouped="{:,}".format, signed=_signed, by_place=_by_place
        )
        self._templates = {name: environment.get_template(name) for name in environment.list_templates()}

    def render(self, template: str, **values: object) -> str:
        return self._templates[f"{template}.html"].render(values)


def _palette_css() -> str:
    variables = "".join(f"--{name}: rgb{getattr(palette, name.upper())}; " for name in _COLOURS)
    seats = "".join(f".seat-{seat} {{ --accent: rgb{colour}; }}\n" for seat, colour in enumerate(palette.SEAT_COLOURS))
    return f"\n:root {{ {variables}}}\n{seats}"


def _ago(timestamp: str) -> str:
    age_s = int(time()) - seconds_of(timestamp)
    if age_s >= 30 * DAY_S:
        return timestamp[:10]
    for unit, unit_s in (("d", DAY_S), ("h", 3600), ("min", 60)):
        if age_s >= unit_s:
            return f"{age_s // unit_s} {unit} ago"
    return "just now"


def _signed(change: float) -> str:
    return f"{round(change):+}".replace("-", "−")


def _by_place(result: Result) -> list[tuple[int, Placing]]:
    """Each seat and its player, the winner first."""
    return sorted(enumerate(result.players), key=lambda entry: entry[1].place or 0)

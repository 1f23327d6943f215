"""The templates, and what they may call."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import time

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from deadheat_protocol import palette
from deadheat_protocol.catalog import Catalog, traits_of
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import off_the_mark
from deadheat_protocol.names import printable, shown_names, shown_tags, tag
from deadheat_protocol.text import wording
from deadheat_server.store.ratings.standings import DAY_S, PROVISIONAL_OVER, seconds_of
from deadheat_server.web import charts

_MARKER_PX = 7


class Renderer:
    def __init__(self, catalog: Catalog, root: str, feature_folders: Sequence[Path]) -> None:
        environment = Environment(
            loader=FileSystemLoader([folder / "templates" for folder in (Path(__file__).parent, *feature_folders)]),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.globals.update(
            root=root,
            titles={game: rules.title for game, rules in catalog.items()},
            shapes=[" ".join(f"{x * _MARKER_PX:g},{y * _MARKER_PX:g}" for x, y in s) for s in palette.SEAT_SHAPES],
            provisional_over=PROVISIONAL_OVER,
            traits=partial(traits_of, catalog=catalog),
            charts=charts,
            wording=wording,
            off_the_mark=off_the_mark,
            shown_tags=shown_tags,
            marker=_marker,
            shown_names=shown_names,
        )
        environment.filters.update(
            printable=printable, tag=tag, ago=_ago, grouped="{:,}".format, signed=wording.signed, by_place=_by_place
        )
        self._templates = {name: environment.get_template(name) for name in environment.list_templates()}

    def render(self, template: str, values: dict[str, object]) -> str:
        return self._templates[f"{template}.html"].render(values)


def _ago(timestamp: str) -> str:
    age_s = int(time()) - seconds_of(timestamp)
    if age_s >= 30 * DAY_S:
        return timestamp[:10]
    for unit, unit_s in (("d", DAY_S), ("h", 3600), ("min", 60)):
        if age_s >= unit_s:
            return f"{age_s // unit_s} {unit} ago"
    return "just now"


def _marker(markers: Sequence[int], seat: int) -> int:
    """The number of the colour and shape that a seat is drawn with. Players keep those of their room."""
    return markers[seat] if seat < len(markers) else seat


def _by_place(result: Result) -> list[tuple[int, Placing]]:
    """Each seat of a result and its player, the winner first."""
    return sorted(enumerate(result.players), key=lambda entry: entry[1].place or 0)

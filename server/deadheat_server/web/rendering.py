"""The templates, and what they may call."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import time

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from deadheat_protocol import palette
from deadheat_protocol.catalog import Catalog, traits_of
from deadheat_protocol.language import language, number, tr, tr_later, written
from deadheat_protocol.languages import LANGUAGES
from deadheat_protocol.names import printable, shown_names, shown_tags, tag
from deadheat_protocol.text import close_calls, figures, results
from deadheat_protocol.text.tournament_words import title_of
from deadheat_server.store.ratings.standings import DAY_S, PROVISIONAL_OVER, seconds_of
from deadheat_server.web import charts
from deadheat_server.web.visitor_language import loading_words

_MARKER_PX = 7
_AGES = (tr_later("{count} d ago"), DAY_S), (tr_later("{count} h ago"), 3600), (tr_later("{count} min ago"), 60)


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
            figures=figures,
            result_words=results,
            calls=close_calls,
            language=language,
            tournament_title=title_of,
            languages=LANGUAGES,
            loading_words=loading_words,
            tr=_tr,
            trn=_trn,
            shown_tags=shown_tags,
            marker=results.marker_of,
            shown_names=shown_names,
        )
        environment.filters.update(printable=printable, tag=tag, ago=_ago, grouped=number, signed=figures.signed)
        self._templates = {name: environment.get_template(name) for name in environment.list_templates()}

    def render(self, template: str, values: dict[str, object]) -> str:
        return self._templates[f"{template}.html"].render(values)


def _ago(timestamp: str) -> str:
    age_s = int(time()) - seconds_of(timestamp)
    if age_s >= 30 * DAY_S:
        return timestamp[:10]
    for words, unit_s in _AGES:
        if age_s >= unit_s:
            return tr(words, count=age_s // unit_s)
    return tr("just now")


def _tr(message: str, /, **arguments: object) -> Markup:
    """`tr` for a template, whose arguments may be HTML. The message and any other arguments are escaped."""
    return escape(tr(message)).format_map(written(arguments))


def _trn(one: str, several: str, count: int, /, **arguments: object) -> Markup:
    return escape(language().translations.ngettext(one, several, count)).format_map(
        written({"count": count, **arguments})
    )

"""The podiums, daily wins and seasons on a player's profile."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.boards.table import MEDALS
from deadheat_client.presentation.ui.widgets import Child, Line, Text, muted, section
from deadheat_client.routes import Route, json_route
from deadheat_protocol.features.seasons import Trophies
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures, season_words

_MOST_LINES = 4


def trophies_route(player_id: str) -> Route[Trophies]:
    return json_route(Trophies, "players", player_id, "trophies")


def trophy_shelf(trophies: Trophies | None) -> Child:
    """A player's best seasons and latest podiums, or nothing if they have none."""
    if trophies is None or not (trophies.podiums or trophies.seasons):
        return None
    counts = figures.joined(
        season_words.podiums(trophies.podium_count) if trophies.podium_count else "",
        season_words.daily_wins(trophies.daily_wins) if trophies.daily_wins else "",
    )
    seasons = sorted(trophies.seasons, key=lambda each: (each.over, each.rank))[:_MOST_LINES]
    return section(
        tr("Trophies"),
        bool(counts) and muted(counts),
        (_line(season_words.season_name(each.season), season_words.season_place(each), each.rank) for each in seasons),
        (_line(printable(p.title), figures.ordinal(p.place), p.place) for p in trophies.podiums[:_MOST_LINES]),
    )


def _line(what: str, result: str, place: int) -> Line:
    return Line(Text(what), Text(result, "bold", MEDALS.get(place, theme.MUTED)))

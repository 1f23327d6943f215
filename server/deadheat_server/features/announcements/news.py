"""What counts as news, and its words."""

import re
from collections.abc import Sequence

from msgspec import Struct

from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.language import tr
from deadheat_protocol.names import Named, printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import player_count
from deadheat_protocol.text.results import game_title, isolated
from deadheat_protocol.text.season_words import season_name
from deadheat_protocol.text.tournament_words import summary, title_of

NOTICE_MS = 3_600_000
"""A scheduled tournament is announced this long before its start."""
WAITING_QUIET_S = 3600
KEPT_S = 60 * 86_400

_MOST_NAMED = 5
_LOOKALIKES = {ord(sign): ord(sign) + 0xFEE0 for sign in "@<>*_~`|[]\\#&/{}"}
"""The full-width twin of each sign that some chat service reads as a mention, as markup or as part of a link."""
_DOT_OF_A_HOST = re.compile(r"(?<=\w)\.(?=\w)")


class News(Struct, frozen=True):
    key: str
    text: str
    path: str
    """The page that tells more."""
    quiet_s: int = KEPT_S
    """For how long no other news with this key is sent."""
    follows: str | None = None
    """The key of news that must have been sent before. It keeps old results out of a chat that is newly set up."""
    from_anyone: bool = False
    """Whether any player can cause this news, so that its rate must be limited."""


def as_text(typed: str) -> str:
    """A player's name or title, made so that it pings nobody, formats nothing and links nowhere."""
    return isolated(_DOT_OF_A_HOST.sub("\u2024", printable(typed).translate(_LOOKALIKES)))


def of_tournament(tournament: Tournament) -> News | None:
    """The news of a listed tournament as it stands."""
    title, key = as_text(title_of(tournament)), f"tournament/{tournament.tournament}/{tournament.created_at}"
    if tournament.state == "open" and tournament.starts_at:
        if tournament.next_in_ms is None or tournament.next_in_ms > NOTICE_MS:
            return None
        text = tr("“{title}” starts in {time}.", title=title, time=figures.minutes(tournament.next_in_ms))
        text += f" {summary(tournament)}"
    elif tournament.state == "open":
        text = f"{tr('“{title}” is open for entries.', title=title)} {summary(tournament)}"
    elif tournament.state == "running":
        text = figures.joined(tr("“{title}” has started", title=title), player_count(len(tournament.standings)))
    elif winners := [each for each in tournament.standings if each.place == 1 and tournament.state == "finished"]:
        text = tr("“{title}” was won by {names}.", title=title, names=_names(winners))
    else:
        return None
    return News(
        f"{key}/{tournament.state}",
        text,
        f"/tournaments/{tournament.tournament}",
        follows=f"{key}/running" if tournament.over else None,
        from_anyone=not tournament.official,
    )


def of_daily(date: str, winners: dict[str, Sequence[Named]]) -> News:
    """`winners` is by game."""
    games = [f"{game_title(game)}: {_names(players)}" for game, players in winners.items()]
    heading = tr("The winners of the daily challenges of {date}:", date=date)
    return News(f"daily/{date}", "\n".join([heading, *games]), f"/daily?date={date}")


def of_season(month: str, champions: Sequence[Named]) -> News:
    text = tr("The season {month} was won by {names}.", month=season_name(month), names=_names(champions))
    return News(f"season/{month}", text, f"/seasons/{month}")


def of_waiting(games: Sequence[str]) -> News:
    text = tr("Someone is waiting for an opponent in {games}.", games=", ".join(map(game_title, games)))
    return News("waiting", text, f"/play?game={games[0]}", WAITING_QUIET_S)


def _names(players: Sequence[Named]) -> str:
    names = [as_text(player.name) for player in players[:_MOST_NAMED]]
    return ", ".join([*names, "…"] if len(players) > _MOST_NAMED else names)

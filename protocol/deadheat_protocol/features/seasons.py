"""Seasons and trophies, as their JSON gives them."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.features.tournaments import Code
from deadheat_protocol.match.results import Label, PlayerId

Month = Annotated[str, Meta(pattern=r"\A\d{4}-(0[1-9]|1[0-2])\Z")]


class SeasonLine(Struct, frozen=True):
    """One line of a season's table. `points` is the sum of the last three fields."""

    rank: int
    id: PlayerId
    name: Label
    bot: bool
    points: int
    daily: int
    tournaments: int
    wins: int


class Season(Struct, frozen=True):
    """The JSON of `/api/seasons/YYYY-MM`: one page of a month's table."""

    season: Month
    total: int
    players: tuple[SeasonLine, ...]
    over: bool


class PodiumPlace(Struct, frozen=True):
    tournament: Code
    title: Label
    place: int
    official: bool


class SeasonPlace(Struct, frozen=True):
    season: Month
    rank: int
    points: int
    over: bool


class Trophies(Struct, frozen=True):
    """The JSON of `/api/players/ID/trophies`. Its lists have the newest first."""

    podium_count: int = 0
    podiums: tuple[PodiumPlace, ...] = ()
    daily_wins: int = 0
    seasons: tuple[SeasonPlace, ...] = ()

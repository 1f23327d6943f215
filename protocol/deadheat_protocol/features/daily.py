"""The daily challenge: its limits, its messages and the bodies of its JSON routes."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.match.results import GameId, Label, MatchId, PlayerId
from deadheat_protocol.wire.messages import FromClient, FromServer, register

TRIES = 3

LONGEST_TRY_MS = 300_000
"""The time limit on a daily try at a game with no `timed_ms` trait. A person's game ends long before it."""

Date = Annotated[str, Meta(pattern=r"\A\d{4}-\d\d-\d\d\Z")]
"""A date in UTC, as YYYY-MM-DD."""


class BoardLine(Struct, frozen=True):
    """One line of a daily board: a player's best try. Equal scores share a rank."""

    rank: int
    id: PlayerId
    name: Label
    bot: bool
    score: int
    match: MatchId


class Board(Struct, frozen=True):
    """The JSON of `/api/daily`: one day's board in one game."""

    game: GameId
    date: Date
    total: int
    players: tuple[BoardLine, ...]


class DayWinners(Struct, frozen=True):
    """The winners of one day's daily challenge, and how many played it."""

    date: Date
    total: int
    players: tuple[BoardLine, ...]


class PastWinners(Struct, frozen=True):
    """`/api/daily/winners`, newest first. `total` counts the past days on which this game had a score."""

    game: GameId
    total: int
    days: tuple[DayWinners, ...]


class TryPace(Struct, frozen=True):
    """The JSON of `/api/daily/pace/MATCH`: each (time, new score) of a daily try."""

    match: MatchId
    series: tuple[tuple[int, int], ...]


class DailyGame(Struct, frozen=True):
    """Where one player stands in one of today's challenges."""

    game: GameId
    tries_left: int
    total: int
    """How many players are on today's daily board."""
    best: int | None
    rank: int | None
    """The player's rank on the daily board, or None if they have no score yet or are kept off it."""
    chase: BoardLine | None
    """The line of the daily board for the player to beat: the next place up, the last for a newcomer, and a leader's
    own.
    """


@register
class AskDaily(FromClient, tag="ask_daily", frozen=True):
    """Asks the lobby for a `Daily` message now, and whenever the player's tries change or the day does."""


@register
class StartTry(FromClient, tag="start_try", frozen=True):
    game: GameId


@register
class Daily(FromServer, tag="daily", frozen=True):
    date: Date
    left_ms: int
    """The time until the next day's challenges."""
    games: tuple[DailyGame, ...]
    key: Label
    """The player's key for the web routes that hide the replays of today's daily tries. Empty until the day's first
    try.
    """

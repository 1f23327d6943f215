"""The progress that follows a player from device to device: bests, streak and recent games."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from deadheat_protocol.match.results import GameId, MatchId
from deadheat_protocol.wire.messages import FromClient, FromServer, register

RECENT_GAMES = 100
MOST_BESTS = 32
BOT_PREFIX = "bot:"
GAMES_AT_ONCE = 8
"""How many games fit in one message from a client, beside the bests."""

Mode = Literal["solo", "timed", "daily", "versus"]
Outcome = Literal["won", "drawn", "lost"]
Days = Annotated[int, Meta(ge=0, le=100_000)]
Bests = Annotated[dict[Annotated[str, Meta(max_length=48)], int], Meta(max_length=MOST_BESTS)]

# The range of timestamps that every system can turn into a date.
EARLIEST_S, LATEST_S = 86_400, 32_000_000_000


class PlayedGame(Struct, frozen=True, array_like=True, gc=False):
    """One line of a player's history: a solo run, a daily try or a match."""

    at_s: Annotated[int, Meta(ge=EARLIEST_S, le=LATEST_S)]
    match: MatchId
    game: GameId
    mode: Mode
    score: int
    hits: int
    attempts: int
    mean_ms: int | None
    place: int = 1
    seats: int = 1
    outcome: Outcome | None = None
    """Whether a duel was won, drawn or lost. Other games have no outcome."""
    rival: Annotated[str, Meta(max_length=210)] | None = None
    """The opponent in a duel: a person's id, or `BOT_PREFIX` and a bot's name."""
    large_dot: bool = False
    challenge_day: date | None = None
    """The date of the daily challenge at which this was a try."""


class DayRun(Struct, frozen=True):
    """The latest run of days played in a row, and the length of the longest."""

    last_day: date | None = None
    days: Days = 0
    longest: Days = 0

    def joined(self, other: "DayRun") -> "DayRun":
        """The run of a player who played on the days of both. If there is a gap between the two, the later counts."""
        longest = max(self.longest, other.longest)
        if self.last_day is None or other.last_day is None:
            kept = self if self.last_day else other
            return DayRun(kept.last_day, kept.days, longest)
        earlier, later = (self, other) if self.last_day <= other.last_day else (other, self)
        apart = abs((self.last_day - other.last_day).days)
        days = min(100_000, max(later.days, earlier.days + apart)) if apart <= later.days else later.days
        return DayRun(later.last_day, days, max(longest, days))


@register
class AddProgress(FromClient, tag="add_progress", frozen=True):
    """Add to the account's progress. What it already has changes nothing."""

    bests: Bests = field(default_factory=dict)
    streak: DayRun = DayRun()
    games: Annotated[tuple[PlayedGame, ...], Meta(max_length=GAMES_AT_ONCE)] = ()


@register
class ShowProgress(FromClient, tag="show_progress", frozen=True):
    pass


@register
class Progress(FromServer, tag="progress", frozen=True):
    bests: Bests = field(default_factory=dict)
    streak: DayRun = DayRun()
    games: Annotated[tuple[PlayedGame, ...], Meta(max_length=RECENT_GAMES)] = ()
    """The latest games, oldest first."""

"""How the player is getting on, one game and one way of playing it at a time."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.models.feed import Feed, Pages
from deadheat_client.presentation.models.match.solo import best_name
from deadheat_client.presentation.models.model import App, Model
from deadheat_client.presentation.models.watching.replays import OpenReplayModel
from deadheat_client.presentation.progress_charts import draw_trend
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.progress.figures import Tally, Trend, accuracy_trend, bot_tallies, score_trend, timing_trend
from deadheat_client.progress.played import BOT_PREFIX, Mode, Played
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.names import printable

_MODES: dict[Mode, str] = {"solo": "Solo", "timed": "Timed", "daily": "Daily", "versus": "Versus"}
_INVITATIONS: dict[Mode, str] = {
    "solo": "Play solo, and each run is charted here.",
    "timed": "Play solo against the clock, and each run is charted here.",
    "daily": "Try a server's daily challenge, and each try is charted here.",
    "versus": "Play a bot or a person, and each match is charted here.",
}


class Chart(NamedTuple):
    title: str
    trend: Trend | None
    unit: str
    colour: Colour

    @property
    def description(self) -> str:
        """The chart in words, for a screen reader."""
        if self.trend is None:
            return f"{self.title}: nothing yet"
        return f"{self.title}: from {self.trend.points[0]:,.0f}{self.unit} to {self.trend.points[-1]:,.0f}{self.unit}"

    def paint(self, stage: Stage, box: Rect) -> None:
        draw_trend(stage, box, *self)


class HistoryRow(NamedTuple):
    match: str
    when: str
    what: str
    score: str
    replay: Callable[[], None]


class ProgressModel(Model):
    title = "Progress"
    no_bots = "Play a bot, and your record against it is kept here."

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.game: str = next(iter(VIEWS))
        self.mode: Mode = "solo"
        self.history: Feed[list[Played]] = Feed(
            self, "your history", partial(self.work, self.platform.history.everything)
        )
        self.pages = Pages(4)
        self.charts: list[Chart] = []
        self.bots: dict[str, Tally] = {}
        self._streak = self.platform.history.streak()
        self._games: list[Played] | None = None
        """Those of this game and mode, once the history has been read."""

    @property
    def modes(self) -> dict[Mode, str]:
        return {mode: label for mode, label in _MODES.items() if mode != "timed" or traits_of(self.game).timed_ms}

    @property
    def figures(self) -> list[tuple[str, str]]:
        games = self._games or []
        kept = (
            self.profile.best(best_name(self.game, timed=self.mode == "timed"))
            if self.mode in ("solo", "timed")
            else None
        )
        best = max([played.score for played in games] + ([] if kept is None else [kept]), default=None)
        return [
            ("Best", wording.NOTHING if best is None else f"{best:,}"),
            ("Played", f"{len(games):,}"),
            ("Streak", wording.counted(self._streak.days_on(date.today()), "day")),
            ("Longest", wording.counted(self._streak.longest, "day")),
        ]

    @property
    def empty(self) -> str:
        return f"Nothing here yet.\n{_INVITATIONS[self.mode]}"

    @property
    def rows(self) -> list[HistoryRow]:
        """The page on show, newest first."""
        games = self._games or []
        end = len(games) - self.pages.offset
        return [self._row(played) for played in reversed(games[max(0, end - self.pages.size) : end])]

    def set_game(self, game: str) -> None:
        self.game = game
        self.set_mode(self.mode if self.mode in self.modes else "solo")

    def set_mode(self, mode: Mode) -> None:
        self.mode, everything = mode, self.history.value or []
        games = self._games = [played for played in everything if played.game == self.game and played.mode == mode]
        kind = traits_of(self.game).timing(2 if mode == "versus" else 1)
        self.charts = [
            Chart("Score", score_trend(games), "", theme.GOLD),
            Chart(
                "Tap: − early, + late" if kind == "error" else wording.TIMING_LABELS[kind],
                timing_trend(games),
                " ms",
                theme.CYAN,
            ),
            Chart("Accuracy", accuracy_trend(games), "%", theme.GREEN),
        ]
        self.bots = {printable(name): tally for name, tally in bot_tallies(everything, self.game).items()}
        self.pages.set_total(len(games))
        self.pages.turn_to(0)

    def update(self, now_ms: float) -> None:
        self.history.update(now_ms)
        if self._games is None and (everything := self.history.value) is not None:
            if everything and everything[-1].game in VIEWS:
                self.game, self.mode = everything[-1].game, everything[-1].mode
            self.set_game(self.game)
            self.app.redraw()

    def _row(self, played: Played) -> HistoryRow:
        when = f"{datetime.fromtimestamp(played.at_s):%d %b %H:%M}"
        replay = self.opener(OpenReplayModel, match=played.match)
        return HistoryRow(played.match, when, _what_happened(played), f"{played.score:,}", replay)


def _what_happened(played: Played) -> str:
    if played.seats == 1:
        return f"{played.hits:,} of {played.attempts:,} hit"
    if played.outcome is None:
        return wording.rank_among(played.place, played.seats)
    if played.rival and played.rival.startswith(BOT_PREFIX):
        verb = {"won": "Beat", "drawn": "Drew with", "lost": "Lost to"}[played.outcome]
        return f"{verb} {printable(played.rival.removeprefix(BOT_PREFIX))}"
    return {"won": "Won a duel", "drawn": "Drew a duel", "lost": "Lost a duel"}[played.outcome]

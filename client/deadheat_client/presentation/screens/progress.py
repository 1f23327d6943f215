"""How the player is getting on, one game and one way of playing it at a time."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

from deadheat_client.address import Address, parse_address
from deadheat_client.presentation import theme
from deadheat_client.presentation.match.local import LOCAL_PREFIX
from deadheat_client.presentation.progress_charts import draw_trend
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.games import game_tabs
from deadheat_client.presentation.screens.match.solo import best_name, has_large_dot
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.ui.controls import Choice, TableRow, Toggle
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import (
    Columns,
    Panel,
    Picture,
    Table,
    Text,
    figure_list,
    muted,
    section,
    waiting,
)
from deadheat_client.presentation.views import VIEWS
from deadheat_client.progress.figures import Tally, Trend, accuracy_trend, bot_tallies, score_trend, timing_trend
from deadheat_client.progress.played import Mode, Played
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.progress import BOT_PREFIX
from deadheat_protocol.language import number, tr, tr_later, trn
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures

_MODES: dict[Mode, str] = {
    "solo": tr_later("Solo"),
    "timed": tr_later("Timed"),
    "daily": tr_later("Daily"),
    "versus": tr_later("Versus"),
}
_INVITATIONS: dict[Mode, str] = {
    "solo": tr_later("Nothing here yet. Play solo, and each run is charted here."),
    "timed": tr_later("Nothing here yet. Play solo against the clock, and each run is charted here."),
    "daily": tr_later("Nothing here yet. Try a server's daily challenge, and each try is charted here."),
    "versus": tr_later("Nothing here yet. Play a bot or a person, and each match is charted here."),
}


class Chart(NamedTuple):
    title: str
    trend: Trend | None
    write: Callable[[int], str]
    colour: Colour

    def picture(self) -> Picture | None:
        if (trend := self.trend) is None:
            return None
        first, last = (self.write(round(trend.points[index])) for index in (0, -1))
        label = tr("{chart}: from {first} to {last}", chart=self.title, first=first, last=last)
        return Picture(
            label, lambda stage, box: draw_trend(stage, box, self.title, trend, self.write, self.colour), (300, 170)
        )


class ProgressModel(Model):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.game: str = next(iter(VIEWS))
        self.mode: Mode = "solo"
        self.large_dot = has_large_dot(self.game, app)
        self._has_both_dots = False
        self.history: Feed[list[Played]] = Feed(self, partial(self.work, self.platform.history.everything))
        self.pages = Pages(5)
        self.charts: list[Chart] = []
        self.bots: dict[str, Tally] = {}
        self._is_kept: dict[str, bool] = {}
        self._streak = self.platform.history.streak()
        self._games: list[Played] | None = None
        """The games played of this game and mode, once the history has been read."""

    def layout(self, now_ms: float) -> Screen:
        if (games := self._games) is None:
            return Page(tr("Progress"), self.back, self.history.instead() or waiting(""))
        end = len(games) - self.pages.offset
        rows = map(self._row, reversed(games[max(0, end - self.pages.size) : end]))
        history = section(tr("History"), Table(tr("History"), ("", "", ""), rows, keep=3), self.pages.pager())
        tallies = [
            TableRow("", "", None, name, figures.record(each.won, each.drawn, each.lost))
            for name, each in self.bots.items()
        ]
        bots = Table(tr("Against bots"), (tr("Against bots"), tr("Won–drawn–lost")), tallies, wide=0, keep=2)
        return Page(
            tr("Progress"),
            self.back,
            Columns(
                game_tabs(self.game, self.set_game), Choice("mode", tr("Mode"), self.modes, self.mode, self.set_mode)
            ),
            self._has_both_dots and Toggle("large_dot", tr("Large dot"), self.large_dot, self.set_large_dot),
            Panel(figure_list(self.totals)),
            Columns((chart.picture() for chart in self.charts), least_em=15),
            Columns(history if games else muted(tr(_INVITATIONS[self.mode])), bool(tallies) and bots),
        )

    @property
    def modes(self) -> dict[Mode, str]:
        return {mode: tr(label) for mode, label in _MODES.items() if mode != "timed" or traits_of(self.game).timed_ms}

    @property
    def totals(self) -> list[tuple[str, str]]:
        games = self._games or []
        kept = (
            self.profile.best(best_name(self.game, timed=self.mode == "timed", large_dot=self.large_dot))
            if self.mode in ("solo", "timed")
            else None
        )
        best = max([played.score for played in games] + ([] if kept is None else [kept]), default=None)
        return [
            (tr("Best"), figures.NOTHING if best is None else number(best)),
            (tr("Played"), number(len(games))),
            (tr("Streak"), trn("{count} day", "{count} days", self._streak.days_on(date.today()))),
            (tr("Longest"), trn("{count} day", "{count} days", self._streak.longest)),
        ]

    def set_game(self, game: str) -> None:
        self.game = game
        self.set_mode(self.mode if self.mode in self.modes else "solo")

    def set_large_dot(self, large_dot: bool) -> None:
        self.large_dot = large_dot
        self.set_mode(self.mode)

    def set_mode(self, mode: Mode) -> None:
        self.mode, everything = mode, self.history.value or []
        games = [played for played in everything if played.game == self.game and played.mode == mode]
        # In versus the opponent decides the dot as much as the player does, so those matches are shown together.
        dots = {played.large_dot for played in games}
        self._has_both_dots = len(dots) > 1 and mode != "versus"
        if self._has_both_dots:
            games = [played for played in games if played.large_dot == self.large_dot]
        else:
            self.large_dot = True in dots if dots else has_large_dot(self.game, self.app)
        self._games = games
        kind = traits_of(self.game).timing(2 if mode == "versus" else 1)
        self.charts = [
            Chart(tr("Score"), score_trend(games), number, theme.GOLD),
            Chart(
                tr("Tap: − early, + late") if kind == "error" else figures.timing_label(kind),
                timing_trend(games),
                figures.milliseconds,
                theme.CYAN,
            ),
            Chart(tr("Accuracy"), accuracy_trend(games), "{}%".format, theme.GREEN),
        ]
        self.bots = {printable(name): tally for name, tally in bot_tallies(everything, self.game).items()}
        self.pages.set_total(len(games))
        self.pages.turn_to(0)

    def update(self, now_ms: float) -> None:
        self.history.update(now_ms)
        if self._games is None and (everything := self.history.value) is not None:
            if everything and everything[-1].game in VIEWS:
                last = everything[-1]
                self.game, self.mode, self.large_dot = last.game, last.mode, last.large_dot
            self.set_game(self.game)
            self.app.redraw()

    def _replay_of(self, played: Played) -> Callable[[], None] | None:
        """What opens a game's replay, if the profile has kept it or it was played on a server that can be asked."""
        if played.match not in self._is_kept:
            self._is_kept[played.match] = self.profile.load_replay(played.match) is not None
        if self._is_kept[played.match]:
            return self.opener(OpenReplayModel, match=played.match)
        was_online = played.mode in ("daily", "versus") and not played.match.startswith(LOCAL_PREFIX)
        server = self._only_server() if was_online else None
        return self.opener(OpenReplayModel, match=played.match, address=server) if server else None

    def _only_server(self) -> Address | None:
        """The history does not say where a game was played, so that is known only to a player of one server."""
        if self.platform.web:
            return self.platform.web.server
        with suppress(ValueError, DeadHeatError):
            (only,) = self.profile.recent_servers
            return parse_address(only)
        return None

    def _row(self, played: Played) -> TableRow:
        when, score = figures.moment(datetime.fromtimestamp(played.at_s)), Text(number(played.score), colour=theme.GOLD)
        replay = self._replay_of(played)
        return TableRow("replay", played.match, replay, muted(when), _what_happened(played), score)


def _what_happened(played: Played) -> str:
    if played.seats == 1:
        return tr("{hits} of {attempts} hit", hits=played.hits, attempts=played.attempts)
    if played.outcome is None:
        return figures.rank_among(played.place, played.seats)
    if played.rival and played.rival.startswith(BOT_PREFIX):
        words = {
            "won": tr_later("Beat {name}"),
            "drawn": tr_later("Drew with {name}"),
            "lost": tr_later("Lost to {name}"),
        }
        return tr(words[played.outcome], name=printable(played.rival.removeprefix(BOT_PREFIX)))
    return {"won": tr("Won a duel"), "drawn": tr("Drew a duel"), "lost": tr("Lost a duel")}[played.outcome]

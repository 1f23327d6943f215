"""Today's challenges on a server: where the player stands, the boards, and the past winners."""

from collections.abc import Callable
from datetime import date
from functools import partial
from math import ceil
from typing import NamedTuple

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.daily.tries import Tries
from deadheat_client.presentation.models.feed import Feed, Pages
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.watching.replays import OpenReplayModel
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name, counted
from deadheat_client.routes import Route, json_route
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.features.daily import TRIES, AskDaily, Board, Daily, DailyGame, PastWinners

_POLL_MS = 5000
_ROWS = 8


class BoardRow(NamedTuple):
    lead: str
    """A rank, or the date of a win."""
    rank: int
    name: Name
    you: bool
    score: str
    open: Callable[[], None] | None
    """The try's replay, or a past day's board."""


class DailyModel(Model):
    title, refresh_ms = "Daily challenge", 10_000

    def __init__(self, app: App, tries: Tries, game: str | None = None) -> None:
        super().__init__(app)
        self.game = game if game in VIEWS else next(iter(VIEWS))
        self.shows_winners = False
        self._tries, self._visit = tries, tries.visit
        self._board = Feed.of(self, "the board", tries.visit.address, self._board_route, _POLL_MS)
        self._winners = Feed.of(self, "the past winners", tries.visit.address, self._winners_route)
        self.pages = Pages(_ROWS, self._reload)
        self._past_date: str | None = None
        self._known_board: Board | None = None
        self._visit.keep_requesting(AskDaily())

    @property
    def standing(self) -> DailyGame | None:
        return self._tries.standing(self.game)

    @property
    def rules(self) -> str:
        timed_ms = traits_of(self.game).timed_ms
        length = f"{timed_ms // 1000} seconds" if timed_ms else "A solo game"
        return f"{length}, the same for everyone. The best of your {TRIES} tries stands."

    @property
    def your_best(self) -> str:
        return self._tries.best(self.game)

    @property
    def play(self) -> Action:
        now, standing = self._visit.now, self.standing
        if now.phase != "online":
            return Action("Connecting…", None)
        if standing is None:
            return Action("One moment…" if not self._tries.daily else "Not on this server", None)
        if self._tries.starting:
            return Action("Starting…", None)
        if not standing.tries_left:
            return Action("No tries left today", None)
        return Action(f"Play try {TRIES - standing.tries_left + 1} of {TRIES}", partial(self._tries.start, self.game))

    @property
    def next_day(self) -> str:
        if (daily := self._tries.daily) is None:
            return ""
        left_ms = self._visit.heard_ms(Daily) + daily.left_ms - self.platform.now_ms()
        hours, minutes = divmod(max(0, ceil(left_ms / 60_000)), 60)
        return f"Next challenge in {hours} h {minutes} min"

    @property
    def lists(self) -> dict[bool, str]:
        """The two things that the list can show, by `shows_winners`."""
        return {False: _day_name(self._past_date) if self._past_date else "Today", True: "Past winners"}

    @property
    def feed(self) -> Feed[Board] | Feed[PastWinners]:
        return self._winners if self.shows_winners else self._board

    @property
    def rows(self) -> list[BoardRow]:
        return self._winner_rows() if self.shows_winners else self._board_rows()

    @property
    def empty(self) -> str:
        if self.shows_winners:
            return "No winners yet.\nThe first is named at midnight UTC."
        return f"Nobody is on today's {wording.title(self.game)} board yet.\nSet the score to beat."

    @property
    def footnote(self) -> str:
        if not self.rows:
            return ""
        if self.shows_winners:
            return "Pick a day to see its board"
        return "Pick a line to watch its replay" if self._replays_are_open else "Replays open when your tries are used"

    def set_game(self, game: str) -> None:
        self.game = game
        self._show(self.shows_winners, None)

    def set_list(self, shows_winners: bool) -> None:
        self._show(shows_winners, None)

    def show_today(self, game: str) -> None:
        self.shows_winners = False
        self.set_game(game)

    def update(self, now_ms: float) -> None:
        if not self.on_top:
            return
        self.feed.update(now_ms)
        if shown := self.feed.value:
            self.pages.set_total(shown.total)
        if self._board.value and self._board.value != self._known_board:
            # Others' scores move the player's rank, and the lobby says so only when it is asked.
            self._known_board = self._board.value
            self._visit.keep_requesting(AskDaily())

    def entered(self) -> None:
        self._reload()

    def back(self) -> None:
        if self._past_date:
            self.set_list(shows_winners=True)
        else:
            self.close()

    def closed(self) -> None:
        self._visit.stop_requesting(AskDaily)

    @property
    def _replays_are_open(self) -> bool:
        return bool(self._past_date or (self.standing and not self.standing.tries_left))

    def _show(self, shows_winners: bool, past_date: str | None) -> None:
        self.shows_winners, self._past_date = shows_winners, past_date
        self.pages.set_total(0)
        self._reload()

    def _reload(self) -> None:
        self._board.reload()
        self._winners.reload()

    def _board_route(self) -> Route[Board]:
        return json_route(Board, "daily", game=self.game, date=self._past_date, offset=self.pages.offset, limit=_ROWS)

    def _winners_route(self) -> Route[PastWinners]:
        return json_route(PastWinners, "daily", "winners", game=self.game, offset=self.pages.offset, limit=_ROWS)

    def _board_rows(self) -> list[BoardRow]:
        lines, rows = self._board.value.players if self._board.value else (), []
        key = daily.key if (daily := self._tries.daily) else None
        for line, name in zip(lines, wording.listed(lines, always_tagged=True), strict=True):
            you = line.id == self._visit.your_id
            replay = self.opener(OpenReplayModel, match=line.match, address=self._visit.address, key=key)
            may_open = you or self._replays_are_open
            rows.append(BoardRow(str(line.rank), line.rank, name, you, f"{line.score:,}", replay if may_open else None))
        return rows

    def _winner_rows(self) -> list[BoardRow]:
        days = [day for day in (self._winners.value.days if self._winners.value else ()) if day.players]
        names = wording.listed([day.players[0] for day in days], always_tagged=True)
        rows = []
        for day, name in zip(days, names, strict=True):
            you = any(line.id == self._visit.your_id for line in day.players)
            score = f"{day.players[0].score:,}" + f", tied by {counted(len(day.players) - 1, 'other')}" * (
                len(day.players) > 1
            )
            rows.append(BoardRow(_day_name(day.date), 1, name, you, score, partial(self._show, False, day.date)))
        return rows


def _day_name(text: str) -> str:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return text
    return f"{day.day} {day:%b}"

"""Today's challenges on a server: where the player stands, the boards, and the past winners."""

from collections.abc import Callable
from functools import partial
from math import ceil

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.boards.table import MEDALS
from deadheat_client.presentation.screens.daily.tries import Tries
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.friends.circle import FriendsView
from deadheat_client.presentation.screens.games import game_tabs, thumbnail
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.settings import player_row
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.ui.controls import Action, Choice, TableRow
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, NameTag, Panel, Row, Stack, Table, Text, muted
from deadheat_client.presentation.views import VIEWS
from deadheat_client.routes import Route, json_route
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.features.daily import TRIES, AskDaily, Board, Daily, DailyGame, PastWinners
from deadheat_protocol.language import number, tr, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import game_title

_POLL_MS = 5000
_ROWS = 7


class DailyModel(Model):
    refresh_ms = 10_000

    def __init__(self, app: App, tries: Tries, game: str | None = None) -> None:
        super().__init__(app)
        self.game = game if game in VIEWS else next(iter(VIEWS))
        self.shows_winners = False
        self._tries, self._visit = tries, tries.visit
        self._board = Feed.of(self, tries.visit.address, self._board_route, _POLL_MS)
        self._winners = Feed.of(self, tries.visit.address, self._winners_route)
        self.pages = Pages(_ROWS, self._reload)
        self._friends = FriendsView(self, tries.visit.address, lambda: self._show(False, self._past_date))
        self._past_date: str | None = None
        self._known_board: Board | None = None
        self._visit.keep_requesting(AskDaily())

    @property
    def standing(self) -> DailyGame | None:
        return self._tries.standing(self.game)

    @property
    def path(self) -> str:
        return f"/daily?game={self.game}"

    def layout(self, now_ms: float) -> Screen:
        timed_ms, scored = traits_of(self.game).timed_ms, self.standing and self.standing.best is not None
        rules = tr("A solo game, the same for everyone. The best of your {tries} tries stands.", tries=TRIES)
        if timed_ms:
            rules = tr(
                "{seconds} seconds, the same for everyone. The best of your {tries} tries stands.",
                seconds=timed_ms // 1000,
                tries=TRIES,
            )
        best = Text(self._tries.best(self.game), "bold", theme.GOLD if scored else theme.MUTED)
        today = Panel(thumbnail(self.game, 150), rules, best, muted(self._next_day(now_ms)), centred=True)
        lists = {
            False: figures.iso_day_name(self._past_date) if self._past_date else tr("Today"),
            True: tr("Past winners"),
        }
        rows = self._winner_rows() if self.shows_winners else self._board_rows()
        table = Table(lists[self.shows_winners], ("", "", "", ""), rows, keep=4), muted(self._footnote)
        board = Stack(
            Choice("list", tr("List"), lists, self.shows_winners, self.set_list),
            not self.shows_winners and self._friends.choice,
            self.feed.instead() or (table if rows else muted(self._empty)),
            self.pages.pager(),
        )
        return Page(
            tr("Daily challenge"),
            self.back,
            game_tabs(self.game, self.set_game),
            Columns(today, board, least_em=15, weights=(1, 1.5)),
            bool(self.platform.web) and player_row(self),
            actions=self.play,
            colour=theme.GOLD,
        )

    @property
    def play(self) -> Action:
        standing, run = self.standing, None
        if self._visit.now.phase != "online":
            label = tr("Connecting…")
        elif standing is None:
            label = tr("Not on this server") if self._tries.daily else tr("One moment…")
        elif self._tries.starting:
            label = tr("Starting…")
        elif not standing.tries_left:
            label = tr("No tries left today")
        else:
            label = tr("Play try {number} of {tries}", number=TRIES - standing.tries_left + 1, tries=TRIES)
            run = partial(self._tries.start, self.game)
        return Action("play", label, run, "primary", icon=icons.PLAY if run else None)

    def _next_day(self, now_ms: float) -> str:
        if (daily := self._tries.daily) is None:
            return ""
        hours, minutes = divmod(max(0, ceil((self._visit.heard_ms(Daily) + daily.left_ms - now_ms) / 60_000)), 60)
        return tr("Next challenge in {hours} h {minutes} min", hours=hours, minutes=minutes)

    @property
    def feed(self) -> Feed[Board] | Feed[PastWinners]:
        return self._winners if self.shows_winners else self._board

    @property
    def _empty(self) -> str:
        if self.shows_winners:
            return tr("The first winner is named at midnight UTC.")
        if self._friends.players:
            return tr("Neither you nor your friends have a score on this board.")
        return tr("Nobody has tried today's {game} yet. Set the score to beat.", game=game_title(self.game))

    @property
    def _footnote(self) -> str:
        if self.shows_winners:
            return tr("Pick a day to see its board")
        return (
            tr("Pick a line to watch its replay")
            if self._replays_are_open
            else tr("Replays open when your tries are used")
        )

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
        page = {"offset": self.pages.offset, "limit": _ROWS}
        return json_route(Board, "daily", game=self.game, date=self._past_date, players=self._friends.players, **page)

    def _winners_route(self) -> Route[PastWinners]:
        return json_route(PastWinners, "daily", "winners", game=self.game, offset=self.pages.offset, limit=_ROWS)

    def _board_rows(self) -> list[TableRow]:
        lines, rows = self._board.value.players if self._board.value else (), []
        key = daily.key if (daily := self._tries.daily) else None
        for line, name in zip(lines, listed(lines, always_tagged=True), strict=True):
            colour = theme.GREEN if line.id == self._visit.your_id else None
            replay = self.opener(OpenReplayModel, match=line.match, address=self._visit.address, key=key)
            rank = Text(number(line.rank), "bold", MEDALS.get(line.rank, theme.MUTED))
            profile = profile_opener(self, self._visit.address, line.id, self.game)
            cells = (
                rank,
                NameTag(name, colour),
                Text(number(line.score), colour=theme.GOLD),
                _profile_button(profile, line.id),
            )
            row_id, run = ("try", replay) if colour or self._replays_are_open else ("player", profile)
            rows.append(TableRow(row_id, line.id, run, cells, colour=colour))
        return rows

    def _winner_rows(self) -> list[TableRow]:
        days, rows = [day for day in (self._winners.value.days if self._winners.value else ()) if day.players], []
        for day in days:
            colour = theme.GREEN if any(line.id == self._visit.your_id for line in day.players) else None
            first, tied = listed(day.players, always_tagged=True)[0], len(day.players) - 1
            ties = bool(tied) and muted(trn("and {count} other", "and {count} others", tied))
            score = Text(number(day.players[0].score), colour=theme.GOLD)
            profile = profile_opener(self, self._visit.address, first.id, self.game)
            cells = (
                figures.iso_day_name(day.date),
                Stack(NameTag(first, colour), ties, tight=True),
                score,
                _profile_button(profile, day.date),
            )
            rows.append(TableRow("day", day.date, partial(self._show, False, day.date), cells, colour=colour))
        return rows


def _profile_button(opener: Callable[[], None], subject: str) -> Row:
    """The way to a profile from a row that leads to a replay or a board."""
    return Row(Action("profile", tr("Profile"), opener, icon=icons.PERSON, subject=subject, brief=True), small=True)

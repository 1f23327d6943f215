"""A player's profile on a server: rating, record against you, and the matches behind them."""

from collections.abc import Sequence
from functools import partial

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.match.chart import draw_rating_chart
from deadheat_client.presentation.screens.challenge import challenge_actions
from deadheat_client.presentation.screens.feed import Feed, Pages
from deadheat_client.presentation.screens.friends.circle import friend_action
from deadheat_client.presentation.screens.games import accent_of, game_tabs
from deadheat_client.presentation.screens.ghosts.actions import profile_actions, run_record_section
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.report_player import report_action
from deadheat_client.presentation.screens.trophies import trophies_route, trophy_shelf
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.ui.controls import Card
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import (
    Child,
    Columns,
    Line,
    NameTag,
    Panel,
    Picture,
    Row,
    Stack,
    Text,
    muted,
    section,
)
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.language import number, tr
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed, player_count
from deadheat_protocol.text.results import ending, game_title, rating_change
from deadheat_protocol.wire.api import PlayerPage


class PlayerModel(Model):
    def __init__(self, app: App, address: Address, player: str, game: str | None, you: str | None) -> None:
        """With no game, the profile opens on the one that the server calls the player's own."""
        super().__init__(app)
        self.game, self.player, self._address = game or next(iter(VIEWS)), player, address
        self._chosen_game = game
        against = None if you == player else you
        self.page = Feed.of(self, address, lambda: routes.player(player, self._chosen_game, against))
        self.history = Feed.of(self, address, lambda: routes.matches(self.pages.offset, self.pages.size, player))
        self.pages: Pages = Pages(6, self.history.reload)
        self._trophies = Feed.of(self, address, partial(trophies_route, player))

    @property
    def shown_player(self) -> tuple[str, str]:
        return self.player, self.game

    def layout(self, now_ms: float) -> Screen:
        page, results = self.page.value, self.history.value.matches if self.history.value else ()
        cards = [self._card(result, own) for result in results for own in result.players if own.id == self.player]
        matches = self.history.instead() or cards or muted(tr("No matches yet."))
        is_gone = bool(page and (page.deleted or page.banned))
        return Page(
            tr("Profile"),
            self.back,
            game_tabs(self.game, self.set_game),
            not is_gone and Row(profile_actions(self, self._address, self.player, self.game), small=True),
            Columns(
                Stack(self._standing(page), trophy_shelf(self._trophies.value)) if page else self.page.instead(),
                section(tr("Matches"), matches, self.pages.pager()),
            ),
            actions=(
                not is_gone and challenge_actions(self, self._address, self.player, self.game),
                not (is_gone or (page and page.bot)) and friend_action(self, self._address, self.player),
                report_action(self, self._address, [page] if page and not page.deleted else []),
            ),
        )

    def set_game(self, game: str) -> None:
        self.game = self._chosen_game = game
        self.page.reload()

    def update(self, now_ms: float) -> None:
        if (page := self.page.value) and self._chosen_game is None:
            if page.game in VIEWS:
                self.game = self._chosen_game = page.game
            else:
                self.set_game(self.game)
            self.app.redraw()
        if self.history.value:
            self.pages.set_total(self.history.value.total)
        self.page.update(now_ms)
        self.history.update(now_ms)
        self._trophies.update(now_ms)

    def _standing(self, page: PlayerPage) -> Panel:
        facts: Child = muted(
            tr("No rated match of {game} yet. Matches from the queue are rated.", game=game_title(self.game))
        )
        if page.deleted:
            facts = muted(tr("This player has been deleted. Only their results remain."))
        elif page.banned:
            facts = muted(tr("Banned from this server, and off its rankings."))
        elif page.held:
            facts = muted(tr("Held for review, and off the rankings until a moderator clears it."))
        elif line := page.standing:
            doubt = figures.joined(f"± {line.deviation:.0f}", tr("provisional") if line.provisional else "")
            rank = Stack(Text(tr("Rank {rank}", rank=line.rank), "bold"), muted(doubt), tight=True)
            chart = partial(draw_rating_chart, ratings=figures.rating_series(page), colour=accent_of(self.game))
            facts = (
                Line(Text(figures.rating(line), "headline", theme.GOLD), rank),
                _record(line.won, line.drawn, line.lost),
                bool(page.history) and Picture(tr("The rating after each match"), chart, (340, 150)),
            )
        # The server gives the record from the side of the player whose profile this is.
        met = page.against and page.against.won + page.against.drawn + page.against.lost
        yours = page.against and met and _record(page.against.lost, page.against.drawn, page.against.won)
        against = bool(yours) and section(tr("Your record against them"), Text(str(yours), colour=theme.GREEN))
        in_runs = run_record_section(self.app, self._address, self.player)
        return Panel(NameTag(listed([page], always_tagged=True)[0]), facts, against, in_runs)

    def _card(self, result: Result, own: Placing) -> Card:
        others = [placing for placing in result.players if placing is not own]
        duel, change = len(others) == 1, rating_change(own)
        who = NameTag(listed(others, always_tagged=True)[0]) if duel else player_count(len(result.players))
        scores = f"{number(own.score)} : {number(others[0].score)}" if duel else number(own.score)
        facts = figures.joined(
            game_title(result.game), figures.local_time(result.ended_at, with_year=False), ending(result)
        )
        moved = Text(tr("unrated"), "muted")
        if change is not None:
            moved = Text(figures.signed(change), "muted", theme.RED if change < 0 else theme.GREEN)
        replay = self.opener(OpenReplayModel, match=result.match, address=self._address)
        return Card(
            "match", result.match, replay, Line(_outcome(own, others), who, scores, wide=1), Line(muted(facts), moved)
        )


def _record(won: int, drawn: int, lost: int) -> str:
    return tr("{won} won · {drawn} drawn · {lost} lost", won=won, drawn=drawn, lost=lost)


def _outcome(own: Placing, others: Sequence[Placing]) -> Text:
    if own.place is None:
        return Text(figures.NOTHING, "bold", theme.MUTED)
    if own.place == 1:
        is_draw = any(other.place == 1 for other in others)
        return Text(tr("Draw"), "bold", theme.GOLD) if is_draw else Text(tr("Won"), "bold", theme.GREEN)
    return Text(tr("Lost"), "bold", theme.RED) if len(others) == 1 else Text(figures.ordinal(own.place), "bold")

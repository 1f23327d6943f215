"""A player's profile on a server: rating, record against you, and the matches behind them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.chart import draw_rating_chart
from deadheat_client.presentation.models.challenge import challenge_actions
from deadheat_client.presentation.models.feed import Feed, Pages
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.report_player import report_action
from deadheat_client.presentation.models.watching.replays import OpenReplayModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import Name, counted
from deadheat_protocol.match.results import Placing, Result

_FARTHEST_RATING = 99_999
"""A server could send numbers that overflow the chart's arithmetic."""


class Standing(NamedTuple):
    rating: str
    rank: str
    doubt: str
    record: str


class MatchRow(NamedTuple):
    match: str
    outcome: tuple[str, Colour]
    opponent: Name | str
    """The other player of a duel, or else how many there were."""
    scores: str
    facts: str
    rating_change: tuple[str, Colour]
    open: Callable[[], None]


class PlayerModel(Model):
    title = "Profile"
    matches_heading, no_matches = "Matches: pick one for its replay", "No matches yet. Play one and it shows here."
    against_heading = "Your record against them"

    def __init__(self, app: App, address: Address, player: str, game: str, you: str | None) -> None:
        super().__init__(app)
        self.game, self.player, self._address = game, player, address
        against = None if you == player else you
        self.page = Feed.of(self, "the profile", address, lambda: routes.player(player, self.game, against))
        self.history = Feed.of(
            self, "the matches", address, lambda: routes.matches(self.pages.offset, self.pages.size, player)
        )
        self.pages: Pages = Pages(7, self.history.reload)

    @property
    def name(self) -> Name | None:
        return wording.listed([self.page.value], always_tagged=True)[0] if self.page.value else None

    @property
    def standing(self) -> Standing | None:
        page = self.page.value
        if page is None or (line := page.standing) is None:
            return None
        doubt = f"± {line.deviation:.0f}{', provisional' if line.provisional else ''}"
        return Standing(wording.rating(line), f"Rank {line.rank:,}", doubt, _record(line.won, line.drawn, line.lost))

    @property
    def ratings(self) -> list[float]:
        """After each match, and then as it stands, if a refund has moved it since."""
        if (page := self.page.value) is None:
            return []
        ratings = [point.rating for point in page.history]
        if page.standing and ratings and abs(page.standing.rating - ratings[-1]) >= 1:
            ratings.append(page.standing.rating)
        return [min(max(rating, -_FARTHEST_RATING), _FARTHEST_RATING) for rating in ratings]

    @property
    def unrated(self) -> str:
        if self.page.value and self.page.value.held:
            return "Held for review, and off the rankings until a moderator clears it."
        return f"No rated match of {wording.title(self.game)} yet. Matches from the queue are rated."

    @property
    def against(self) -> str | None:
        """From the side of whoever is looking."""
        if not (record := self.page.value and self.page.value.against):
            return None
        played = record.won + record.drawn + record.lost
        return _record(record.lost, record.drawn, record.won) if played else "You have not met yet"

    @property
    def matches(self) -> list[MatchRow]:
        results = self.history.value.matches if self.history.value else ()
        return [self._row(result, own) for result in results for own in result.players if own.id == self.player]

    @property
    def actions(self) -> list[Action]:
        """What a visitor can do about this player."""
        report = report_action(self, self._address, [self.page.value] if self.page.value else [])
        return [*challenge_actions(self, self._address, self.player, self.game), *([report] if report else [])]

    def paint_chart(self, stage: Stage, box: Rect) -> None:
        draw_rating_chart(stage, box, self.ratings, VIEWS[self.game].accent)

    def set_game(self, game: str) -> None:
        self.game = game
        self.page.reload()

    def update(self, now_ms: float) -> None:
        if self.history.value:
            self.pages.set_total(self.history.value.total)
        self.page.update(now_ms)
        self.history.update(now_ms)

    def _row(self, result: Result, own: Placing) -> MatchRow:
        others = [placing for placing in result.players if placing is not own]
        duel = len(others) == 1
        facts = [wording.title(result.game), wording.local_time(result.ended_at, "%d %b %H:%M")]
        return MatchRow(
            result.match,
            _outcome(own, others),
            wording.listed(others, always_tagged=True)[0] if duel else counted(len(result.players), "player"),
            f"{own.score:,} : {others[0].score:,}" if duel else f"{own.score:,}",
            " · ".join(facts + [result.end] * (result.end != "finished")),
            _rating_change(own),
            self.opener(OpenReplayModel, match=result.match, address=self._address),
        )


def _record(won: int, drawn: int, lost: int) -> str:
    return f"{won} won · {drawn} drawn · {lost} lost"


def _outcome(own: Placing, others: Sequence[Placing]) -> tuple[str, Colour]:
    if own.place is None:
        return "NONE", theme.MUTED
    if own.place == 1:
        return ("DRAW", theme.GOLD) if any(other.place == 1 for other in others) else ("WON", theme.GREEN)
    return ("LOST", theme.RED) if len(others) == 1 else (f"No.{own.place}", theme.TEXT)


def _rating_change(own: Placing) -> tuple[str, Colour]:
    if own.rating_after is None or own.rating_before is None:
        return "unrated", theme.MUTED
    change = round(own.rating_after) - round(own.rating_before)
    return f"{change:+}", theme.RED if change < 0 else theme.GREEN

"""A player's profile on a server: rating, record against you, and the matches behind them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted
from deadheat_client.window.app import App
from deadheat_client.window.feed import Feed
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens import games
from deadheat_client.window.screens.people import draw_name
from deadheat_client.window.toolkit.pager import Pager
from deadheat_client.window.toolkit.ui import BODY, Ui
from deadheat_client.window.watching.replays import OpenReplayScreen
from deadheat_protocol.api import PlayerPage, Ranked
from deadheat_protocol.results import Placing, Result

_FARTHEST_RATING = 99_999
"""A server could send numbers that overflow the chart's arithmetic."""


class PlayerScreen(Screen):
    def __init__(self, app: App, address: Address, player: str, game: str, you: str | None) -> None:
        super().__init__(app)
        self._address, self._player, self._game = address, player, game
        self._total = 0
        api, against = Api(address), None if you == player else you
        self._page = Feed(self, lambda: api.player(player, self._game, against))
        self._history = Feed(self, lambda: api.matches(self._pager.offset, self._pager.per_page, player))
        self._pager: Pager = Pager(7, self._history.reload)

    def update(self, now_ms: float) -> None:
        self._page.update(now_ms)
        self._history.update(now_ms)

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.page("Profile", self.back, colour=theme.CYAN)
        games.draw_tabs(ui, self._game, self._set_game)
        card = BODY.move_to(width=480)
        if self._page.value:
            self._draw_standing(ui, card, self._page.value)
        else:
            self._page.draw_absence(ui, card, "the profile")
        self._draw_history(ui, Rect(card.right + 24, BODY.y + 32, BODY.right - card.right - 24, BODY.height - 32))

    def _draw_standing(self, ui: Ui, box: Rect, page: PlayerPage) -> None:
        ui.panel(box)
        left, width, standing = box.x + 24, box.width - 48, page.standing
        draw_name(ui, page, (left, box.y + 36), width, tagged=True)
        if standing is None:
            note = f"No rated match of {games.title(self._game)} yet. Matches from the queue are rated."
            ui.paragraph(note, (left, box.y + 80, width, 380), centred=True)
        else:
            ui.text(rating_text(standing), (left, box.y + 104), 64, theme.GOLD, bold=True, glow=True)
            ui.text(f"Rank {standing.rank:,}", (box.right - 24, box.y + 92), theme.LARGE, anchor="midright", bold=True)
            doubt = f"± {standing.deviation:.0f}{', provisional' if standing.provisional else ''}"
            ui.text(doubt, (box.right - 24, box.y + 126), theme.SMALL, theme.MUTED, "midright")
            ui.text(_record(standing.won, standing.drawn, standing.lost), (left, box.y + 172), max_width=width)
            ratings = [min(max(point.rating, -_FARTHEST_RATING), _FARTHEST_RATING) for point in page.history]
            _draw_chart(ui, Rect(left, box.y + 206, width, 256), ratings, VIEWS[self._game].accent)
        if record := page.against:
            ui.caption("Your record against them", (left, box.bottom - 72))
            played = record.won + record.drawn + record.lost
            line = _record(record.lost, record.drawn, record.won) if played else "You have not met yet"
            ui.text(line, (left, box.bottom - 40), colour=theme.GREEN, max_width=width)

    def _draw_history(self, ui: Ui, box: Rect) -> None:
        ui.caption("Matches: pick one for its replay", (box.x, BODY.y + 10))
        history = self._history.value
        if history:
            self._total = history.total
        boxes = self._pager.rows(ui, box, self._total, "No matches yet. Play one and it shows here." if history else "")
        if history is None:
            self._history.draw_absence(ui, box.move_to(height=box.height - 50) if self._total else box, "the matches")
            return
        for result, row in zip(history.matches, boxes, strict=False):
            if own := next((placing for placing in result.players if placing.id == self._player), None):
                ui.card(row, result.match, partial(self._open, result.match))
                _draw_result(ui, row, result, own)

    def _set_game(self, game: str) -> None:
        self._game = game
        self._page.reload()

    def _open(self, match: str) -> None:
        self.app.push(OpenReplayScreen(self.app, match=match, address=self._address))


def rating_text(standing: Ranked) -> str:
    return f"{standing.rating:.0f}{'?' if standing.provisional else ''}"


def _record(won: int, drawn: int, lost: int) -> str:
    return f"{won} won · {drawn} drawn · {lost} lost"


def _draw_chart(ui: Ui, box: Rect, ratings: Sequence[float], colour: Colour) -> None:
    ui.panel(box, theme.BLACK)
    if len(ratings) < 2:
        ui.paragraph("The chart starts with the second rated match.", box.inflate(-40, 0), theme.SMALL, centred=True)
        return
    plot = Rect(box.x + 68, box.y + 24, box.width - 90, box.height - 48)
    low, high = min(ratings), max(*ratings, min(ratings) + 1)
    for level, y in ((high, plot.y), (low, plot.bottom)):
        ui.stroke([(plot.x, y), (plot.right, y)], theme.LINE, 1)
        ui.text(f"{level:.0f}", (plot.x - 10, y), theme.SMALL, theme.MUTED, "midright")
    points = [
        (plot.x + plot.width * index / (len(ratings) - 1), plot.bottom - plot.height * (rating - low) / (high - low))
        for index, rating in enumerate(ratings)
    ]
    ui.stroke(points, colour, 3)
    ui.glow(points[-1], 22, colour)
    ui.disc(points[-1], 5, theme.WHITE)


def _draw_result(ui: Ui, row: Rect, result: Result, own: Placing) -> None:
    others = [placing for placing in result.players if placing is not own]
    word, colour = _outcome(own, others)
    upper, lower, left = row.centery - 12, row.centery + 14, row.x + 104
    ui.text(word, (row.x + 16, row.centery), colour=colour, bold=True)
    scores = f"{own.score:,} : {others[0].score:,}" if len(others) == 1 else f"{own.score:,}"
    room = ui.text(scores, (row.right - 16, upper), anchor="midright").x - left - 16
    if len(others) == 1:
        draw_name(ui, others[0], (left, upper), room, tagged=True)
    else:
        ui.text(counted(len(result.players), "player"), (left, upper))
    facts = [games.title(result.game), _local_time(result.ended_at), *[result.end] * (result.end != "finished")]
    ui.text(" · ".join(facts), (left, lower), theme.SMALL, theme.MUTED, max_width=row.width - 204)
    if own.rating_after is None or own.rating_before is None:
        ui.text("unrated", (row.right - 16, lower), theme.SMALL, theme.MUTED, "midright")
    else:
        change = round(own.rating_after) - round(own.rating_before)
        ui.text(
            f"{change:+}", (row.right - 16, lower), theme.SMALL, theme.RED if change < 0 else theme.GREEN, "midright"
        )


def _outcome(own: Placing, others: Sequence[Placing]) -> tuple[str, Colour]:
    if own.place is None:
        return "NONE", theme.MUTED
    if own.place == 1:
        return ("DRAW", theme.GOLD) if any(other.place == 1 for other in others) else ("WON", theme.GREEN)
    return ("LOST", theme.RED) if len(others) == 1 else (f"No.{own.place}", theme.TEXT)


def _local_time(ended_at: str) -> str:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(ended_at).astimezone().strftime("%d %b %H:%M")
    return ended_at

"""The daily challenge: its boards, and a try."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout, link_to
from deadheat_client.browser.layouts.games import game_tabs, game_thumbnail
from deadheat_client.browser.layouts.match import match_screen
from deadheat_client.browser.layouts.menu import player_buttons
from deadheat_client.browser.layouts.solo import game_over_page
from deadheat_client.browser.widgets import (
    absence,
    accent,
    button,
    card,
    choice,
    columns,
    muted,
    name,
    page,
    pager,
    panel,
    row,
    stack,
    symbol,
    text,
    waiting,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.daily.attempt import TryModel
from deadheat_client.presentation.models.daily.boards import BoardRow, DailyModel
from deadheat_client.presentation.views import VIEWS


@layout.register
def daily(model: DailyModel, now_ms: float) -> Element:
    colour, scored = VIEWS[model.game].accent, model.standing and model.standing.best is not None
    today = panel(
        game_thumbnail(model.game, (360, 130)),
        text(model.rules),
        text(model.your_best, colour=theme.GOLD if scored else theme.MUTED, bold=True),
        button(*model.play, colour=colour, icon=icons.PLAY, primary=True),
        muted(model.next_day),
    )
    lines = [_line(line, icons.RIGHT if model.shows_winners else icons.PLAY) for line in model.rows]
    board = stack(
        choice("List", model.lists, model.shows_winners, model.set_list),
        absence(model.feed) if model.feed.value is None else lines or panel(muted(model.empty)),
        pager(model.pages),
        muted(model.footnote),
    )
    body = game_tabs(model.game, model.set_game), html(".daily", columns(today, board)), player_buttons(model)
    return page(model.title, model.back, body, colour=theme.GOLD)


@layout.register
def attempt(model: TryModel, now_ms: float) -> Element:
    if model.report and (over := model.game_over):
        return game_over_page(
            over,
            button(*model.see_board, colour=theme.GOLD, icon=icons.BARS, primary=True),
            button(*model.try_again, colour=theme.GREEN),
            button(*model.report.replay, icon=icons.PLAY),
            button(*model.share),
        )
    return match_screen(model) if model.frame else page("One moment", model.back, waiting(model.waiting_for))


@link_to.register
def _(model: DailyModel) -> str:
    return f"/daily?game={model.game}"


def _line(line: BoardRow, icon: icons.Icon) -> Element:
    lead = html("b.tinted.lead-cell", line.lead, style=accent(theme.GOLD if line.rank == 1 else theme.MUTED))
    score = html("span.tinted", line.score, style=accent(theme.GOLD))
    mark = symbol(icon, theme.CYAN if line.open else theme.LINE)
    who = html("span.line-name", name(line.name), style=accent(theme.GREEN if line.you else theme.TEXT))
    return card(line.open, row(lead, who, score, mark))

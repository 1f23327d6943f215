"""A server's rankings."""

from functools import partial

from deadheat_client.browser.elements import Child, Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.games import game_tabs
from deadheat_client.browser.widgets import absence, accent, card, link, muted, name, page, pager, row, table, text
from deadheat_client.presentation import theme
from deadheat_client.presentation.models.rankings import RankingRow, RankingsModel


@layout.register
def rankings(model: RankingsModel, now_ms: float) -> Element:
    if model.page.value is None:
        listing = absence(model.page)
    elif lines := model.rows:
        cells = (_cells(model, line) for line in lines)
        listing = html(".ranking-table", table(model.title, ("Rank", "Player", *model.headings), cells))
    else:
        listing = muted(model.empty)
    own = muted(model.unranked)
    if yours := model.your_row:
        summary = row(html("b", f"{yours.rank:,}"), name(yours.name), html("span", yours.cells[0]))
        own = card(partial(model.turn_to, yours.rank), summary, colour=theme.GREEN)
    tabs = game_tabs(model.game, model.set_game)
    footnote = bool(model.footnote) and muted(model.footnote)
    return page(model.title, model.back, tabs, listing, pager(model.pages), own, footnote, colour=theme.GOLD)


def _cells(model: RankingsModel, line: RankingRow) -> list[Child]:
    rating, *record = line.cells
    who = link(line.name, partial(model.open_player, line.name.id))
    return [
        text(f"{line.rank:,}", colour=line.medal, bold=True),
        html(".tinted", who, style=accent(theme.GREEN)) if line.you else who,
        text(rating, colour=theme.MUTED if line.provisional else theme.GOLD),
        *map(muted, record),
    ]

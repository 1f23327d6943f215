"""The player's progress."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.games import game_tabs
from deadheat_client.browser.widgets import (
    absence,
    accent,
    card,
    choice,
    columns,
    figures,
    muted,
    name,
    page,
    pager,
    panel,
    picture,
    row,
    section,
    symbol,
    table,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.progress import HistoryRow, ProgressModel

_CHART = 330, 180


@layout.register
def progress(model: ProgressModel, now_ms: float) -> Element:
    if not model.charts:
        return page(model.title, model.back, absence(model.history), colour=theme.CYAN)
    charts = [picture(chart.description, chart.paint, _CHART) for chart in model.charts]
    lines = [_line(line) for line in model.rows]
    history = section(
        "History", html(".stack.history", lines) if lines else panel(muted(model.empty)), pager(model.pages)
    )
    records = [(name(bot), str(each.won), str(each.drawn), str(each.lost)) for bot, each in model.bots.items()]
    bots = (
        table("Against bots", ("Bot", "Won", "Drawn", "Lost"), records, 0) if records else panel(muted(model.no_bots))
    )
    return page(
        model.title,
        model.back,
        columns(game_tabs(model.game, model.set_game), choice("Mode", model.modes, model.mode, model.set_mode)),
        panel(figures(model.figures)),
        bool(lines) and columns(charts, least_rem=15),
        columns(history, section("Against bots", bots)),
        colour=theme.CYAN,
    )


def _line(line: HistoryRow) -> Element:
    score = html("span.tinted", line.score, style=accent(theme.GOLD))
    return card(line.replay, muted(line.when), row(name(line.what), score, symbol(icons.PLAY)))

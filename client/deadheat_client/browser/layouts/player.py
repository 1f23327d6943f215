"""A player's profile on a server."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.layouts.games import game_tabs
from deadheat_client.browser.widgets import (
    absence,
    accent,
    button,
    card,
    columns,
    headline,
    muted,
    name,
    page,
    pager,
    panel,
    picture,
    row,
    section,
    stack,
    text,
)
from deadheat_client.presentation import theme
from deadheat_client.presentation.models.player import MatchRow, PlayerModel


@layout.register
def player(model: PlayerModel, now_ms: float) -> Element:
    actions = row(button(*action) for action in model.actions)
    if model.history.value is None:
        history = absence(model.history)
    else:
        history = stack(map(_match, model.matches)) if model.matches else muted(model.no_matches)
    return page(
        model.title,
        model.back,
        game_tabs(model.game, model.set_game),
        columns(stack(_standing(model), actions), section(model.matches_heading, history, pager(model.pages))),
        colour=theme.CYAN,
    )


def _standing(model: PlayerModel) -> Element:
    if model.name is None:
        return absence(model.page)
    figures = muted(model.unrated)
    if standing := model.standing:
        rating = row(
            headline(standing.rating, theme.GOLD), stack(text(standing.rank, bold=True), muted(standing.doubt))
        )
        chart = picture("The rating over time", model.paint_chart, (420, 220))
        figures = stack(rating, text(standing.record), chart)
    against = model.against and section(model.against_heading, text(model.against, colour=theme.GREEN))
    return panel(name(model.name), figures, against)


def _match(match: MatchRow) -> Element:
    (outcome, outcome_colour), (change, change_colour) = match.outcome, match.rating_change
    upper = row(
        html("b.tinted", outcome, style=accent(outcome_colour)), name(match.opponent), html("span", match.scores)
    )
    lower = row(muted(match.facts), html("small.tinted", change, style=accent(change_colour)))
    return card(match.open, upper, lower)

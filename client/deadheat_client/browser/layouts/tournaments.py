"""The list of tournaments, the form that makes one, and the organiser's controls."""

from functools import partial

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout
from deadheat_client.browser.widgets import (
    absence,
    accent,
    button,
    card,
    choice,
    columns,
    field,
    muted,
    name,
    page,
    row,
    section,
    slider,
    stack,
    text,
    toggle,
)
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.models.tournaments.listing import ListingModel, TournamentRow
from deadheat_client.presentation.models.tournaments.making import MakingModel
from deadheat_client.presentation.models.tournaments.organiser import OrganiserModel
from deadheat_protocol.features.tournaments import MAX_TITLE


@layout.register
def listing(model: ListingModel, now_ms: float) -> Element:
    ways_in = stack(
        button(*model.make, colour=theme.GOLD, icon=icons.CROWN, primary=True),
        field(model.hint, "Open", model.open, longest=16, capitals=True),
        model.resume and button(*model.resume, colour=theme.GREEN, icon=icons.RIGHT),
    )
    listed = absence(model.listed) if model.listed.value is None else [*map(_card, model.rows)] or muted(model.empty)
    return page(model.title, model.back, columns(ways_in, section(model.heading, listed)), colour=theme.GOLD)


@layout.register
def making(model: MakingModel, now_ms: float) -> Element:
    shape = section(
        "Format",
        choice("Format", model.formats, model.plan.format, model.set_format, theme.GOLD),
        muted(model.about),
        slider(*model.length),
        text(model.estimate, colour=theme.CYAN, bold=True),
    )
    games = section(
        model.games_heading,
        (toggle(*game) for game in model.games),
        (toggle(*switch, theme.CYAN) for switch in model.switches),
    )
    create = field(model.hint, model.create_label, model.create, longest=MAX_TITLE)
    return page(model.title, model.back, columns(shape, games), html(".create", create), colour=theme.GOLD)


@layout.register
def organiser(model: OrganiserModel, now_ms: float) -> Element:
    bots = section(
        model.bots_heading,
        choice("Skill", model.skills, model.skill, model.set_skill),
        slider("How many", model.bot_count, model.bot_counts, model.set_bot_count),
        button(*model.add_bots, icon=icons.BOT, primary=True),
        muted(model.bots_note),
    )
    matches = section(model.matches_heading, [button(*match) for match in model.matches] or muted(model.no_matches))
    people = [card(partial(model.remove, player.id), name(player)) for player in model.players]
    players = section(model.players_heading, people or muted(model.no_players))
    tv = section(model.tv_heading, button(*model.tv, colour=theme.MAGENTA, icon=icons.EYE), muted(model.tv_note))
    body = columns(stack(bots, tv), matches, players, least_rem=17)
    cancel = row(button(*model.cancel, colour=theme.RED, icon=icons.CROSS))
    return page(model.title, model.back, body, cancel, colour=theme.GOLD)


def _card(each: TournamentRow) -> Element:
    top = html(".row.spread", html("b.cut", html("bdi", each.title)), html("b.tinted", each.code))
    detail = html("span.tinted", each.detail, style=accent(theme.GREEN if each.inviting else theme.MUTED))
    return card(each.open, top, detail, colour=theme.GOLD)

"""A room, its options, and what its owner can do with a member."""

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout, link_to
from deadheat_client.browser.layouts.lobby import shared_link
from deadheat_client.browser.layouts.menu import player_buttons
from deadheat_client.browser.widgets import (
    accent,
    actions,
    button,
    card,
    choice,
    columns,
    dialog,
    headline,
    muted,
    name,
    page,
    row,
    seat_mark,
    section,
    stack,
    symbol,
    text,
    toggle,
)
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.models.member import MemberModel
from deadheat_client.presentation.models.room import MemberRow, RoomModel
from deadheat_client.presentation.models.room_options import RoomOptionsModel
from deadheat_client.presentation.views import VIEWS


@layout.register
def room(model: RoomModel, now_ms: float) -> Element:
    race, race_colour = model.race
    members = stack(
        text(race, colour=race_colour, bold=model.room.winner is not None),
        columns(map(_member, model.seated), least_rem=14),
        bool(model.watchers) and section(model.watchers_heading, columns(map(_member, model.watchers), least_rem=14)),
        html(".row.phrases", (button(*action, colour=theme.MUTED) for action in model.phrases)),
    )
    side = stack(_game(model), shared_link(model.invitation, model.link, headline(model.room.code, theme.GOLD)))
    unready = bool(model.you and model.you.ready)
    go = model.ready or model.watch
    return page(
        f"{model.title} {model.room.code}",
        model.back,
        columns(members, side, least_rem=22),
        player_buttons(model),
        actions(
            html("p.room-state", model.state(now_ms)),
            go and button(*go, colour=theme.ORANGE if unready else theme.GREEN, primary=True),
        ),
        colour=theme.MAGENTA,
    )


@link_to.register
def _(model: RoomModel) -> str:
    return f"/rooms/{model.room.code}"


@layout.register
def options(model: RoomOptionsModel, now_ms: float) -> Element:
    games = (toggle(*switch, VIEWS[game].accent) for game, switch in model.games.items())
    scoring = choice(model.scoring_heading, model.scorings, model.room.by_place, model.set_scoring)
    target = choice(model.target_heading, model.targets, model.room.first_to, model.set_target)
    playing = stack(
        section(model.games_heading, games),
        section(model.scoring_heading, scoring, muted(model.scoring_note)),
        section(model.target_heading, target),
    )
    door = section(model.door_heading, (toggle(*each) for each in model.switches), (button(*a) for a in model.actions))
    done = button(*model.done, colour=theme.GREEN)
    return dialog(model.title, columns(playing, door, least_rem=17), actions(done), colour=theme.MAGENTA)


@layout.register
def member(model: MemberModel, now_ms: float) -> Element:
    swaps = [card(swap, name(other)) for other, swap in model.swaps]
    return dialog(
        model.title,
        bool(swaps) and [text(model.swap_question), columns(swaps, least_rem=10)],
        row(
            model.seating and button(*model.seating),
            button(*model.remove, colour=theme.RED),
            button(*model.cancel, colour=theme.MUTED, primary=True),
        ),
    )


def _member(member: MemberRow) -> Element:
    mark = symbol(icons.EYE, theme.MUTED) if member.marker is None else seat_mark(member.marker)
    crown = member.owner and symbol(icons.CROWN, theme.GOLD, "The owner")
    who = html("span.member-name.you" if member.you else "span.member-name", mark, name(member.name), crown)
    state = html("span.tinted", member.state * (member.marker is not None), style=accent(member.state_colour))
    score = html("span.tinted", member.score, style=accent(theme.GOLD if member.scored else theme.MUTED))
    lines = who, html("span.member-state", state, score)
    return card(member.manage, lines) if member.manage else html(".box.member", lines)


def _game(model: RoomModel) -> Element:
    game = model.room.game
    colour = VIEWS[game].accent if game in VIEWS else theme.TEXT
    if not model.owned:
        title = text(wording.title(game), colour=colour, bold=True)
        return html(".box.row.room-game", stack(title, muted(model.playlist_note)), button(*model.guide))
    return stack(
        choice("Game", model.games, game, model.pick_game, colour),
        muted(model.playlist_note),
        row(
            button(*model.options, colour=theme.MAGENTA), button(*model.hold, colour=theme.ORANGE), button(*model.guide)
        ),
        section(model.add_bot_label, row(button(*add, icon=icons.BOT) for add in model.add_bot)),
    )

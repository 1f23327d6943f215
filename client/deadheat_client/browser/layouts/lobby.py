"""A server's lobby: the queue, its rooms and who is here."""

from functools import partial

from deadheat_client.browser.elements import Element, html
from deadheat_client.browser.layout import layout, link_to
from deadheat_client.browser.widgets import (
    absence,
    button,
    card,
    columns,
    field,
    muted,
    name,
    page,
    panel,
    picture,
    row,
    section,
    stack,
    text,
    toggle,
    waiting,
)
from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.models.lobby import LobbyModel
from deadheat_client.presentation.models.queue import QueueGame, QueueModel
from deadheat_client.presentation.models.sharing import SharedLink
from deadheat_client.presentation.qr import draw_qr
from deadheat_client.presentation.views import VIEWS


@layout.register
def lobby(model: LobbyModel, now_ms: float) -> Element:
    if model.waiting_for:
        return page("One moment", model.close, waiting(model.waiting_for))
    places = row(button(*action, icon=icon) for action, icon in model.places)
    player = row(
        button(*model.rename, colour=theme.MAGENTA, icon=icons.PERSON),
        button(*model.settings),
        model.privacy and button(*model.privacy),
    )
    return page(
        model.title,
        model.back,
        columns(_queue(model.queue, now_ms), _rooms(model)),
        stack(places, player),
        columns(_people(model), shared_link(model.invitation, model.link)),
        colour=theme.MAGENTA,
    )


@link_to.register
def _(model: LobbyModel) -> str:
    return "/play"


def shared_link(heading: str, link: SharedLink, *more: Element) -> Element | None:
    if not (url := link.url):
        return None
    code = picture("A QR code of the link", lambda stage, box: draw_qr(stage, box, url), (150, 150))
    words = stack(*more, html("h2", heading), text(url, colour=theme.GOLD), button(*link.copy))
    return html(".box.shared-link", code, words)


def _queue(queue: QueueModel, now_ms: float) -> Element:
    def switch(each: QueueGame) -> Element:
        note = html("small.tinted" if each.waiting else "small.muted", each.note)
        control = toggle(wording.title(each.game), each.wanted, each.want, VIEWS[each.game].accent)
        return html(".queue-game", control, note)

    colour = theme.ORANGE if queue.queued else theme.GREEN
    return section(
        queue.heading,
        map(switch, queue.games),
        button(*queue.action, colour=colour, primary=True),
        html("p.muted.queue-note", queue.note(now_ms)),
        bool(queue.queued) and row(button(*queue.practise, icon=icons.TARGET), button(*queue.play_bot, icon=icons.BOT)),
    )


def _rooms(model: LobbyModel) -> Element:
    listed = [
        card(
            partial(model.join_room, room.code),
            row(
                html("b.tinted", room.code),
                text(wording.title(room.game)),
                html("span.muted", wording.counted(len(room.members), "player")),
            ),
            colour=theme.MAGENTA,
        )
        for room in (model.rooms.value.rooms if model.rooms.value else ())
    ]
    return stack(
        section(
            model.friends_heading,
            button(*model.create_room, colour=theme.MAGENTA),
            field("Room code", "Join", model.join_room, hint="KRMX", longest=200, capitals=True),
        ),
        section(model.rooms_heading, (listed or muted(model.no_rooms)) if model.rooms.value else absence(model.rooms)),
    )


def _people(model: LobbyModel) -> Element:
    people = [card(partial(model.open_player, who.id), name(who)) for who in model.people]
    shown = columns(people, least_rem=10) if people else panel(muted(model.no_people))
    return section(model.people_heading, shown if model.info.value else absence(model.info))

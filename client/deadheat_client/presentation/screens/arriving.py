"""The way from a link, or a command line, to the screens that it opens on a server."""

from functools import partial

from deadheat_client.address import Address
from deadheat_client.links import Destination
from deadheat_client.presentation.screens.account.part import AccountPart
from deadheat_client.presentation.screens.daily.part import DailyPart
from deadheat_client.presentation.screens.ghosts.actions import open_race
from deadheat_client.presentation.screens.lobby import LobbyModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.tournaments.listing import TournamentsPart
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_protocol.names import clean_code
from deadheat_protocol.wire.messages import JoinRoom, Queue, Seat


def go_to(
    app: App,
    address: Address,
    to: Destination,
    *,
    queue: bool = False,
    take_part: bool = False,
    seat: Seat | None = None,
) -> None:
    """Open what a link names. `queue` asks for a match of any game. `take_part` enters a tournament or starts a try.

    `seat` is one that the player is known to have had a moment ago.
    """
    if to.page == "match" and to.at_ms is not None:
        app.push(OpenReplayModel(app, match=to.match, address=address, at_ms=to.at_ms))
        return
    if to.page in ("match", "tv"):
        app.push(SpectateModel(app, address, to.match, to.room, to.page == "tv", to.tournament))
        return
    profile = app.platform.profile
    profile.remember_server(address)
    visit = Visit(app.platform, address, app.name)
    app.push(lobby := LobbyModel(app, visit))

    if to.tournament:
        lobby.part(TournamentsPart).open(to.tournament, enter=take_part)
    elif to.account_code is not None:
        lobby.part(AccountPart).offer_code(to.account_code)
    elif to.page == "daily":
        lobby.part(DailyPart).open(to.game, start=take_part)
    held = profile.held_seat([address])
    # An old result must not hold up a link that leads elsewhere. The lobby gives back a seat that still counts.
    names_more = to.room or to.player or to.tournament or to.page == "race" or (to.game and to.page == "play")
    leads_elsewhere = bool(names_more or queue)
    lobby.shows_missed_try = not leads_elsewhere
    if seat := seat or (held.seat if held and not leads_elsewhere else None):
        visit.claim(seat)
    if to.page == "race" and to.match:
        lobby.once_free = partial(open_race, app, visit, to.match, to.seat, start=queue or take_part)
    elif to.room:
        lobby.once_free = partial(_join_room, visit, clean_code(to.room))
    elif to.player:
        lobby.once_free = partial(lobby.open_player, to.player)
    elif to.game and to.page == "play":
        lobby.once_free = partial(visit.request, Queue((to.game,)))
    elif queue:
        lobby.once_free = lobby.queue.join_once_online


def _join_room(visit: Visit, code: str) -> None:
    room = visit.now.status.room
    if room is None or room.code != code:
        visit.request(JoinRoom(code))

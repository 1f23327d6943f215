"""Rooms as JSON, and the page that a room's link opens."""

from functools import partial

from deadheat_protocol.language import sentence
from deadheat_protocol.names import TextError, clean_code
from deadheat_protocol.wire import api
from deadheat_server.clock import now_ms
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.web.answers import Page, RouteError, bad_parameter, json_answer, not_found
from deadheat_server.web.loading import loaded
from deadheat_server.web.request import Request
from deadheat_server.web.site import Site

MOST_LISTED = 100


async def find_room(lobby: Lobby, request: Request, typed_code: str) -> api.RoomView:
    rooms = (await loaded(lobby, RoomFeature)).rooms
    try:
        room = rooms.find(clean_code(typed_code), request.address, now_ms())
    except TextError as error:
        raise bad_parameter(str(error)) from error
    except RefusedError as error:
        if error.message.code == "no_such_room":
            raise not_found(str(error)) from error
        raise RouteError(429, "too_many_guesses", str(error)) from error
    if room is None:
        raise not_found(sentence("no room has that code; check it with the room's owner"))
    return room.view(now_ms())


def add_routes(site: Site, lobby: Lobby) -> None:
    find = partial(find_room, lobby)

    @site.routes.get("/api/rooms")
    async def list_json(_: Request) -> Page:
        return json_answer(api.Rooms((await loaded(lobby, RoomFeature)).rooms.listed(MOST_LISTED, now_ms())))

    @site.routes.get("/api/rooms/{code}")
    async def one_json(request: Request, code: str) -> Page:
        return json_answer(await find(request, code))

    @site.routes.get("/rooms/{code}")
    async def one_page(request: Request, code: str) -> Page:
        return await site.render("room", request, room=await find(request, code))

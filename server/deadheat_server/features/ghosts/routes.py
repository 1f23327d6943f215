"""A ghost's page, which is the "Beat my run" link, and its JSON."""

from deadheat_protocol.features.ghosts import GhostPage, Try
from deadheat_protocol.match.results import Player
from deadheat_protocol.text import ghosts as ghost_words
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.ghosts.finding import GONE, ghost_of, why_not
from deadheat_server.features.ghosts.kept import ALLOWED, TRIES, tries_owner
from deadheat_server.records import Moderation, as_shown
from deadheat_server.web.answers import Page, RouteError, json_answer
from deadheat_server.web.request import ID, Request
from deadheat_server.web.site import Site


class _NoGhostError(RouteError):
    def __init__(self, why: str) -> None:
        super().__init__(404, "no_ghost", why)


def add_routes(site: Site, lobby: Lobby) -> None:
    @site.routes.get("/api/matches/{id}/race/{seat}")
    async def ghost_json(_: Request, match_id: str, seat: str) -> Page:
        return json_answer(await _find(site, lobby.moderation, match_id, seat))

    @site.routes.get("/matches/{id}/race/{seat}")
    async def ghost_page(request: Request, match_id: str, seat: str) -> Page:
        try:
            page = await _find(site, lobby.moderation, match_id, seat)
        except _NoGhostError as error:
            return await site.render("no_ghost", request, 404, error=error)
        return await site.render("ghost", request, ghost=page.ghost, tries=page.tries, ghost_words=ghost_words)


async def _find(site: Site, moderation: Moderation, match_id: str, typed_seat: str) -> GhostPage:
    stored = await site.store.stored_match(match_id) if ID.fullmatch(match_id) else None
    if stored is None:
        raise _NoGhostError(GONE)
    result = stored.result
    seat = int(typed_seat) if typed_seat.isdecimal() and len(typed_seat) == 1 else -1
    if why := why_not(result, seat, moderation, site.catalog):
        raise _NoGhostError(why)
    owner = result.players[seat].id
    if not stored.has_replay or not ALLOWED.read(await site.store.document(owner, ALLOWED.name)):
        raise _NoGhostError(GONE)
    tries = []
    for each in TRIES.read(await site.store.document(tries_owner(match_id, owner), TRIES.name)):
        if not moderation.is_barred(each.player) and (known := await site.store.player(each.player)):
            player = as_shown(Player(known.id, known.name, known.bot), moderation.names)
            tries.append(Try(player, each.match, each.score, each.ghost_score, each.attempt))
    return GhostPage(ghost_of(result, seat, moderation), tuple(tries))

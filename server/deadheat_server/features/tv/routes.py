"""`/tv`: the page that starts TV mode or, with `overlay=1`, the transparent page for a stream."""

from deadheat_protocol.features.tournaments import Tournament
from deadheat_protocol.text.billing import (
    LINGER_MS,
    Billing,
    featured,
    final_of,
    fixture_of,
    room_billing,
    tournament_billing,
)
from deadheat_protocol.wire.api import LiveMatch
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.features.rooms.routes import find_room
from deadheat_server.features.tournaments.routes import Views
from deadheat_server.web.answers import Page, RouteError
from deadheat_server.web.live_cards import LiveCards
from deadheat_server.web.request import Request
from deadheat_server.web.site import Site

Shown = tuple[Billing, LiveMatch | None]


class _Following:
    """The listed tournament that the plain overlay shows. It stays with one that has ended, to show its champion."""

    def __init__(self) -> None:
        self._code, self._running_ms = "", 0

    def among(self, listed: list[Tournament]) -> Tournament | None:
        current = next((each for each in listed if each.tournament == self._code), None)
        best = current if current and current.state == "running" else featured(listed)
        if best and best.state == "running":
            self._code, self._running_ms = best.tournament, now_ms()
            return best
        return current if current and current.state == "finished" and now_ms() - self._running_ms < LINGER_MS else None


def add_routes(site: Site, lobby: Lobby) -> None:
    tournaments, cards = Views(site, lobby), LiveCards(site.archive, site.directory)
    following = _Following()

    async def shown(request: Request) -> Shown:
        if code := request.text("tournament"):
            return _of_tournament(await tournaments.find(request, code))
        if code := request.text("room"):
            room = await find_room(lobby, request, code)
            return room_billing(room), site.directory.live_match(room.match) if room.match else None
        if tournament := following.among(await tournaments.listed()):
            return _of_tournament(tournament)
        return Billing(), next(iter(site.directory.live().matches), None)

    @site.routes.get("/tv")
    async def page(request: Request) -> Page:
        is_overlay = request.text("overlay") not in ("", "0")
        try:
            billing, match = await shown(request)
        except RouteError as error:
            # A wrong code is refused. A server that is still loading is no reason to leave a projector on an error.
            if error.status != 503:
                if is_overlay:
                    return await site.render("overlay", request, error.status, error=error)
                raise
            billing, match = Billing(), None
        if not is_overlay:
            return await site.render("tv", request, board=await cards.board())
        return await site.render("overlay", request, billing=billing, match=match)


def _of_tournament(tournament: Tournament) -> Shown:
    """The final, or else the live match of the best seed, which unlike the closest does not change in mid-match."""
    fixture = final_of(tournament)
    if fixture is None:
        seeds = {standing.id: standing.seed for standing in tournament.standings}
        best = min(tournament.live, key=lambda live: min(seeds.get(p.id, 0) for p in live.players), default=None)
        fixture = fixture_of(tournament, best.match) if best else None
    match = next((live for live in tournament.live if fixture and live.match == fixture.live), None)
    return tournament_billing(tournament, fixture), match

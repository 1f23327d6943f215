"""The moderator's page.

`GET` gives an empty frame. Everything else is a `POST` that carries the secret, which the page keeps in its own tab.
There is no cookie, so no other site, and no other program on this host, can act in the moderator's name.
"""

from hashlib import sha256
from hmac import compare_digest
from typing import get_args

from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import AddressBuckets
from deadheat_server.features.fair_play.cases import Acted, Action, Case
from deadheat_server.features.fair_play.stored.actions import act
from deadheat_server.features.fair_play.stored.listing import case_events, describe, listed_cases, utc_text
from deadheat_server.store import StoreError
from deadheat_server.web.answers import Page, RouteError, answer, bad_parameter, not_found
from deadheat_server.web.request import ID, Request, quoted
from deadheat_server.web.site import Site

GUESSES, GUESSES_REFILL_MS = 10, 600_000
ROWS_SHOWN = 50


def add_routes(site: Site, lobby: Lobby) -> None:
    """Add the moderator's page, if the server has a moderator's secret."""
    if secret := site.settings.moderator_secret:
        page = _ModeratorPage(site, secret)
        site.routes.get("/moderate")(page.frame)
        site.routes.post("/moderate")(page.post)


class _ModeratorPage:
    def __init__(self, site: Site, secret: str) -> None:
        self._site, self._store, self._digest = site, site.store, _digest(secret)
        self._guesses = AddressBuckets(GUESSES, GUESSES_REFILL_MS)

    async def frame(self, request: Request) -> Page:
        return await self._site.render("moderator", request)

    async def post(self, request: Request) -> Page:
        form = request.form()
        self._check_secret(form.get("secret", ""), request.address)
        if "replay" in form:
            return await self._replay(form["replay"])
        outcome = await self._act(form, request.address) if "action" in form else ""
        try:
            return await self._cases(request, outcome, form.get("search", "").strip())
        except StoreError:
            if not outcome:
                raise
            # The moderator's action is stored by now, so the answer must say so even if the page's lists cannot be
            # read.
            return await self._site.render("moderator_outcome", request, outcome=outcome)

    async def _cases(self, request: Request, outcome: str, search: str) -> Page:
        store = self._store
        events, moderation = await case_events(store), await store.moderation()
        cases = await listed_cases(store, events, ROWS_SHOWN)
        log = [event for event in reversed(events) if isinstance(event, Acted)]
        if search:
            others = [player.id for player in await store.search_players(search, ROWS_SHOWN)]
        else:
            # List everyone who is held or banned. The log gives the order, but lacks bans that are older than the log.
            restricted = (moderation.held | moderation.players) - {case.player.id for case in cases}
            in_order = dict.fromkeys([*(line.player for line in log), *sorted(restricted)])
            others = [each for each in in_order if each in restricted]
        described = [await describe(store, moderation, Case(each)) for each in others[:ROWS_SHOWN]]
        return await self._site.render(
            "moderator_cases",
            request,
            outcome=outcome,
            cases=cases,
            search=search,
            others=[entry for entry in described if entry],
            log=log[:ROWS_SHOWN],
            rows_shown=ROWS_SHOWN,
            utc_text=utc_text,
        )

    async def _replay(self, match_id: str) -> Page:
        """Serve a replay straight from the store, so that a moderator can check a daily try while it is
        still hidden.
        """
        replay = await self._store.replay(match_id) if ID.fullmatch(match_id) else None
        if replay is None:
            raise not_found(f"this server keeps no replay of match '{quoted(match_id)}'")
        return answer("application/octet-stream", replay)

    def _check_secret(self, given: str, address: str) -> None:
        if not self._guesses.take(address, now_ms()):
            raise RouteError(429, "too_many_guesses", "too many wrong secrets came from this address; wait a minute")
        if not compare_digest(_digest(given), self._digest):
            raise RouteError(403, "wrong_secret", "that is not this server's secret; ask its owner for it")
        self._guesses.give_back(address)

    async def _act(self, form: dict[str, str], address: str) -> str:
        action: Action | None = next((known for known in get_args(Action) if known == form["action"]), None)
        if action is None:
            raise bad_parameter(f"action cannot be '{quoted(form['action'])}'; use {', '.join(get_args(Action))}")
        player_id = form.get("player", "")
        player = await self._store.player(player_id) if ID.fullmatch(player_id) else None
        if player is None:
            raise not_found(f"there is no player '{quoted(player_id)}' here; reload the page")
        try:
            return await act(self._store, action, player, f"the page at {address}", form.get("name"))
        except StoreError as error:
            text = "the store did not confirm that; press Refresh, and the log will show whether it was done"
            raise RouteError(503, "store_away", text) from error


def _digest(secret: str) -> bytes:
    """A hash of the secret, so that comparisons are of equal lengths. A pasted secret's spaces are dropped."""
    return sha256(secret.strip().encode(errors="replace")).digest()

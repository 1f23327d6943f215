"""The moderator's page, and players' exports.

`GET /moderate` gives an empty frame. Everything else is a `POST` that carries the owner's secret, a pass or a session's
token, which the page keeps in its own tab. There is no cookie, so no other site, and no other program on this host, can
act in the moderator's name.
"""

import asyncio
from hashlib import sha256
from hmac import compare_digest
from typing import get_args

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import TextError, clean_name
from deadheat_server.clock import now_ms
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import HOUR_MS, AddressBuckets
from deadheat_server.features.fair_play.cases import Acted, Case, ModeratorAction, cases_in
from deadheat_server.features.fair_play.own_data import EXPORTS_PATH, OwnData
from deadheat_server.features.fair_play.passes import OWNER, Passes
from deadheat_server.features.fair_play.stored.actions import ModerationError, act, label
from deadheat_server.features.fair_play.stored.export import export_of
from deadheat_server.features.fair_play.stored.listing import case_events, describe, listed_cases, utc_text
from deadheat_server.records import Moderation, as_shown
from deadheat_server.store import StoreError
from deadheat_server.web.answers import Page, RouteError, answer, bad_parameter, not_found
from deadheat_server.web.request import ID, Request, quoted
from deadheat_server.web.site import Site

GUESSES, GUESSES_REFILL_MS = 10, 600_000
ROWS_SHOWN = 50
EXPORTS_AN_HOUR = 30
BY_OWNER = "the owner, on the page"


def add_routes(site: Site, lobby: Lobby) -> None:
    page = _ModeratorPage(site, lobby.feature(Passes))
    site.routes.get("/moderate")(page.frame)
    site.routes.post("/moderate")(page.post)
    site.routes.get(EXPORTS_PATH + "/{id}")(_Exports(site, lobby.feature(OwnData)).get)


class _Exports:
    def __init__(self, site: Site, own_data: OwnData) -> None:
        self._site, self._own_data = site, own_data
        self._allowed = AddressBuckets(EXPORTS_AN_HOUR, HOUR_MS)
        self._one_at_a_time = asyncio.Lock()

    async def get(self, request: Request, token: str) -> Page:
        player_id = self._own_data.take_export(token)
        if player_id is None or (player := await self._site.store.player(player_id)) is None:
            raise not_found(sentence("that link is used up or too old; ask for your data again"))
        if not self._allowed.take(request.address, now_ms()):
            raise RouteError(429, "too_many_exports", sentence("too many exports came from your address; try later"))
        async with self._one_at_a_time:
            data = await export_of(self._site.store, self._site.catalog, player)
        saved_as = "Content-Disposition", f'attachment; filename="deadheat-{player_id}.json"'
        return answer("application/json", data).with_headers(saved_as)


class _ModeratorPage:
    def __init__(self, site: Site, passes: Passes) -> None:
        self._site, self._store, self._passes = site, site.store, passes
        self._guesses = AddressBuckets(GUESSES, GUESSES_REFILL_MS)

    async def frame(self, request: Request) -> Page:
        await self._check_exists()
        return await self._site.render("moderator", request, has_secret=bool(self._site.settings.moderator_secret))

    async def post(self, request: Request) -> Page:
        await self._check_exists()
        form = request.form()
        given = form.get("secret", "")
        session = self._passes.redeem(given, now_ms())
        page = await self._answer(request, form, await self._moderator(session or given, request.address))
        return page.with_headers(("Moderator-Session", session)) if session else page

    async def _check_exists(self) -> None:
        if not (self._site.settings.moderator_secret or (await self._store.moderation()).moderators):
            raise not_found("this server has no moderator; its owner appoints one with `admin moderator`")

    async def _answer(self, request: Request, form: dict[str, str], moderator: Player | None) -> Page:
        if "replay" in form:
            return await self._replay(form["replay"])
        outcome = await self._act(form, moderator) if "action" in form else ""
        try:
            return await self._cases(request, outcome, form.get("search", "").strip(), moderator)
        except StoreError:
            if not outcome:
                raise
            # The moderator's action is stored by now, so the answer must say so even if the page's lists cannot be
            # read.
            return await self._site.render("moderator_outcome", request, outcome=outcome)

    async def _cases(self, request: Request, outcome: str, search: str, moderator: Player | None) -> Page:
        store = self._store
        events, moderation = await case_events(store), await store.moderation()
        cases = await listed_cases(store, events, ROWS_SHOWN, upheld=True)
        log = [event for event in reversed(events) if isinstance(event, Acted)]
        if search:
            others = [player.id for player in await store.search_players(search, ROWS_SHOWN, banned=True)]
        else:
            # List everyone who is held or banned. The log gives the order, but lacks bans that are older than the log.
            restricted = (moderation.held | moderation.players) - {case.player.id for case in cases}
            in_order = dict.fromkeys([*(line.player for line in log), *sorted(restricted)])
            others = [each for each in in_order if each in restricted]
        every = await asyncio.to_thread(cases_in, events)
        described = [await describe(store, moderation, every.get(each, Case(each))) for each in others[:ROWS_SHOWN]]
        return await self._site.render(
            "moderator_cases",
            request,
            outcome=outcome,
            cases=cases,
            search=search,
            others=[entry for entry in described if entry],
            log=[(line, _actor(line, moderation)) for line in log[:ROWS_SHOWN]],
            moderator=moderator,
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

    async def _moderator(self, given: str, address: str) -> Player | None:
        """The moderator whose session this is, or None for the server's owner. Anyone else is refused."""
        player_id = self._passes.moderator_of(given, now_ms())
        if player_id is None:
            self._check_secret(given, address)
        if player_id is None or player_id == OWNER:
            return None
        moderation, player = await self._store.moderation(), await self._store.player(player_id)
        if player is None or not moderation.is_moderator(player_id):
            raise RouteError(403, "not_moderator", "you are no longer a moderator of this server")
        return player

    def _check_secret(self, given: str, address: str) -> None:
        if not self._guesses.take(address, now_ms()):
            raise RouteError(429, "too_many_guesses", "too many wrong secrets came from this address; wait a minute")
        secret = self._site.settings.moderator_secret
        if not (secret and compare_digest(_digest(given), _digest(secret))):
            text = "that is not this server's secret, or your session is over; press Moderate in the game again"
            raise RouteError(403, "wrong_secret", text)
        self._guesses.give_back(address)

    async def _act(self, form: dict[str, str], moderator: Player | None) -> str:
        actions: tuple[ModeratorAction, ...] = get_args(ModeratorAction)
        action = next((known for known in actions if known == form["action"]), None)
        if action is None:
            raise bad_parameter(f"action cannot be '{quoted(form['action'])}'; use {', '.join(actions)}")
        player_id = form.get("player", "")
        player = await self._store.player(player_id) if ID.fullmatch(player_id) else None
        if player is None:
            raise not_found(f"there is no player '{quoted(player_id)}' here; reload the page")
        if moderator and player.id in (await self._store.moderation()).moderators:
            raise RouteError(409, "owner_only", "only the server's owner can act on a moderator")
        try:
            name = clean_name(form["name"]) if form.get("name") else None
            return await act(self._store, action, player, moderator or BY_OWNER, name)
        except (ModerationError, TextError) as error:
            raise bad_parameter(str(error)) from error
        except StoreError as error:
            text = "the store did not confirm that; press Refresh, and the log will show whether it was done"
            raise RouteError(503, "store_away", text) from error


def _actor(line: Acted, moderation: Moderation) -> str:
    return label(as_shown(line.moderator, moderation.names)) if line.moderator else line.by


def _digest(secret: str) -> bytes:
    """A hash of the secret, so that comparisons are of equal lengths. A pasted secret's spaces are dropped."""
    return sha256(secret.strip().encode(errors="replace")).digest()

"""The core's business with the store, done in the background: log-ins, results and moderation."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_network

from msgspec.structs import replace

from deadheat_server.clock import now_ms
from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import parse_ip
from deadheat_server.core.effects import Effect, Fault, Keep, SignedIn, SignIn
from deadheat_server.core.lobby.keys import place_key
from deadheat_server.core.router import Router
from deadheat_server.gateway.admission import Admission
from deadheat_server.records import Moderation, Record, as_shown
from deadheat_server.runtime.steps import run_steps
from deadheat_server.store import Store, StoreError
from deadheat_server.store.outbox import Outbox, OutboxError
from deadheat_server.tasks import Tasks

log = logging.getLogger(__name__)

MODERATION_S = 1


class StoreJobs:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        outbox: Outbox,
        router: Router,
        admission: Admission,
        answer: Callable[[list[Effect]], None],
    ) -> None:
        """`answer` carries out the effects that the core returns once it has heard from the store."""
        self._store, self._outbox, self._router = store, outbox, router
        self._admission, self._answer = admission, answer
        self._moderation = Moderation()
        self._watch_for_proxy = bool(settings.public_url) and not settings.rate_same_address
        self.tasks = Tasks()

    def carry_out(self, effect: SignIn | Keep | Fault) -> None:
        if isinstance(effect, SignIn):
            self.tasks.spawn(self._sign_in(effect))
        elif isinstance(effect, Keep):
            self.tasks.spawn(self._keep(effect.record))
        else:
            self._router.counters.faults += 1
            log.error("%s failed", effect.where, exc_info=effect.error)

    async def _sign_in(self, effect: SignIn) -> None:
        self._note_address(effect.address)
        try:
            found = await self._look_up(effect)
        except StoreError:
            self._answer(self._router.sign_in_failed(effect.connection, now_ms()))
        else:
            self._answer(self._router.signed_in(effect.connection, found, now_ms()))

    async def _look_up(self, effect: SignIn) -> SignedIn:
        store, moderation = self._store, self._moderation
        placed = await run_steps(store, place_key(effect.player.id, effect.successor, moderation.players))
        player = replace(effect.player, id=placed.player_id)
        if placed.retired or player.id in moderation.players:
            return SignedIn(player, None, placed.retired)
        if effect.keep_name and (known := await store.player(player.id)):
            player = replace(player, name=known.name)
        player = as_shown(player, moderation.names)
        return SignedIn(player, await store.sign_in(player, effect.address, create=effect.create))

    def _note_address(self, address: str) -> None:
        """Log once why no duel is rated, if a public server seems to see its proxy's address in place of
        its players'.
        """
        if not self._watch_for_proxy:
            return
        if self._admission.is_proxy(address):
            cause = "the trusted proxy; unless they are on its machine, make it send X-Forwarded-For"
        elif parse_ip(address).is_private:
            cause = "a private address; if that is a proxy, make it send X-Forwarded-For, and add --trusted-proxy"
        else:
            return
        self._watch_for_proxy = False
        log.warning("players who share an address are not rated, and they come from %s, %s", address, cause)

    async def _keep(self, record: Record) -> None:
        match, result = record.result.match, None
        try:
            result = await self._outbox.keep(record)
            scores = ", ".join(f"{player.name!r} {player.score}" for player in result.players)
            log.info("match %s of %s %s: %s", match, result.game, result.end, scores)
        except OutboxError as error:
            log.error("%s", error)
        except Exception:
            log.exception("the result of match %s could not be kept", match)
        if node := self._router.node:
            self._answer(node.kept(match, result, now_ms()))

    async def follow_moderation(self) -> None:
        while True:
            await asyncio.sleep(MODERATION_S)
            with suppress(StoreError):
                await self.obey_moderation()

    async def obey_moderation(self) -> None:
        moderation = await self._store.moderation()
        if moderation == self._moderation:
            return
        self._moderation = moderation
        banned = self._admission.banned = tuple(map(ip_network, moderation.networks))
        self._answer(self._router.expel(banned))
        if node := self._router.node:
            node.hide_names(moderation.names)
        self.moderate_lobby()

    def moderate_lobby(self) -> None:
        if lobby := self._router.lobby:
            self._answer(lobby.moderate(self._moderation, now_ms()))

"""The core's business with the store, done in the background: log-ins, results and moderation."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from ipaddress import ip_network

from deadheat_server.core.effects import Effect, Fault, Keep, SignIn
from deadheat_server.core.records import Moderation, Record
from deadheat_server.core.router import Router
from deadheat_server.gateway.admission import Admission
from deadheat_server.runtime.clock import now_ms
from deadheat_server.store import Store, StoreError
from deadheat_server.store.outbox import Outbox

log = logging.getLogger(__name__)

MODERATION_S = 2


class StoreJobs:
    def __init__(
        self, store: Store, outbox: Outbox, router: Router, admission: Admission, answer: Callable[[list[Effect]], None]
    ) -> None:
        """`answer` carries out what the core wants done once it has heard from the store."""
        self._store, self._outbox, self._router, self._admission, self._answer = (
            store,
            outbox,
            router,
            admission,
            answer,
        )
        self._moderation = Moderation()
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        self._spawn(self._follow_moderation())

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def carry_out(self, effect: SignIn | Keep | Fault) -> None:
        if isinstance(effect, SignIn):
            self._spawn(self._sign_in(effect))
        elif isinstance(effect, Keep):
            self._spawn(self._keep(effect.record))
        else:
            log.error("%s failed", effect.where, exc_info=effect.error)

    async def _sign_in(self, effect: SignIn) -> None:
        account = None
        # While the store is away, players must still be able to get back to their seats.
        with suppress(StoreError):
            account = await self._store.sign_in(effect.player, effect.address, create=effect.create)
        self._answer(self._router.signed_in(effect.connection, account, now_ms()))

    async def _keep(self, record: Record) -> None:
        match, result = record.result.match, None
        try:
            result = await self._outbox.keep(record)
            scores = ", ".join(f"{player.name!r} {player.score}" for player in result.players)
            log.info("match %s of %s %s: %s", match, result.game, result.end, scores)
        except Exception:
            log.exception("the result of match %s could not be kept", match)
        if node := self._router.node:
            self._answer(node.kept(match, result, now_ms()))

    async def _follow_moderation(self) -> None:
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
        if lobby := self._router.lobby:
            self._answer(lobby.moderate(moderation, now_ms()))

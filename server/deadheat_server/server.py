"""A running server: the deciding parts joined to sockets, the clock and the store."""

import asyncio
import secrets
from contextlib import AsyncExitStack
from typing import Self

from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.errors import DeadHeatError
from deadheat_server.cluster.mailboxes import LocalMailboxes, Mailboxes
from deadheat_server.config.loading import data_folder
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import Fault, Keep, SignIn, dismiss
from deadheat_server.core.wiring import build_core
from deadheat_server.gateway import Gateway
from deadheat_server.runtime.clock import now_ms, wall_ms
from deadheat_server.runtime.store_jobs import StoreJobs
from deadheat_server.runtime.ticker import Ticker
from deadheat_server.store import open_store
from deadheat_server.store.outbox import Outbox
from deadheat_server.telemetry.metrics import Metrics
from deadheat_server.web import Site
from deadheat_server.web.answers import Page, problem
from deadheat_server.web.lobby_directory import LobbyDirectory
from deadheat_server.web.request import Request


class Server:
    """An async context manager: it listens on entry, and aborts whatever still runs on exit."""

    port: int
    url: str

    def __init__(self, settings: Settings, catalog: Catalog = CATALOG) -> None:
        self._settings, self._catalog = settings, catalog
        self._id = secrets.token_hex(6)
        self._stack = AsyncExitStack()
        self._draining = False
        self._finished = asyncio.Event()
        self._site: Site | None = None

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            await self._start(stack)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._stack:
            self.abort()
            await self.finished()

    def drain(self) -> None:
        """Take no new matches, and finish once the running ones are recorded."""
        self._draining = True
        if node := self._router.node:
            node.drain()

    def abort(self) -> None:
        """End the running matches now, unrated, and finish."""
        self.drain()
        if node := self._router.node:
            self._gateway.carry_out(node.abort_all(now_ms()))

    async def finished(self) -> None:
        """Wait until a drain or an abort is complete."""
        await self._finished.wait()

    async def _start(self, stack: AsyncExitStack) -> None:
        settings, catalog = self._settings, self._catalog
        _check_role(settings)
        self._store = await open_store(settings)
        stack.push_async_callback(self._store.close)
        await self._store.note_proxies(settings.trusted_proxy)
        self._outbox = await stack.enter_async_context(Outbox(data_folder(settings) / "outbox", self._store))
        mailboxes = await self._open_mailboxes(stack)
        router = self._router = build_core(
            self._id, settings, catalog, mailboxes, now_ms=now_ms(), wall_ms=wall_ms, random_bytes=secrets.token_bytes
        )
        node, directory = router.node, None
        if router.lobby:
            directory = LobbyDirectory(self._id, settings, catalog, router.lobby)
            self._site = Site(self._store, directory, catalog, settings)
        self._metrics = Metrics(router, self._outbox)
        gateway = self._gateway = Gateway(settings, router, self._respond, self._carry_out)
        self._jobs = StoreJobs(self._store, self._outbox, router, gateway.admission, gateway.carry_out)
        await self._jobs.obey_moderation()
        host = "0.0.0.0" if settings.lan and settings.host == Settings().host else settings.host
        self.port = await self._gateway.listen(host, settings.port)
        self.url = f"ws://[{host}]:{self.port}" if ":" in host else f"ws://{host}:{self.port}"
        if node and settings.role == "match":
            node.address = settings.public_url or self.url
        if router.lobby:
            router.lobby.placements.lobby_url = settings.public_url or self.url
        stack.push_async_callback(self._stop)
        self._ticker = Ticker(self._tick)
        self._jobs.start()
        if settings.lan and directory:
            from deadheat_server.gateway.mdns import announced, lan_addresses  # noqa: PLC0415

            directory.addresses = lan_addresses(self.port)
            await stack.enter_async_context(announced(settings.name, self._id, self.port))

    async def _open_mailboxes(self, stack: AsyncExitStack) -> Mailboxes:
        if self._settings.role == "all":
            return LocalMailboxes()
        from deadheat_server.cluster.redis import RedisMailboxes  # noqa: PLC0415

        mailboxes = RedisMailboxes(self._settings.store or "", self._id if self._settings.role == "match" else None)
        await stack.enter_async_context(mailboxes.running())
        return mailboxes

    async def _stop(self) -> None:
        self._ticker.stop()
        if node := self._router.node:
            node.publish(now_ms())
        self._gateway.carry_out(dismiss([*self._router.connections], "shutdown", "The server is shutting down."))
        await self._gateway.close()
        await self._jobs.stop()

    def _carry_out(self, effect: SignIn | Keep | Fault) -> None:
        self._jobs.carry_out(effect)

    def _tick(self, late_ms: float) -> None:
        self._gateway.inbox.tick()
        self._router.counters.tick_lateness.add(late_ms)
        self._gateway.carry_out(self._router.tick(now_ms()))
        if self._draining and not (self._router.node and self._router.node.matches):
            self._finished.set()

    async def _respond(self, request: Request) -> Page:
        path = request.path
        if path == "/metrics":
            return self._metrics.page()
        if path == "/healthz":
            if self._takes_matches():
                return Page(200, "text/plain", b"ok\n")
            return problem(503, "unavailable", "The server is taking no matches.")
        if self._site is None:
            return problem(404, "not_found", "This is a match node; the pages are at the lobby's address.")
        return await self._site.answer(request)

    def _takes_matches(self) -> bool:
        lobby, node = self._router.lobby, self._router.node
        if node:
            return node.room_for > 0
        return lobby is not None and not self._draining and lobby.placements.open_node(now_ms()) is not None


def _check_role(settings: Settings) -> None:
    if settings.role != "all" and not (settings.store or "").startswith(("redis://", "rediss://")):
        raise DeadHeatError(f"--role {settings.role} shares its work through Redis; add --store redis://HOST")
    if settings.role == "match" and not settings.public_url and (settings.lan or settings.host in ("0.0.0.0", "::")):
        raise DeadHeatError("players must be told where to dial this match node; add --public-url")

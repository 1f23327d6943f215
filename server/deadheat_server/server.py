"""A running server: the deciding parts joined to sockets, the clock and the store."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from ipaddress import ip_network
from time import perf_counter
from typing import Self

from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.timing import TICK_HZ
from deadheat_server.clock import now_ms, utc_now
from deadheat_server.config import data_folder
from deadheat_server.directory import LobbyDirectory
from deadheat_server.effects import Fault, Keep, SignIn, dismiss
from deadheat_server.gateway import Gateway
from deadheat_server.lobby.lobby import Lobby
from deadheat_server.measures import Measures
from deadheat_server.metrics import Metrics
from deadheat_server.node.node import Node
from deadheat_server.nodes import LocalNodes, Nodes
from deadheat_server.outbox import Outbox
from deadheat_server.pulse import Pulse
from deadheat_server.records import Moderation, Record
from deadheat_server.settings import Settings
from deadheat_server.store import StoreError, open_store
from deadheat_server.switchboard import Switchboard
from deadheat_server.web import Site
from deadheat_server.web.answers import Page, problem

log = logging.getLogger(__name__)

MODERATION_S = 2


class Server:
    """An async context manager: it listens on entry, and aborts whatever still runs on exit."""

    port: int
    url: str

    def __init__(self, settings: Settings, catalog: Catalog = CATALOG) -> None:
        self._settings, self._catalog = settings, catalog
        self._id = secrets.token_hex(6)
        self._measures = Measures()
        self._moderation = Moderation()
        self._stack = AsyncExitStack()
        self._errands: set[asyncio.Task[None]] = set()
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
        if node := self._switchboard.node:
            node.drain()

    def abort(self) -> None:
        """End the running matches now, unrated, and finish."""
        self.drain()
        if node := self._switchboard.node:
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
        nodes = await self._open_nodes(stack)
        pulse = Pulse(now_ms())
        lobby = node = directory = None
        if settings.role != "lobby":
            node = Node(self._id, settings, catalog, nodes, pulse, self._measures, utc_now)
        if settings.role != "match":
            lobby = Lobby(settings, catalog, nodes, self._measures, secrets.token_bytes)
            directory = LobbyDirectory(self._id, settings, catalog, lobby)
            self._site = Site(self._store, directory, catalog, settings)
        self._switchboard = Switchboard(lobby, node, pulse)
        self._metrics = Metrics(self._switchboard, self._measures, self._outbox)
        self._gateway = Gateway(settings, self._switchboard, self._respond, self._run_errand)
        await self._obey_moderation()
        host = "0.0.0.0" if settings.lan and settings.host == Settings().host else settings.host
        self.port = await self._gateway.listen(host, settings.port)
        self.url = f"ws://[{host}]:{self.port}" if ":" in host else f"ws://{host}:{self.port}"
        if node and settings.role == "match":
            node.address = settings.public_url or self.url
        stack.push_async_callback(self._stop)
        self._tick(perf_counter())
        self._spawn(self._follow_moderation())
        if settings.lan and directory:
            from deadheat_server.announce import announced, lan_addresses  # noqa: PLC0415

            directory.addresses = lan_addresses(self.port)
            await stack.enter_async_context(announced(settings.name, self._id, self.port))

    async def _open_nodes(self, stack: AsyncExitStack) -> Nodes:
        if self._settings.role == "all":
            return LocalNodes()
        from deadheat_server.redis_nodes import RedisNodes  # noqa: PLC0415

        nodes = RedisNodes(self._settings.store or "", self._id if self._settings.role == "match" else None)
        await stack.enter_async_context(nodes.running())
        return nodes

    async def _stop(self) -> None:
        self._next_tick.cancel()
        if node := self._switchboard.node:
            node.publish(now_ms())
        self._gateway.carry_out(dismiss([*self._switchboard.lines], "shutdown", "The server is shutting down."))
        await self._gateway.close()
        for errand in self._errands:
            errand.cancel()
        await asyncio.gather(*self._errands, return_exceptions=True)

    def _tick(self, due_s: float) -> None:
        """Ticks keep to one grid, and those that a stall has passed are skipped."""
        late_s = 0.0
        try:
            self._gateway.inbox.tick()
            late_s = max(0.0, perf_counter() - due_s)
            self._measures.tick_lateness.add(late_s * 1000)
            self._gateway.carry_out(self._switchboard.tick(now_ms()))
        finally:
            due_s += (1 + int(late_s * TICK_HZ)) / TICK_HZ
            # Never at once: waiting input must be read between two ticks.
            wait_s = max(0.001, due_s - perf_counter())
            self._next_tick: asyncio.Handle = asyncio.get_running_loop().call_later(wait_s, self._tick, due_s)
        if self._draining and not (self._switchboard.node and self._switchboard.node.matches):
            self._finished.set()

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)

    def _run_errand(self, errand: SignIn | Keep | Fault) -> None:
        if isinstance(errand, SignIn):
            self._spawn(self._sign_in(errand))
        elif isinstance(errand, Keep):
            self._spawn(self._keep(errand.record))
        else:
            log.error("%s failed", errand.where, exc_info=errand.error)

    async def _sign_in(self, errand: SignIn) -> None:
        account = None
        # While the store is away, players must still be able to get back to their seats.
        with suppress(StoreError):
            account = await self._store.sign_in(errand.player, errand.address, create=errand.create)
        self._gateway.carry_out(self._switchboard.signed_in(errand.peer, account, now_ms()))

    async def _keep(self, record: Record) -> None:
        match, result = record.result.match, None
        try:
            result = await self._outbox.keep(record)
            scores = ", ".join(f"{player.name!r} {player.score}" for player in result.players)
            log.info("match %s of %s %s: %s", match, result.game, result.end, scores)
        except Exception:
            log.exception("the result of match %s could not be kept", match)
        if node := self._switchboard.node:
            self._gateway.carry_out(node.kept(match, result, now_ms()))

    async def _follow_moderation(self) -> None:
        while True:
            await asyncio.sleep(MODERATION_S)
            with suppress(StoreError):
                await self._obey_moderation()

    async def _obey_moderation(self) -> None:
        moderation = await self._store.moderation()
        if moderation == self._moderation:
            return
        self._moderation = moderation
        banned = self._gateway.admission.banned = tuple(map(ip_network, moderation.networks))
        self._gateway.carry_out(self._switchboard.expel(banned))
        if lobby := self._switchboard.lobby:
            self._gateway.carry_out(lobby.moderate(moderation, now_ms()))

    async def _respond(self, target: str, host: str, address: str) -> Page:
        path = target.partition("?")[0]
        if path == "/metrics":
            return self._metrics.page()
        if path == "/healthz":
            if self._takes_matches():
                return Page(200, "text/plain", b"ok\n")
            return problem(503, "unavailable", "The server is taking no matches.")
        if self._site is None:
            return problem(404, "not_found", "This is a match node; the pages are at the lobby's address.")
        return await self._site.respond(target, host, address)

    def _takes_matches(self) -> bool:
        lobby, node = self._switchboard.lobby, self._switchboard.node
        if node:
            return node.room_for > 0
        return lobby is not None and not self._draining and lobby.bookings.open_node(now_ms()) is not None


def _check_role(settings: Settings) -> None:
    if settings.role != "all" and not (settings.store or "").startswith(("redis://", "rediss://")):
        raise DeadHeatError(f"--role {settings.role} shares its work through Redis; add --store redis://HOST")
    if settings.role == "match" and not settings.public_url and (settings.lan or settings.host in ("0.0.0.0", "::")):
        raise DeadHeatError("players must be told where to dial this match node; add --public-url")

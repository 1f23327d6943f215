"""A running server: the deciding parts joined to sockets, the clock and the store."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING, Self

from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import Error
from deadheat_server import features
from deadheat_server.clock import now_ms, wall_ms
from deadheat_server.cluster.lease import RENEW_MS
from deadheat_server.cluster.mailboxes import LocalMailboxes
from deadheat_server.config.loading import data_folder
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import Fault, Keep, Send, SignIn
from deadheat_server.core.router import STANDING_BY
from deadheat_server.core.wiring import Core
from deadheat_server.gateway import Gateway
from deadheat_server.gateway.listener import standby_status
from deadheat_server.runtime.open_lobby import OpenLobby
from deadheat_server.runtime.store_jobs import StoreJobs
from deadheat_server.runtime.ticker import Ticker
from deadheat_server.store import StoreError, sqlite_path
from deadheat_server.store.outbox import Outbox
from deadheat_server.store.serving import name_server, served_store
from deadheat_server.telemetry.health import Health
from deadheat_server.telemetry.metrics import Metrics
from deadheat_server.web import Site
from deadheat_server.web.answers import Page, problem
from deadheat_server.web.lobby_directory import LobbyDirectory
from deadheat_server.web.request import Request
from deadheat_server.web.site import web_url

if TYPE_CHECKING:
    from deadheat_server.cluster.redis import RedisMailboxes
    from deadheat_server.cluster.redis_lease import RedisLease

log = logging.getLogger(__name__)

ABORT_S = 10
"""The longest that aborting the server takes, whatever has become of its matches."""

LOADING_S = 3
"""How long a start waits for the lobby to load. After that the server listens anyway, and log-ins wait."""

ADDRESSES_S = 5
"""How often a LAN server looks whether its computer has joined another network."""

_OK = Page(200, "text/plain", b"ok\n")


class Server:
    """A server, as an async context manager: it listens on entry, and aborts any running matches on exit."""

    port: int
    url: str

    def __init__(self, settings: Settings, catalog: Catalog = CATALOG, *, new_store: bool = False) -> None:
        """With `new_store`, the data folder may begin an empty store, or take another or an older one."""
        self._settings, self._catalog, self._new_store = settings, catalog, new_store
        self._id = secrets.token_hex(6)
        self._stack = AsyncExitStack()
        self._finished = asyncio.Event()
        self._lease: RedisLease | None = None
        self._channels: RedisMailboxes | None = None
        self._lobby: OpenLobby | None = None
        self._site: Site | None = None
        self._directory: LobbyDirectory | None = None
        self._lan_addresses: tuple[str, ...] = ()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            await self._start(stack)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._stack:
            self.abort()
            await self.finished()

    @property
    def play_links(self) -> list[str]:
        """The links at which a browser plays here, best first. A match node has none."""
        settings = self._settings
        if settings.role == "match":
            return []
        if settings.public_url or not settings.lan:
            return [f"{web_url(settings.public_url or _on_loopback(self.url))}/play"]
        return [f"http://{address.partition(':')[0]}:{self.port}/play" for address in self._lan_addresses]

    def drain(self) -> None:
        """Take no new matches, and finish once the running ones are recorded."""
        self._health.stopping = True
        if node := self._router.node:
            node.drain()

    def abort(self) -> None:
        """End the running matches now, unrated, and finish."""
        self._stack.callback(asyncio.get_running_loop().call_later(ABORT_S, self._finished.set).cancel)
        self.drain()
        if node := self._router.node:
            self._gateway.carry_out(node.abort_all(now_ms()))

    async def finished(self) -> None:
        """Wait until a drain or an abort is complete."""
        await self._finished.wait()

    async def _start(self, stack: AsyncExitStack) -> None:
        settings = self._settings
        _check_role(settings)
        if sqlite_path(settings) is None:
            # Import redis only when it is used, since that takes longer than the rest of a server's start.
            from deadheat_server.cluster.versions import refuse_other_versions  # noqa: PLC0415

            await refuse_other_versions(settings.store or "")
        await self._open_storage(stack)
        summary = await self._store.summary()
        if sqlite_path(settings) is None:
            await self._join_cluster(stack)
        self._build()
        await self._jobs.obey_moderation()
        await asyncio.gather(self._health.check_store(), self._health.check_outbox())
        host = "0.0.0.0" if settings.lan and settings.host == Settings().host else settings.host
        self.port = await self._gateway.listen(host, settings.port)
        self.url = f"ws://[{host}]:{self.port}" if ":" in host else f"ws://{host}:{self.port}"
        name_server(settings, self.url)
        log.info("opened %s store at %s (%s)", "a new" if self._store.is_new else "the", self._store.location, summary)
        if announce := settings.lan and settings.role != "match":
            from deadheat_server.gateway.mdns import announced, lan_addresses  # noqa: PLC0415

            self._lan_addresses = lan_addresses(self.port)
        self._log_links()
        self._run()
        stack.push_async_callback(self._stop)
        if self._lobby:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._lobby.loaded.wait(), LOADING_S)
        if announce:
            self._jobs.tasks.spawn(self._follow_addresses(lan_addresses))
            await stack.enter_async_context(announced(settings.name, self._id, self.port))

    def _log_links(self) -> None:
        if self._settings.role != "match":
            log.info("the link for players is %s", " or ".join(self.play_links) or "unknown: there is no network")

    async def _follow_addresses(self, lan_addresses: Callable[[int], tuple[str, ...]]) -> None:
        """Keep the links and QR codes true when the host plugs in a cable or joins another Wi-Fi."""
        while True:
            await asyncio.sleep(ADDRESSES_S)
            if (addresses := await asyncio.to_thread(lan_addresses, self.port)) != self._lan_addresses:
                self._lan_addresses = addresses
                if self._directory:
                    self._directory.addresses = addresses
                self._log_links()

    async def _open_storage(self, stack: AsyncExitStack) -> None:
        store = self._store = await stack.enter_async_context(served_store(self._settings, new_store=self._new_store))
        # Start even if the store is full. It can still be read, and the health check says that it is full.
        with suppress(StoreError):
            await store.note_proxies(self._settings.trusted_proxy)
        self._outbox = await stack.enter_async_context(Outbox(data_folder(self._settings) / "outbox", store))

    async def _join_cluster(self, stack: AsyncExitStack) -> None:
        from deadheat_server.cluster.redis import RedisMailboxes  # noqa: PLC0415
        from deadheat_server.cluster.redis_lease import LEASE_KEY, RedisLease  # noqa: PLC0415

        url, role = self._settings.store or "", self._settings.role
        if role != "match":
            self._lease = await stack.enter_async_context(RedisLease(url, self._id))
            self._store.require_lease(LEASE_KEY, self._lease.value)
        if role != "all":
            self._channels = RedisMailboxes(url, self._lease or self._id)
            await stack.enter_async_context(self._channels.running())

    def _build(self) -> None:
        settings, catalog, store, outbox = self._settings, self._catalog, self._store, self._outbox
        mailboxes = self._channels or LocalMailboxes()
        joins = [*features.functions("feature", "join").values()]
        self._core = Core(
            self._id,
            settings,
            catalog,
            mailboxes,
            joins,
            now_ms=now_ms(),
            wall_ms=wall_ms,
            random_bytes=secrets.token_bytes,
        )
        router = self._router = self._core.router
        self._health = Health(router, catalog, store, outbox, self._channels)
        self._metrics = Metrics(router, outbox, self._health)
        gateway = self._gateway = Gateway(settings, router, self._respond, self._carry_out)
        self._jobs = StoreJobs(settings, store, outbox, router, gateway.admission, gateway.carry_out)

    def _run(self) -> None:
        if self._router.node and self._settings.role == "match":
            self._router.node.address = self._settings.public_url or self.url
        elif self._lease is None or self._lease.leading:
            self._open_lobby()
        self._ticker = Ticker(self._tick, self._core.tick_hz)
        self._jobs.tasks.spawn(self._jobs.follow_moderation())
        self._jobs.tasks.spawn(self._health.watch())
        if self._settings.role != "match":
            self._jobs.tasks.spawn(self._keep_lobby())

    def _open_lobby(self) -> None:
        settings, catalog, lobby = self._settings, self._catalog, self._core.open_lobby()
        lobby.placements.lobby_url = settings.public_url or self.url
        directory = self._directory = LobbyDirectory(self._id, settings, catalog, lobby)
        directory.addresses = self._lan_addresses
        self._site = Site(self._store, directory, catalog, settings, features.FOLDERS)
        for add_routes in features.functions("routes", "add_routes").values():
            add_routes(self._site, lobby)
        upgrades, job_makers = features.functions("upgrade", "upgrade"), features.functions("jobs", "jobs").values()
        self._lobby = self._health.lobby = OpenLobby(
            lobby, self._core.services, self._store, self._outbox, upgrades, job_makers
        )
        self._store_replacements = self._store.identity.replacements
        self._jobs.moderate_lobby()

    async def _close_lobby(self, why: str) -> None:
        lobby, self._lobby, self._health.lobby, self._site = self._lobby, None, None, None
        self._gateway.carry_out(self._router.close_lobby(why))
        if lobby:
            await lobby.tasks.stop()

    async def _keep_lobby(self) -> None:
        """Have a lobby open exactly while this process leads, and begin it afresh if a backup replaces the store."""
        lease = self._lease
        while True:
            await asyncio.sleep(RENEW_MS / 1000)
            if lease:
                await lease.ask()
            if lease and not lease.leading:
                if self._lobby:
                    log.warning("another lobby took over while this one was stalled or cut off from Redis")
                    await self._close_lobby(STANDING_BY)
            elif self._lobby is None:
                log.info("taking over: the lease was free, so this lobby now has the players")
                self._open_lobby()
            elif self._store.identity.replacements != self._store_replacements:
                log.info("a backup has been imported, so the lobby begins again from the store")
                await self._close_lobby("The server's store has been restored from a backup.")
                self._open_lobby()

    async def _stop(self) -> None:
        self._ticker.stop()
        if node := self._router.node:
            node.publish(now_ms())
        # Tick once more, so that the lobby hears how the last matches ended and notes it in the journal.
        self._tick(0)
        farewell = Error.of("shutdown", sentence("The server is shutting down."), closing=True)
        self._gateway.carry_out([Send([*self._router.connections], farewell)])
        await self._gateway.close()
        await self._jobs.tasks.stop()
        if lobby := self._lobby:
            await lobby.journal_jobs.finish()
            await lobby.tasks.stop()
            if backlog := self._router.journal.backlog:
                log.warning("the store did not take the last %d changes to rooms and tournaments", backlog)

    def _carry_out(self, effect: SignIn | Keep | Fault) -> None:
        self._jobs.carry_out(effect)

    def _tick(self, late_ms: float) -> None:
        self._gateway.inbox.tick()
        self._router.counters.tick_lateness.add(late_ms)
        self._gateway.carry_out(self._router.tick(now_ms()))
        if self._lobby:
            self._lobby.journal_jobs.poll()
        if self._health.stopping and not (self._router.node and self._router.node.matches):
            self._finished.set()

    async def _respond(self, request: Request) -> Page:
        if request.path == "/metrics":
            return self._metrics.page()
        if self._router.standing_by and (status := standby_status(request)) != 503:
            return problem(status, "standby", STANDING_BY)
        if request.path == "/healthz":
            return self._health_page()
        if self._site:
            return _OK if request.path == "/leading" else await self._site.answer(request)
        if self._router.standing_by:
            return problem(503, "standby", STANDING_BY)
        return problem(404, "not_found", "This is a match node; the pages are at the lobby's address.")

    def _health_page(self) -> Page:
        if not (failures := self._health.failures()):
            return _OK
        code = "standby" if [failure.kind for failure in failures] == ["standby"] else "unavailable"
        reasons = " ".join(failure.summary for failure in failures)
        if any(failure.kind not in ("journal", "job") for failure in failures):
            reasons = f"The server cannot both start a match and record it. {reasons}"
        return problem(503, code, reasons)


def _on_loopback(url: str) -> str:
    """A browser cannot open the address that stands for every interface."""
    return url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")


def _check_role(settings: Settings) -> None:
    if settings.role != "all" and sqlite_path(settings):
        raise DeadHeatError(f"--role {settings.role} shares its work through Redis; add --store redis://HOST")
    if settings.role == "match" and not settings.public_url and (settings.lan or settings.host in ("0.0.0.0", "::")):
        raise DeadHeatError("players must be told where to dial this match node; add --public-url")

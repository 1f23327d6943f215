"""Virtual time, and a server that runs on it."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import Protocol

from msgspec.structs import replace

from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.formats import codec
from deadheat_protocol.match.results import Result
from deadheat_protocol.timing import TICK_HZ
from deadheat_server import features
from deadheat_server.cluster.mailboxes import LocalMailboxes, Mailboxes
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import Close, ConnectionId, Effect, Keep, Send, SignedIn, SignIn
from deadheat_server.core.lobby.keys import Placed, Steps, place_key
from deadheat_server.core.router import Router
from deadheat_server.core.wiring import Core
from deadheat_server.documents import DocumentChange
from deadheat_server.records import Record
from deadheat_server.store.outbox import RATINGS_WAIT_S
from sim.store import MemoryStore

STORE_MS = 5
SERVER_NAME = "server.test"
"""The name at which computers reach the server, which it takes for its own."""


class World:
    def __init__(self, seed: int) -> None:
        self.now_ms = 0.0
        self.random = Random(seed)
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()

    def at(self, ms: float, event: Callable[[], object]) -> None:
        heappush(self._events, (max(ms, self.now_ms), next(self._order), event))

    def after(self, ms: float, event: Callable[[], object]) -> None:
        self.at(self.now_ms + ms, event)

    def run(self, ms: float) -> None:
        end_ms, events = self.now_ms + ms, self._events
        while events and events[0][0] <= end_ms:
            self.now_ms, _, event = heappop(events)
            event()
        self.now_ms = end_ms

    def run_until(self, condition: Callable[[], object], limit_ms: float = 200_000, step_ms: float = 10) -> None:
        end_ms = self.now_ms + limit_ms
        while not condition():
            if self.now_ms >= end_ms:
                raise TimeoutError(f"still waiting after {limit_ms / 1000} s of virtual time")
            self.run(step_ms)


class Socket(Protocol):
    """The server's end of a connection."""

    def write(self, data: bytes | None) -> None:
        """Send a frame or, with none, close."""


class Network(Protocol):
    """What a computer dials: one server, or several."""

    def connect(self, socket: Socket, address: str, dialled: str = "") -> ConnectionId:
        """`address` is the computer's own, and `dialled` the host name that it asked for."""

    def deliver(self, connection: ConnectionId, data: bytes | None) -> None:
        """Take a frame or, with none, the end of a connection."""

    def stall(self, ms: float) -> None: ...


class Process:
    """What the gateway, the tick loop and the outbox are to a real server."""

    router: Router

    def __init__(self, world: World, settings: Settings, catalog: Catalog, store: MemoryStore) -> None:
        self.store = store
        self.alive = False
        self.journal_stalled = False
        """While this is set the journal falls behind, although the store answers log-ins and takes results."""
        self.outbox: list[Record] = []
        """On disk, so it outlasts a crash."""
        self._world, self._settings, self._catalog = world, settings, catalog
        self._sockets: dict[ConnectionId, Socket] = {}
        self._ids = count(1)
        self._backlog: list[Callable[[], object]] | None = None
        self._unshown: set[str] = set()
        self.set_clock("2000-01-01T00:00:00Z")
        world.after(0, self._tick)

    @property
    def reaches_store(self) -> bool:
        return not self.store.away

    @property
    def stalled(self) -> bool:
        return self._backlog is not None

    def kill(self) -> None:
        for socket in self._sockets.values():
            socket.write(None)
        self._sockets.clear()
        self._unshown.clear()
        self.alive, self._backlog = False, None

    def set_clock(self, utc: str) -> None:
        """Set the wall clock, which then runs on with the world's time."""
        self._wall_origin_ms = int(datetime.fromisoformat(utc).timestamp() * 1000) - self._now_ms

    def stall(self, ms: float) -> None:
        """Do nothing for a while. The late tick then comes before or after the waiting input, as in a real loop."""
        if self._backlog is None and self.alive:
            self._backlog = []
            self._world.after(ms, self._resume)

    def connect(self, socket: Socket, address: str, dialled: str = "") -> ConnectionId:
        connection = next(self._ids)
        self._sockets[connection] = socket
        self.when_awake(lambda: self.router.opened(connection, address, SERVER_NAME, self._now_ms))
        return connection

    def deliver(self, connection: ConnectionId, data: bytes | None) -> None:
        if self._backlog is not None:
            self._backlog.append(lambda: self.deliver(connection, data))
        elif connection not in self._sockets:
            return
        elif data is None:
            self.carry_out([Close(connection)])
        else:
            self.carry_out(self.router.received(connection, data, self._now_ms))

    def carry_out(self, effects: Iterable[Effect]) -> None:
        for effect in effects:
            match effect:
                case Send(connections, message):
                    data = codec.pack(message) if connections else b""
                    for connection in connections:
                        if connection in self._sockets:
                            self._sockets[connection].write(data)
                case Close(connection):
                    if connection in self._sockets:
                        self._sockets.pop(connection).write(None)
                        self.router.closed(connection, self._now_ms)
                case SignIn():
                    self._later(STORE_MS, partial(self._sign_in, effect))
                case Keep(record):
                    self._keep(record)
                case _:
                    self.fault(effect.error)

    def fault(self, error: Exception) -> None:
        """A real server would log it and go on. Here it is a finding."""
        raise error

    def when_awake(self, work: Callable[[], object]) -> None:
        if self._backlog is None:
            work()
        else:
            self._backlog.append(work)

    @property
    def _now_ms(self) -> int:
        return int(self._world.now_ms)

    @property
    def _may_use_journal(self) -> bool:
        return self.reaches_store and not self.journal_stalled

    def _boot(self, server_id: str, mailboxes: Mailboxes) -> Core:
        self.kill()
        core = Core(
            server_id,
            self._settings,
            self._catalog,
            mailboxes,
            [*features.functions("feature", "join").values()],
            now_ms=self._now_ms,
            wall_ms=lambda: self._wall_origin_ms + self._now_ms,
            random_bytes=self._world.random.randbytes,
        )
        self.router, self.alive = core.router, True
        return core

    def _later(self, ms: float, work: Callable[[], object]) -> None:
        """Unless the process has died by then."""
        router = self.router
        self._world.after(ms, lambda: self.when_awake(lambda: self.alive and router is self.router and work()))

    def _sign_in(self, request: SignIn) -> None:
        if self.reaches_store:
            self.carry_out(self.router.signed_in(request.connection, self._look_up(request), self._now_ms))
        else:
            self.carry_out(self.router.sign_in_failed(request.connection, self._now_ms))

    def _look_up(self, request: SignIn) -> SignedIn:
        banned = self.router.lobby.moderation.players if self.router.lobby else frozenset()
        placed = self._run_steps(place_key(request.player.id, request.successor, banned))
        player = replace(request.player, id=placed.player_id)
        if placed.retired:
            return SignedIn(player, None, retired=True)
        if request.keep_name:
            player = replace(player, name=self.store.players.get(player.id, player).name)
        return SignedIn(player, self.store.sign_in(player, create=request.create))

    def _run_steps(self, steps: Steps[Placed]) -> Placed:
        answer = None
        while True:
            try:
                request = steps.send(answer)
            except StopIteration as end:
                placed: Placed = end.value
                return placed
            if isinstance(request, DocumentChange):
                answer = self.store.change_document(request)
            else:
                answer = self.store.documents[request.owner].get(request.name)

    def _keep(self, record: Record) -> None:
        self.outbox.append(record)
        self._unshown.add(record.result.match)
        self._later(STORE_MS, self._empty_outbox)
        self._later(RATINGS_WAIT_S * 1000, lambda: self._show(record.result))

    def _empty_outbox(self) -> None:
        while self.outbox and self.reaches_store:
            self._show(self.store.record(self.outbox.pop(0)))

    def _show(self, result: Result) -> None:
        if result.match in self._unshown and self.router.node:
            self._unshown.remove(result.match)
            self.carry_out(self.router.node.kept(result.match, result, self._now_ms))

    def _tick(self) -> None:
        if self.alive and self._backlog is None:
            self._empty_outbox()
            self.carry_out(self.router.tick(self._now_ms))
            journal = self.router.journal
            if journal.next_request and self._may_use_journal:
                journal.done(self.store.carry_out(journal.next_request))
        self._world.after(1000 / TICK_HZ, self._tick)

    def _resume(self) -> None:
        backlog, self._backlog = self._backlog or [], None
        if self.alive and self._world.random.random() < 0.5:
            self.carry_out(self.router.tick(self._now_ms))
        for work in backlog:
            work()


class Host(Process):
    """A whole server in one process."""

    def __init__(self, world: World, settings: Settings, catalog: Catalog = CATALOG) -> None:
        super().__init__(world, settings, catalog, MemoryStore())
        self.records, self.ratings = self.store.records, self.store.ratings
        self.restart()

    def restart(self) -> None:
        """Begin again with nothing but the store and the outbox, as after a crash."""
        core = self._boot("node", LocalMailboxes())
        assert core.router.node
        self.lobby, self.node = core.open_lobby(), core.router.node

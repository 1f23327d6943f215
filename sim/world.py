"""Virtual time, and a server that runs on it."""

from collections.abc import Callable, Iterable
from datetime import datetime
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import Protocol

from deadheat_protocol import codec
from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.timing import TICK_HZ
from deadheat_server.cluster.mailboxes import LocalMailboxes
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import Close, ConnectionId, Effect, Keep, Send, SignIn
from deadheat_server.core.wiring import Core
from sim.store import MemoryStore

STORE_MS = 5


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


class Host:
    """What the gateway, the tick loop and the store are to a real server."""

    def __init__(self, world: World, settings: Settings, catalog: Catalog = CATALOG) -> None:
        self.store = MemoryStore()
        self.records, self.ratings = self.store.records, self.store.ratings
        self._world, self._settings, self._catalog = world, settings, catalog
        self._sockets: dict[ConnectionId, Socket] = {}
        self._ids = count(1)
        self._backlog: list[Callable[[], object]] | None = None
        self.set_clock("2000-01-01T00:00:00Z")
        self.restart()
        world.after(0, self._tick)

    def restart(self) -> None:
        """Begin again with nothing but the store, as after a crash."""
        for socket in self._sockets.values():
            socket.write(None)
        self._sockets.clear()
        core = Core(
            "node",
            self._settings,
            self._catalog,
            LocalMailboxes(),
            now_ms=self._now_ms,
            wall_ms=lambda: self._wall_origin_ms + self._now_ms,
            random_bytes=self._world.random.randbytes,
        )
        assert core.router.node
        self.router, self.lobby, self.node = core.router, core.open_lobby(), core.router.node

    def set_clock(self, utc: str) -> None:
        """Set the wall clock, which then runs on with the world's time."""
        self._wall_origin_ms = int(datetime.fromisoformat(utc).timestamp() * 1000) - self._now_ms

    def stall(self, ms: float) -> None:
        """Do nothing for a while. The late tick then comes before or after the waiting input, as in a real loop."""
        if self._backlog is None:
            self._backlog = []
            self._world.after(ms, self._resume)

    def connect(self, socket: Socket, address: str) -> ConnectionId:
        connection = next(self._ids)
        self._sockets[connection] = socket
        self._when_awake(lambda: self.router.opened(connection, address, self._now_ms))
        return connection

    def deliver(self, connection: ConnectionId, data: bytes | None) -> None:
        """Take a frame or, with none, the end of a connection."""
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
                case SignIn() | Keep():
                    self._use_store(effect)
                case _:
                    self.fault(effect.error)

    def fault(self, error: Exception) -> None:
        """A real server would log it and go on. Here it is a finding."""
        raise error

    @property
    def _now_ms(self) -> int:
        return int(self._world.now_ms)

    def _use_store(self, request: SignIn | Keep) -> None:
        router, node = self.router, self.node

        def answer() -> None:
            if router is not self.router:
                return
            if isinstance(request, SignIn):
                account = None if self.store.away else self.store.sign_in(request.player, create=request.create)
                self.carry_out(router.signed_in(request.connection, account, self._now_ms))
            elif self.store.away:
                self._use_store(request)
            else:
                result = self.store.record(request.record)
                self.carry_out(node.kept(result.match, result, self._now_ms))

        self._world.after(STORE_MS, lambda: self._when_awake(answer))

    def _when_awake(self, work: Callable[[], object]) -> None:
        if self._backlog is None:
            work()
        else:
            self._backlog.append(work)

    def _tick(self) -> None:
        if self._backlog is None:
            self.carry_out(self.router.tick(self._now_ms))
            journal = self.router.journal
            if journal.next_request and not self.store.away:
                journal.done(self.store.carry_out(journal.next_request))
        self._world.after(1000 / TICK_HZ, self._tick)

    def _resume(self) -> None:
        backlog, self._backlog = self._backlog or [], None
        if self._world.random.random() < 0.5:
            self.carry_out(self.router.tick(self._now_ms))
        for work in backlog:
            work()

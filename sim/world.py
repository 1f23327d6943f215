"""Virtual time, and a server that runs on it."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import Protocol

from deadheat_protocol import codec
from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.timing import TICK_HZ
from deadheat_server.effects import Close, Effect, Keep, Peer, Send, SignIn
from deadheat_server.lobby.lobby import Lobby
from deadheat_server.measures import Measures
from deadheat_server.node.node import Node
from deadheat_server.nodes import LocalNodes
from deadheat_server.pulse import Pulse
from deadheat_server.records import Account, Record
from deadheat_server.settings import Settings
from deadheat_server.switchboard import Switchboard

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
        self.records: list[Record] = []
        self.ratings: dict[str, dict[str, float]] = {}
        """By player id: everyone who has logged in, and the ratings that they log in with."""
        self._world, self._settings, self._catalog = world, settings, catalog
        self._sockets: dict[Peer, Socket] = {}
        self._peers = count(1)
        self._backlog: list[Callable[[], object]] | None = None
        self.restart()
        world.after(0, self._tick)

    def restart(self) -> None:
        """Begin again with nothing but the store, as after a crash."""
        for socket in self._sockets.values():
            socket.write(None)
        self._sockets.clear()
        nodes, pulse, measures = LocalNodes(), Pulse(self._now_ms), Measures()
        self.node = Node("node", self._settings, self._catalog, nodes, pulse, measures, lambda: "2000-01-01T00:00:00Z")
        self.lobby = Lobby(self._settings, self._catalog, nodes, measures, self._world.random.randbytes)
        self.switchboard = Switchboard(self.lobby, self.node, pulse)

    def stall(self, ms: float) -> None:
        """Do nothing for a while. The late tick then comes before or after the waiting input, as in a real loop."""
        if self._backlog is None:
            self._backlog = []
            self._world.after(ms, self._resume)

    def connect(self, socket: Socket, address: str) -> Peer:
        peer = next(self._peers)
        self._sockets[peer] = socket
        self._when_awake(lambda: self.switchboard.opened(peer, address, self._now_ms))
        return peer

    def deliver(self, peer: Peer, data: bytes | None) -> None:
        """Take a frame or, with none, the end of a connection."""
        if self._backlog is not None:
            self._backlog.append(lambda: self.deliver(peer, data))
        elif peer not in self._sockets:
            return
        elif data is None:
            self.carry_out([Close(peer)])
        else:
            self.carry_out(self.switchboard.received(peer, data, self._now_ms))

    def carry_out(self, effects: Iterable[Effect]) -> None:
        for effect in effects:
            match effect:
                case Send(peers, message):
                    data = codec.pack(message) if peers else b""
                    for peer in peers:
                        if peer in self._sockets:
                            self._sockets[peer].write(data)
                case Close(peer):
                    if peer in self._sockets:
                        self._sockets.pop(peer).write(None)
                        self.switchboard.closed(peer, self._now_ms)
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

    def _use_store(self, errand: SignIn | Keep) -> None:
        switchboard, node = self.switchboard, self.node

        def answer() -> None:
            if switchboard is not self.switchboard:
                return
            if isinstance(errand, Keep):
                self.records.append(errand.record)
                result = errand.record.result
                self.carry_out(node.kept(result.match, result, self._now_ms))
                return
            new, account = errand.player.id not in self.ratings, None
            if errand.create or not new:
                account = Account(self.ratings.setdefault(errand.player.id, {}), new)
            self.carry_out(switchboard.signed_in(errand.peer, account, self._now_ms))

        self._world.after(STORE_MS, lambda: self._when_awake(answer))

    def _when_awake(self, work: Callable[[], object]) -> None:
        if self._backlog is None:
            work()
        else:
            self._backlog.append(work)

    def _tick(self) -> None:
        if self._backlog is None:
            self.carry_out(self.switchboard.tick(self._now_ms))
        self._world.after(1000 / TICK_HZ, self._tick)

    def _resume(self) -> None:
        backlog, self._backlog = self._backlog or [], None
        if self._world.random.random() < 0.5:
            self.carry_out(self.switchboard.tick(self._now_ms))
        for work in backlog:
            work()

"""Lobbies and match nodes as separate processes, with a Redis between them that delays, drops and goes away."""

from collections.abc import Callable, Iterable
from itertools import count

from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.wire.messages import Error, Status
from deadheat_server.cluster.lease import LEASE_MS, RENEW_MS, Holder, Lease, Wish
from deadheat_server.cluster.mailboxes import LocalMailboxes
from deadheat_server.cluster.messages import Instruction, NodeReport, Order
from deadheat_server.config.settings import Settings
from deadheat_server.core.effects import ConnectionId, Effect, Send
from deadheat_server.core.journal import Read, ReadDocument, Streams
from sim.store import MemoryStore
from sim.world import Process, Socket, World

NOTICE_MS = 2000
"""How long a process takes to notice that it cannot hear Redis."""


class InjectedError(Exception):
    """A bug that a trial put there, which the server must confine."""


class Cluster:
    """It is also the proxy: a node's name leads to that node, and any other to a lobby that is leading."""

    def __init__(self, world: World, match_seconds: int, lobbies: int = 2) -> None:
        self.world, self.store = world, MemoryStore()
        self.longest_delay_ms = 2.0
        self.drop_share = 0.0
        self.said_not_to_count: set[str] = set()
        self.orders_without_lease = 0
        self.ids = count(1)
        self._lease: tuple[str, float] | None = None
        """Its last holder, and when it ends."""
        self._connections: dict[ConnectionId, tuple[Process, ConnectionId]] = {}
        settings = Settings(role="lobby", match_seconds=match_seconds, max_pair_matches=10**6)
        self.lobbies = [Member(self, f"lobby{number}", settings) for number in range(lobbies)]
        self.nodes: list[Member] = []

    @property
    def members(self) -> "list[Member]":
        return [*self.lobbies, *self.nodes]

    @property
    def leader(self) -> "Member | None":
        return next((lobby for lobby in self.lobbies if lobby.alive and lobby.router.lobby and not lobby.stalled), None)

    @property
    def lease_holder(self) -> str | None:
        return self._lease[0] if self._lease and self.world.now_ms < self._lease[1] else None

    def add_node(self, catalog: Catalog = CATALOG) -> "Member":
        self.nodes.append(Member(self, f"node{len(self.nodes)}.test", Settings(role="match"), catalog))
        return self.nodes[-1]

    def connect(self, socket: Socket, address: str, dialled: str = "") -> ConnectionId:
        connection = next(self.ids)
        member = next((node for node in self.nodes if node.name == dialled), self.leader)
        if member and member.alive and member.dialable:
            self._connections[connection] = member, member.connect(socket, address)
        else:
            socket.write(None)
        return connection

    def deliver(self, connection: ConnectionId, data: bytes | None) -> None:
        if connection in self._connections:
            member, own_id = self._connections[connection]
            member.deliver(own_id, data)

    def stall(self, ms: float) -> None:
        """As when the machine that runs them all is paused."""
        for member in self.members:
            member.stall(ms)

    def carry(self, sender: "Member", receivers: "Iterable[Member]", arrive: "Callable[[Member], object]") -> None:
        """Through a channel, on which a later message may overtake an earlier."""
        random = self.world.random
        for receiver in receivers if sender.reaches_store else ():
            if random.random() >= self.drop_share:
                receiver.receive_in(random.uniform(0, self.longest_delay_ms), arrive)

    def ask_for_lease(self, server_id: str, wish: Wish) -> Holder:
        """As the script in `redis_lease.py` does."""
        holder, last = self.lease_holder, self._lease and self._lease[0]
        if holder not in (None, server_id):
            return "another"
        if not holder and (wish == "wait" or (wish == "keep" and last not in (None, server_id))):
            return "nobody"
        self._lease = server_id, self.world.now_ms + LEASE_MS
        return "you"


class Member(Process):
    """One lobby or node of a cluster."""

    def __init__(self, cluster: Cluster, name: str, settings: Settings, catalog: Catalog = CATALOG) -> None:
        super().__init__(cluster.world, settings, catalog, cluster.store)
        self.cluster, self.name = cluster, name
        self.dialable = True
        self.ordered_ms: list[float] = []
        """When each order was sent to it."""
        self.cut_off = False
        """From Redis, and not from its players."""
        self.reports_fail = False
        self._seats: dict[ConnectionId, str] = {}
        self.start()

    @property
    def reaches_store(self) -> bool:
        return not (self.store.away or self.cut_off)

    def start(self) -> None:
        self.id, self.lease = f"{self.name}/{next(self.cluster.ids)}", Lease()
        self.mailboxes, self.heard_ms = _Mailboxes(self), self._now_ms
        self._core = self._boot(self.id, self.mailboxes)
        if self.router.node:
            self.router.node.address = f"ws://{self.name}"
        self._beat()

    def receive_in(self, ms: float, arrive: "Callable[[Member], object]") -> None:
        self._later(ms, lambda: self.reaches_store and arrive(self))

    def carry_out(self, effects: Iterable[Effect]) -> None:
        effects = [*effects]
        for effect in effects:
            match effect:
                case Send(connections, Status(seat=seat)) if seat:
                    self._seats |= dict.fromkeys(connections, seat.match)
                case Send(connections, Error(code="match_lost")):
                    self.cluster.said_not_to_count |= {self._seats[each] for each in connections if each in self._seats}
        super().carry_out(effects)

    def fault(self, error: Exception) -> None:
        if not isinstance(error, InjectedError):
            raise error

    @property
    def _may_use_journal(self) -> bool:
        # As in Redis, only writes need the lease.
        reading = isinstance(self.router.journal.next_request, Read | Streams | ReadDocument)
        return self.reaches_store and (reading or self.cluster.lease_holder == self.id)

    def _beat(self) -> None:
        self._later(RENEW_MS, self._beat)
        now_ms, lease = self._now_ms, self.lease
        if self.reaches_store:
            self.heard_ms = now_ms
        if self.router.node:
            return
        lease.hear(self.cluster.ask_for_lease(self.id, lease.wish(now_ms)) if self.reaches_store else None, now_ms)
        if lease.leading and not self.router.lobby:
            self._core.open_lobby()
        elif self.router.lobby and not lease.leading:
            self.carry_out(self.router.close_lobby())


class _Mailboxes(LocalMailboxes):
    def __init__(self, member: Member) -> None:
        super().__init__()
        self._member, self._cluster = member, member.cluster

    @property
    def connected(self) -> bool:
        now_ms = int(self._cluster.world.now_ms)
        return now_ms - self._member.heard_ms < NOTICE_MS and self._member.lease.is_held(now_ms)

    def send(self, node: str, instruction: Instruction) -> None:
        member, cluster = self._member, self._cluster
        if not self.connected:
            return
        receivers = [each for each in cluster.nodes if each.id == node]
        if isinstance(instruction, Order) and member.reaches_store:
            cluster.orders_without_lease += cluster.lease_holder != member.id
            for receiver in receivers:
                receiver.ordered_ms.append(cluster.world.now_ms)
        cluster.carry(member, receivers, lambda receiver: receiver.mailboxes.instructions.append(instruction))

    def publish(self, report: NodeReport) -> None:
        if self._member.reports_fail:
            raise InjectedError
        leading = [lobby for lobby in self._cluster.lobbies if lobby.lease.leading]
        self._cluster.carry(self._member, leading, lambda receiver: receiver.mailboxes.reports.append(report))

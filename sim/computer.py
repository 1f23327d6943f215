"""A player's computer: a session, its own imperfect clock, and a link that can fail."""

from collections import deque
from collections.abc import Callable

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Struct

from deadheat_client.address import Address
from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.identity import Identity
from deadheat_client.net.link import Lane, Link
from deadheat_client.session import Dial, Session, Transmit
from deadheat_protocol.catalog import CATALOG, Catalog
from deadheat_protocol.formats import codec
from deadheat_protocol.wire.messages import FromClient
from sim.world import SERVER_NAME, Network, World

POLL_MS = 100
DIAL_TRIPS = 3
"""TCP, TLS and the WebSocket's own handshake."""


class Hardware(Struct, frozen=True):
    link: Link = Link()
    clock_offset_ms: float = 0
    drift_ppm: float = 0
    frame_rate: float = 1000
    """A bot acts only between frames, so a slow computer sends its moves late."""
    address: str = "192.0.2.1"


def make_identity(world: World, name: str, *, bot: bool = False) -> Identity:
    return Identity(Ed25519PrivateKey.from_private_bytes(world.random.randbytes(32)), name, bot)


class Computer:
    def __init__(
        self,
        world: World,
        host: Network,
        identity: Identity | None,
        hardware: Hardware,
        *,
        dialled: str = SERVER_NAME,
        catalog: Catalog = CATALOG,
    ) -> None:
        self.world, self.host, self.hardware, self.identity = world, host, hardware, identity
        self.pilot: Autopilot | None = None
        self.tamper: Callable[[FromClient], FromClient] = lambda message: message
        """What a modified client does to its messages."""
        self.before_change: Callable[[], None] = lambda: None
        self.down_until_ms = 0.0
        self.link_seed = world.random.getrandbits(32)
        self._asleep_until_ms = self._lost_ms = 0.0
        self._wake_ms = float("inf")
        self._connections: dict[int, _Connection] = {}
        self._running = True
        self.session = Session(Address(dialled), identity, self.local_ms, catalog)
        self._poll()

    @property
    def local_ms(self) -> float:
        return (self.world.now_ms - self._lost_ms) * (1 + self.hardware.drift_ppm / 1e6) + self.hardware.clock_offset_ms

    def hand_over(self, pilot: Autopilot) -> None:
        self.pilot = pilot
        self._wake_in(0)

    def lose_link(self, ms: float) -> None:
        """Nothing passes for a while, and neither end is told."""
        self.down_until_ms = max(self.down_until_ms, self.world.now_ms + ms)

    def reset_connections(self) -> None:
        for connection in [*self._connections.values()]:
            connection.send(None)
            self.tell(lambda connection=connection: self.session.closed(connection.line, "reset"))  # type: ignore[misc]
        self._connections.clear()

    def sleep(self, ms: float, *, clock_stops: bool = True) -> None:
        """Suspend. Some systems' clocks count the time asleep, and some do not."""
        self.lose_link(ms)
        self._asleep_until_ms = self.world.now_ms + ms
        self._lost_ms += ms * clock_stops

    def kill(self) -> None:
        """End the program without a word. The system closes its sockets."""
        self._running = False
        for connection in self._connections.values():
            connection.send(None)

    def tell(self, news: Callable[[], object] = lambda: None) -> None:
        """Do something to the session, and then whatever it and its bot want done."""
        if not self._running or self.world.now_ms < self._asleep_until_ms:
            return
        self.before_change()
        news()
        self._flush()
        if self.pilot and not (self.session.match and self.session.match.phase == "live"):
            self._wake_in(0)

    def _poll(self) -> None:
        if self._running:
            self.tell(lambda: self.session.poll(self.local_ms))
            self.world.after(POLL_MS, self._poll)

    def _wake_in(self, wait_ms: float) -> None:
        frame_ms = 1000 / self.hardware.frame_rate
        wake_ms = ((self.world.now_ms + wait_ms) // frame_ms + 1) * frame_ms + 1e-6
        if wake_ms < self._wake_ms:
            self._wake_ms = wake_ms
            self.world.at(wake_ms, lambda: self._wake(wake_ms))

    def _wake(self, wake_ms: float) -> None:
        if wake_ms != self._wake_ms or not self._running or self.pilot is None:
            return None
        self._wake_ms = float("inf")
        if self.world.now_ms < self._asleep_until_ms:
            return self._wake_in(self._asleep_until_ms - self.world.now_ms)
        self.before_change()
        wait_ms = self.pilot.step(self.local_ms)
        self._flush()
        return self._wake_in(wait_ms)

    def _flush(self) -> None:
        for command in self.session.take_commands():
            if isinstance(command, Dial):
                self._connections[command.line] = _Connection(self, command.line, command.address.host)
            elif isinstance(command, Transmit):
                self._connections[command.line].send(codec.pack(self.tamper(command.message)))
            elif connection := self._connections.pop(command.line, None):
                connection.send(None)


class _Connection:
    """One connection. As in TCP, an outage holds up what was sent, and a dial made during one gets no answer."""

    def __init__(self, computer: Computer, line: int, dialled: str) -> None:
        self.line, self._dialled = line, dialled
        self._computer, world, link = computer, computer.world, computer.hardware.link
        self._up, self._down = (_Flow(computer, Lane(link, computer.link_seed, line, up=up)) for up in (True, False))
        self._peer: int | None = None
        self._given_up = False
        if world.now_ms >= computer.down_until_ms:
            world.after((DIAL_TRIPS - 1) * (link.up_ms + link.down_ms), lambda: self._up.carry(self._accept))

    def send(self, data: bytes | None) -> None:
        self._given_up |= data is None
        if (peer := self._peer) is not None:
            self._up.carry(lambda: self._computer.host.deliver(peer, data))

    def write(self, data: bytes | None) -> None:
        computer, session = self._computer, self._computer.session
        if data is None:
            self._down.carry(lambda: computer.tell(lambda: session.closed(self.line, "closed")))
        else:
            self._down.carry(lambda: computer.tell(lambda: session.received(self.line, data, computer.local_ms)))

    def _accept(self) -> None:
        computer = self._computer
        if not self._given_up:
            self._peer = computer.host.connect(self, computer.hardware.address, self._dialled)
            self._down.carry(lambda: computer.tell(lambda: computer.session.opened(self.line, computer.local_ms)))


class _Flow:
    def __init__(self, computer: Computer, lane: Lane) -> None:
        self._computer, self._lane = computer, lane
        self._carried: deque[Callable[[], object]] = deque()

    def carry(self, arrive: Callable[[], object]) -> None:
        world = self._computer.world
        self._carried.append(arrive)
        world.at(self._lane.arrival_ms(max(world.now_ms, self._computer.down_until_ms)), self._arrive)

    def _arrive(self) -> None:
        world = self._computer.world
        if world.now_ms < self._computer.down_until_ms:
            world.at(self._computer.down_until_ms, self._arrive)
        else:
            self._carried.popleft()()

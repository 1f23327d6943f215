"""Carries out a session's commands on real sockets."""

import asyncio
import secrets
import socket
import ssl
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from deadheat_client.address import Address
from deadheat_client.clock import local_ms
from deadheat_client.net.dialling import HEAD_START_S, proxy_for, tls_context
from deadheat_client.net.link import Lane, Link
from deadheat_client.routes import ApiError
from deadheat_client.session import Dial, Session, Transmit
from deadheat_protocol.formats import codec
from deadheat_protocol.language import capitalised, tr
from deadheat_protocol.wire.messages import MAX_SERVER_BYTES

POLL_S = 0.1
MOST_QUEUED = 1000

# The frames waiting to be sent on a connection, each with the time when it is due. None closes the connection.
_Queue = asyncio.Queue[tuple[float, bytes | None]]


class _Connection:
    def __init__(self, number: int, link: Link, seed: int) -> None:
        self.up, self.down = Lane(link, seed, number, up=True), Lane(link, seed, number, up=False)
        self.outgoing: _Queue = asyncio.Queue()
        self.open = False
        self.task: asyncio.Task[None] | None = None

    def send(self, data: bytes | None) -> None:
        if data is None or self.outgoing.qsize() < MOST_QUEUED:
            self.outgoing.put_nowait((self.up.arrival_ms(local_ms()), data))


class Driver:
    """Drives one session on the running loop. Every use of the session is inside `lock`."""

    def __init__(
        self, session: Session, link: Link | None = None, lock: AbstractContextManager[object] | None = None
    ) -> None:
        self.changed = asyncio.Event()
        """Set whenever the session has been told something."""
        self._session, self._link, self._lock = session, link or Link(), lock or nullcontext()
        self._seed = secrets.randbits(32)
        self._lines: dict[int, _Connection] = {}

    async def run(self) -> None:
        """Poll the session until it is closed and its last messages have been sent."""
        try:
            while self._session.phase != "closed":
                self.tell(lambda: self._session.poll(local_ms()))
                await asyncio.sleep(POLL_S)
        finally:
            self.tell(self._session.close)
            if tasks := [line.task for line in self._lines.values() if line.task]:
                await asyncio.wait(tasks, timeout=1 + self._link.up_ms / 1000)
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    def tell(self, news: Callable[[], object]) -> None:
        with self._lock:
            news()
        self.flush()
        self.changed.set()

    def flush(self) -> None:
        """Carry out what the session has asked for."""
        with self._lock:
            commands = self._session.take_commands()
        for command in commands:
            line = self._lines.get(command.line)
            if isinstance(command, Dial):
                line = self._lines[command.line] = _Connection(command.line, self._link, self._seed)
                line.task = asyncio.create_task(self._hold(command.line, line, command.address))
                line.task.add_done_callback(lambda _, number=command.line: self._lines.pop(number))  # type: ignore[misc]
            elif line and line.open:
                line.send(codec.pack(command.message) if isinstance(command, Transmit) else None)
            elif line and line.task:
                line.task.cancel()

    async def _hold(self, number: int, line: _Connection, address: Address) -> None:
        final = False
        try:
            async with _dial(address) as websocket:
                line.open = True
                self.tell(lambda: self._session.opened(number, local_ms()))
                await self._exchange(number, line, websocket)
                why = tr("{address} closed the connection.", address=address)
                if (sent := websocket.protocol.close_sent) and sent.code == CloseCode.MESSAGE_TOO_BIG:
                    why, final = tr("{address} sent a message that is too large.", address=address), True
        except (OSError, WebSocketException, EOFError, ValueError, ApiError) as error:
            why, final = _explain(error, address)
        self.tell(lambda: self._session.closed(number, why, final=final))

    async def _exchange(self, number: int, line: _Connection, websocket: ClientConnection) -> None:
        incoming: _Queue = asyncio.Queue(MOST_QUEUED)

        async def write() -> None:
            with suppress(ConnectionClosed):
                while (data := await _when_due(line.outgoing)) is not None:
                    await websocket.send(data)
                await websocket.close()

        async def read() -> None:
            with suppress(ConnectionClosed):
                while True:
                    data = await websocket.recv(decode=False)
                    await incoming.put((line.down.arrival_ms(local_ms()), data))
            await incoming.put((0, None))

        tasks = [asyncio.create_task(write()), asyncio.create_task(read())]
        try:
            while (data := await _when_due(incoming)) is not None:
                self.tell(lambda data=data: self._session.received(number, data, local_ms()))  # type: ignore[misc]
        finally:
            for task in tasks:
                task.cancel()


async def _when_due(queue: _Queue) -> bytes | None:
    due_ms, data = await queue.get()
    # On Windows a sleep can end up to 16 ms early.
    while (wait_ms := due_ms - local_ms()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(wait_ms / 1000)
    return data


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """nginx answers `/heat` by pointing to `/heat/` with an http URL, which the library would not follow."""
        if isinstance(exc, InvalidStatus) and exc.response.status_code == 301:
            locations = exc.response.headers.get_all("Location")
            if any(location.endswith(f"{self.ws_uri.path}/") for location in locations):
                return f"{self.uri}/"
        return super().process_redirect(exc)


def _dial(address: Address) -> connect:
    proxy = proxy_for(address)
    return _Connect(
        address.ws_url,
        ssl=tls_context() if address.secure else None,
        proxy=proxy.url if proxy else None,
        happy_eyeballs_delay=HEAD_START_S,
        compression=None,
        max_size=MAX_SERVER_BYTES,
        open_timeout=None,
        ping_interval=None,
        close_timeout=1,
    )


def _explain(error: Exception, address: Address) -> tuple[str, bool]:
    """Why a dial failed, and whether trying again is useless."""
    if isinstance(error, ApiError):
        return f"{capitalised(str(error))}.", True
    if isinstance(error, ssl.SSLCertVerificationError):
        return tr(
            "The certificate of {address} cannot be trusted ({verify_message}); tell its operator.",
            address=address,
            verify_message=error.verify_message,
        ), True
    if isinstance(error, socket.gaierror):
        return tr("There is no host called {host}; check the spelling and your connection.", host=address.host), False
    if isinstance(error, ConnectionRefusedError):
        return tr(
            "{address} refused the connection; check the address, and that the server is running.", address=address
        ), False
    if isinstance(error, InvalidStatus):
        with suppress(msgspec.DecodeError, KeyError, TypeError, RecursionError):
            return str(msgspec.json.decode(error.response.body)["error"])[:300], error.response.status_code == 403
        return tr(
            "{address} is not a Dead Heat server (HTTP {status_code}); check the address.",
            address=address,
            status_code=error.response.status_code,
        ), False
    return tr(
        "Could not connect to {address} ({reason}); check the address and your connection.",
        address=address,
        reason=error,
    ), False

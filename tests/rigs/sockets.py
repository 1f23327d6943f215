"""A real server on this test's loop, and clients that say exactly what the test tells them to."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from datetime import datetime

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from deadheat_client.identity import Identity
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.formats import codec
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_server import Server, Settings, clock
from tests.rigs.processes import PATIENCE_S

UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def serve(**settings):
    return Server(Settings(**{"port": 0} | settings))


def set_clock(monkeypatch, utc):
    """Set the wall clock of the servers on this test's loop. It runs on from there."""
    ahead_ns = int(datetime.fromisoformat(utc).timestamp() * 1e9) - time.time_ns()
    monkeypatch.setattr(clock, "time_ns", lambda: time.time_ns() + ahead_ns)


def new_identity(name="someone", bot=False):
    return Identity(Ed25519PrivateKey.generate(), name, bot)


async def eventually(condition, every_s=0.01):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(every_s)


class Wire:
    def __init__(self, websocket):
        self.websocket = websocket

    async def send(self, message):
        await self.websocket.send(codec.pack(message))

    async def next(self, kind, where=lambda message: True):
        """The next message of a kind, with pings answered on the way."""
        async with asyncio.timeout(PATIENCE_S):
            while True:
                message = messages.decode(await self.websocket.recv(), messages.FROM_SERVER)
                if isinstance(message, kind) and where(message):
                    return message
                if isinstance(message, messages.Snapshot) and message.ping:
                    await self.send(messages.Pong(message.now_ms))

    async def refusal(self):
        """The code of the error with which the server closes the connection."""
        error = await self.next(messages.Error, lambda error: error.closing)
        try:
            await self.next(messages.FromServer)
        except ConnectionClosed:
            return error.code
        raise AssertionError("the connection stayed open")

    async def challenge(self):
        await self.send(messages.Hello(PROTOCOL_VERSION))
        return (await self.next(messages.Nonce)).nonce

    async def log_in(self, identity=None, host="127.0.0.1"):
        await self.send((identity or new_identity()).login(await self.challenge(), host, CATALOG))
        return await self.next(messages.Welcome | messages.Error)


@asynccontextmanager
async def dial(server, **options):
    async with connect(server.url, proxy=None, close_timeout=1, **options) as websocket:
        yield Wire(websocket)


async def seats(*wires):
    """Log two connections in, and take them through the queue."""
    for wire in wires:
        await wire.log_in()
        await wire.send(messages.Queue(("breakpoint",)))
    for wire in wires:
        await wire.next(messages.Status, lambda status: status.offer)
        await wire.send(messages.Accept())
    return [(await wire.next(messages.Status, lambda status: status.seat)).seat for wire in wires]


async def http(server, request):
    """The status and the body of the answer to these bytes."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    try:
        writer.write(request)
        async with asyncio.timeout(PATIENCE_S):
            writer.write_eof()
            head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    finally:
        writer.close()
    return int(head.split()[1]), json.loads(body) if body and b"application/json" in head else body


async def get(server, target, *headers):
    return await http(server, "\r\n".join([f"GET {target} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode())

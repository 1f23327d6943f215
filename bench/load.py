"""A cheap stand-in for many real clients. It sends all that they send, and its players score as people do."""

import asyncio
import random
from collections import deque
from itertools import cycle, islice
from time import perf_counter
from urllib.parse import urlsplit

import msgpack
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.bots import make_bot
from deadheat_protocol.match.pointers import SAMPLE_MS
from deadheat_protocol.timing import COUNTDOWN_MS, REWIND_MS
from deadheat_protocol.wire.login import PROTOCOL_VERSION, statement
from deadheat_protocol.wire.messages import REVISION
from tests.rigs.bouts import play

HOST = "127.0.0.1"
BETWEEN_MATCHES_MS = COUNTDOWN_MS + REWIND_MS + 1000
SPECTATOR_PONG_S = 1.9
UPGRADE = (
    f"GET / HTTP/1.1\r\nHost: {HOST}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
).encode()


def frame(*fields):
    """A mask of zeros costs the server the same as any other."""
    payload = msgpack.packb(fields)
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2, "big")
    return b"\x82" + size + b"\0\0\0\0" + payload


def bout_of(game, setup):
    """How two `medium` bots, which model people, would play this match."""
    return play(CATALOG[game], setup, [make_bot(game, "medium", setup.seed + seat) for seat in range(setup.seats)])


def cycle_s(game):
    """From one match's start to the next one's."""
    return (bout_of(game, Setup(1, 1, 2)).standings.ended_ms + BETWEEN_MATCHES_MS) / 1000


class Load:
    """The crowd on one server, and what it has seen."""

    def __init__(self, port, player=None):
        self.port, self._player = port, player or Player
        self.wires = set()
        self.bytes = self.moves = self.answers = self.snapshots = self.pings = self.voids = self.results = (
            self.scorers
        ) = 0
        self.errors = []
        self.full = 0
        """How often a player was told that no match could start."""
        self.playing = 0
        self.match = None
        self._dials = set()
        self._bouts = {}

    def dial(self, hear, *greeting, node=None):
        wire, port = Wire(self, hear, greeting), urlsplit(node).port if node else self.port
        task = asyncio.create_task(asyncio.get_running_loop().create_connection(lambda: wire, HOST, port))
        self._dials.add(task)
        task.add_done_callback(self._dials.discard)
        return wire

    async def add_matches(self, count, over_s, games=CATALOG):
        began_s = perf_counter()
        for number, game in enumerate(islice(cycle(games), count), 1):
            self._player(self, game), self._player(self, game)
            await asyncio.sleep(began_s + number * over_s / count - perf_counter())

    async def add_evenly(self, count):
        """Bring in each game's third over the length of its match, so that matches then end at a steady rate."""
        shares = {game: len(range(index, count, len(CATALOG))) for index, game in enumerate(CATALOG)}
        await asyncio.gather(*(self.add_matches(share, cycle_s(game), [game]) for game, share in shares.items()))

    def moves_for(self, match, game, setup, seat):
        """Both seats are planned at once, since one's hits speed the dot up for the other."""
        if (bout := self._bouts.pop(match, None)) is None:
            bout = self._bouts[match] = bout_of(game, setup)
        return deque(move for move in bout.moves if move.seat == seat)

    def close(self):
        for wire in [*self.wires]:
            wire.transport.abort()


class Wire(asyncio.Protocol):
    def __init__(self, load, hear, greeting):
        self.load, self.hear, self.greeting = load, hear, greeting
        self.rest, self.open = b"", False

    def connection_made(self, transport):
        self.transport = transport
        self.load.wires.add(self)
        transport.write(UPGRADE)

    def connection_lost(self, error):
        self.open = False
        self.load.wires.discard(self)

    def send(self, *fields):
        self.transport.write(frame(*fields))

    def data_received(self, chunk):
        self.load.bytes += len(chunk)
        data, at = self.rest + chunk, 0
        if not self.open:
            if (at := data.find(b"\r\n\r\n") + 4) < 4:
                self.rest = data
                return
            self.open = True
            self.send(*self.greeting)
        while len(data) - at >= 2:
            start, size = at + 2, data[at + 1]
            if size == 126:
                start, size = at + 4, int.from_bytes(data[at + 2 : at + 4], "big")
            if start + size > len(data):
                break
            if data[at] == 0x82:
                self.hear(data[start : start + size])
            at = start + size
        self.rest = data[at:]


class Player:
    """Logs in, and plays one game for ever as a person, with a pointer that never rests."""

    def __init__(self, load, game):
        self.load, self.game, self.key = load, game, Ed25519PrivateKey.generate()
        self.lobby = load.dial(self.from_lobby, "hello", PROTOCOL_VERSION)
        self.match = self.wire = self.seat = None

    def from_lobby(self, data):
        match msgpack.unpackb(data):
            case ["challenge", nonce]:
                key, signature = self.key.public_key().public_bytes_raw(), self.key.sign(statement(nonce, HOST))
                versions = {self.game: [*range(1, CATALOG[self.game].version + 1)]}
                self.lobby.send("login", key, signature, HOST, "load generator", False, versions, REVISION)
            case ["status", _, _, {"match": match, "token": token, "node": node}, *_]:
                if match != self.match:
                    self.match = self.load.match = match
                    self.sit_down(token, node)
            case ["status", _, {"accepted": False}, *_]:
                self.lobby.send("accept")
            case ["status", [], None, *_]:
                self.queued_s = perf_counter()
                self.lobby.send("queue", [self.game])
            case ["ping", ping]:
                self.lobby.send("pong", ping)
            case ["error", "full", *_]:
                self.load.full += 1
            case ["error", code, *_]:
                self.load.errors.append(code)

    def sit_down(self, token, node):
        self.wire = self.load.dial(self.from_match, "claim", PROTOCOL_VERSION, self.match, token, node=node)

    def from_match(self, data):
        message, load = msgpack.unpackb(data), self.load
        kind = message[0]
        if kind == "snap":
            load.snapshots += 1
            self.origin_s = min(self.origin_s, perf_counter() - message[1] / 1000)
            if message[4]:
                load.pings += 1
                first, self.samples = self.samples, max(0, message[1] // SAMPLE_MS)
                self.wire.send("pong", message[1], first, random.randbytes(2 * min(100, self.samples - first)))
        elif kind == "moved":
            load.answers += message[2] == self.seat
        elif kind == "void":
            load.voids += 1
        elif kind == "begin":
            self.seat, self.samples = message[6], 0
            self.origin_s = perf_counter() - message[8] / 1000
            load.playing += 1
            self.await_move(self.wire, load.moves_for(self.match, self.game, Setup(**message[3]), self.seat))
        elif kind == "ping":
            self.wire.send("pong", message[1])
        elif kind == "ended":
            load.results += 1
            load.scorers += message[1]["players"][self.seat]["score"] > 0
            load.playing -= 1
            self.wire.transport.close()
        elif kind == "error":
            load.errors.append(message[1])

    def await_move(self, wire, moves):
        if moves:
            wait_s = self.origin_s + moves[0].stamp / 1000 - perf_counter()
            asyncio.get_running_loop().call_later(wait_s, self.move, wire, moves)

    def move(self, wire, moves):
        if wire.open and not wire.transport.is_closing():
            move = moves.popleft()
            self.load.moves += 1
            wire.send("play", move.number, move.stamp, msgspec.to_builtins(move.action))
            self.await_move(wire, moves)


class Spectator:
    def __init__(self, load, match, heard=None):
        """`heard`, if given, collects each frame's time and payload."""
        self.heard, self.ponged_s = heard, perf_counter() - random.random() * SPECTATOR_PONG_S
        self.wire = load.dial(self.hear, "watch", PROTOCOL_VERSION, match)

    def hear(self, data):
        now_s = perf_counter()
        if self.heard is not None:
            self.heard.append((now_s, data))
        if now_s - self.ponged_s >= SPECTATOR_PONG_S:
            self.ponged_s = now_s
            self.wire.send("pong", 0)

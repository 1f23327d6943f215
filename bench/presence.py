"""What presence costs a real lobby with 10,000 players online, who have 50 friends each. Linux, two cores.

Half of the players sit in the lobby, and half play on the stand-in node of `bench.crowd`. The lobby's CPU is measured
before any of them follows who is around, and again while all do. Both figures include noting who is free.
"""

import argparse
import asyncio
import os
import random
import tempfile
from collections import Counter
from time import perf_counter

import msgpack
import msgspec
import uvloop
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench.capacity import show
from bench.crowd import NODE, LobbyPlayer, StandInNode
from bench.load import Load
from bench.pinned import LOAD_CORE, allow_most_files, cpu_s, pinned_server
from deadheat_protocol import CATALOG
from deadheat_protocol.features.friends import Circle
from deadheat_protocol.wire.login import player_id
from deadheat_server import Settings
from deadheat_server.cluster.redis import RedisMailboxes
from deadheat_server.documents import put
from deadheat_server.features.friends.friendships import CIRCLE
from deadheat_server.store import open_store
from tests.rigs.redis import RedisServer
from tests.rigs.sockets import eventually

MOST_ADDED = 0.25
AT_ONCE = 100
_AROUND, _STATUS, _WELCOME = (msgpack.packb(tag) for tag in ("around", "status", "welcome"))


class Friend(LobbyPlayer):
    """A player with a given key. One who is `idle` never queues."""

    def __init__(self, load, game, key, idle):
        super().__init__(load, game)
        self.key, self._idle = key, idle

    def from_lobby(self, data):
        if data.startswith(_AROUND, 1):
            self.load.told += 1
        elif data.startswith(_WELCOME, 1):
            self.load.welcomed += 1
        elif not (self._idle and data.startswith(_STATUS, 1)):
            super().from_lobby(data)


class UnderWay:
    """A sample match that is joined at a random point, so that matches end at a steady rate from the start."""

    scoring_steps = frozenset()

    def __init__(self, sample):
        self.record_for, self._steps = sample.record_for, sample.last_step

    @property
    def last_step(self):
        return random.randint(2, self._steps)


async def store_friendships(store, keys, each):
    """Make each player the friend of those nearest in a shuffled ring."""
    ids = [player_id(key.public_key().public_bytes_raw()) for key in keys]
    random.shuffle(ids)
    offsets = [offset for offset in range(-(each // 2), each // 2 + 1) if offset]
    circles = (Circle(tuple(ids[(at + offset) % len(ids)] for offset in offsets)) for at in range(len(ids)))
    changes = [put(own, CIRCLE.name, msgspec.msgpack.encode(circle)) for own, circle in zip(ids, circles, strict=True)]
    for start in range(0, len(changes), 500):
        await store.change_documents(changes[start : start + 500])


async def measure(server, node, load, seconds):
    await asyncio.sleep(1)
    began_s, before_s, told, results = perf_counter(), cpu_s(server.pid), load.told, node.results
    await asyncio.sleep(seconds)
    elapsed = perf_counter() - began_s
    return {
        "connections": len(load.wires),
        "lobby_cores": (cpu_s(server.pid) - before_s) / elapsed,
        "results_per_s": (node.results - results) / elapsed,
        "lists_per_s": (load.told - told) / elapsed,
        "errors": len(load.errors),
    }


async def compare(url, arguments):
    keys, games = [Ed25519PrivateKey.generate() for _ in range(arguments.players)], [*CATALOG]
    mailboxes = RedisMailboxes(url, NODE)
    flags = "--role", "lobby", "--store", url, "--max-connections", len(keys) + 100
    async with pinned_server(*flags) as server, mailboxes.running():
        store = await open_store(Settings(store=url))
        await store_friendships(store, keys, arguments.friends)
        node, load, players = StandInNode(mailboxes, store, len(keys)), Load(server.port), []
        load.waits_s, load.told, load.welcomed = [], 0, 0
        samples = node._samples
        node._samples = {game: [*map(UnderWay, each)] for game, each in samples.items()}
        reporting = asyncio.create_task(node.run())
        await asyncio.sleep(1)
        for number, key in enumerate(keys):
            players.append(Friend(load, games[number % len(games)], key, number < arguments.idle * len(keys)))
            await eventually(lambda: len(players) - load.welcomed < AT_ONCE)
        await eventually(lambda: load.welcomed == len(players))
        await asyncio.sleep(1)
        node._samples = samples
        without = show("without presence", await measure(server, node, load, arguments.seconds))
        told = load.told
        for number, player in enumerate(players):
            player.lobby.send("follow_people")
            await eventually(lambda number=number: number - (load.told - told) < AT_ONCE)
        following = show("with presence", await measure(server, node, load, arguments.seconds))
        reporting.cancel()
        load.close()
        await store.close()
    if load.errors:
        print(f"the players were sent these errors: {dict(Counter(load.errors))}")
    added = following["lobby_cores"] / without["lobby_cores"] - 1
    print(f"presence adds {added:.0%} to the lobby's CPU; the target is at most {MOST_ADDED:.0%}")


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.presence", description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--friends", type=int, default=50)
    parser.add_argument("--idle", type=float, default=0.5, help="the share of the players who never queue")
    parser.add_argument("--seconds", type=int, default=10, help="of each measurement")
    arguments = parser.parse_args()
    allow_most_files()
    os.sched_setaffinity(0, {LOAD_CORE})
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        uvloop.run(compare(redis.url, arguments))


if __name__ == "__main__":
    main()

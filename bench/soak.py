"""Matches, rooms, spectators and a club's members come and go. Memory must stay flat, and nothing be left. Linux."""

import _sqlite3
import argparse
import asyncio
import ctypes
import gc
import os
import random
import sys
import tempfile
from contextlib import suppress

import uvloop

from bench.load import HOST
from bench.pinned import rss_kb
from deadheat_client.address import Address
from deadheat_client.net.api import Api
from deadheat_client.net.headless import play_as_bot, watch_to_end
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.errors import DeadHeatError
from deadheat_server import Server, Settings
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.features.accounts.feature import Accounts
from deadheat_server.features.fair_play.own_data import OwnData
from deadheat_server.features.ghosts.feature import GhostFeature
from deadheat_server.features.queue.feature import QueueFeature
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.tournaments.feature import TournamentFeature
from tests.rigs.club import Club
from tests.rigs.sockets import new_identity

MATCH_S = 8
SETTLE_S = 35
FLAT = 1.05


async def duellist(address, identities):
    await play_as_bot(address, identities[0], random.choice([*CATALOG]), matches=random.randint(1, 3))


async def party(address, identities):
    code, game = asyncio.get_running_loop().create_future(), random.choice([*CATALOG])
    async with asyncio.TaskGroup() as group:
        group.create_task(play_as_bot(address, identities[0], game, matches=2, room="new", on_room=code.set_result))
        for identity in identities[1 : random.randint(2, len(identities))]:
            group.create_task(play_as_bot(address, identity, game, matches=2, room=await code))


async def spectator(address, _):
    live = await asyncio.to_thread(Api(address).live)
    await (watch_to_end(address, random.choice(live.matches).match) if live.matches else asyncio.sleep(1))


async def come_and_go(visit, address):
    """Visit after visit, a share of them cut short in mid-match."""
    identities = [new_identity("soak", bot=True) for _ in range(5)]
    while True:
        with suppress(TimeoutError, DeadHeatError):
            async with asyncio.timeout(random.uniform(3, 60)):
                await visit(address, identities)


async def crowd(port, folder, seconds):
    address = Address(HOST, port)
    club = Club(address)
    visits = [duellist] * 24 + [party] * 4 + [spectator] * 12
    async with club.meeting():
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*(come_and_go(visit, address) for visit in visits))
    print(f"the club's doings all hold: {dict(await club.check(Settings(data_dir=folder)))}")


def leftovers(server):
    lobby, node = server._router.lobby, server._router.node
    runners = lobby.feature(TournamentFeature).runners.values()
    gc.collect()
    held = {
        "connections": server._gateway.connections,
        "routed connections": server._router.connections,
        "guests": lobby.guests,
        "guests that anything still refers to": [each for each in gc.get_objects() if isinstance(each, Guest)],
        "keys": lobby.by_key,
        "account requests": lobby.feature(Accounts)._pending,
        "deletions": lobby.feature(OwnData).leaving,
        "ghost searches": range(lobby.feature(GhostFeature)._searches),
        "unstored documents": lobby.documents._unstored,
        "running tournaments": [runner for runner in runners if runner.record.state == "running"],
        "tickets": lobby.feature(QueueFeature).duels.queue.tickets,
        "series": lobby.feature(QueueFeature).duels._rivalries,
        "rooms": lobby.feature(RoomFeature).rooms.by_code,
        "seats": lobby.placements.by_player,
        "matches": node.matches,
        "joined": node._joined,
    }
    return {name: len(things) for name, things in held.items()}


def sqlite_kb():
    """What SQLite holds, nearly all of it cached pages. They follow the store's size, up to a limit of their own."""
    memory_used = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_memory_used
    memory_used.restype = ctypes.c_int64
    return memory_used() / 1024


async def soak(minutes, folder):
    async with Server(Settings(port=0, data_dir=folder, match_seconds=MATCH_S)) as server:
        # Its background jobs start tasks of their own.
        await asyncio.sleep(1)
        tasks = len(asyncio.all_tasks())
        command = "-m", "bench.soak", "--minutes", str(minutes), "--crowd", str(server.port), folder
        clients = await asyncio.create_subprocess_exec(sys.executable, *command)
        memory = []
        for minute in range(1, minutes + 1):
            await asyncio.sleep(60)
            memory.append(rss_kb(os.getpid()) - sqlite_kb())
            sizes = f"{memory[-1] / 1024:.1f} MB, and {sqlite_kb() / 1024:.1f} MB in SQLite"
            print(f"minute {minute}: {sizes}, ended {dict(server._router.counters.endings)}", flush=True)
        status = await clients.wait()
        await asyncio.sleep(SETTLE_S)
        left = leftovers(server) | {"tasks": len(asyncio.all_tasks()) - tasks, "outbox": server._outbox.size}
        growth = memory[-1] / memory[(minutes - 1) // 2]
        print(f"memory outside SQLite, at the end / half way: {growth:.3f} (target: under {FLAT}); left over: {left}")
        played = server._router.counters.endings["finished"]
        return int(status != 0 or not played or growth >= FLAT or any(left.values()))


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.soak", description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--crowd", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.crowd:
        # The client dials several addresses at once, which uvloop cannot do.
        port, folder = arguments.crowd
        return asyncio.run(crowd(int(port), folder, 60 * arguments.minutes))
    with tempfile.TemporaryDirectory() as folder:
        return uvloop.run(soak(arguments.minutes, folder))


if __name__ == "__main__":
    sys.exit(main())

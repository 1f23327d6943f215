"""What a player costs each part of a deployment: the lobby, a match node and Redis. Linux, two cores."""

import argparse
import asyncio
import os
import tempfile
from time import perf_counter

import uvloop
from redis import Redis

from bench.capacity import CYCLE_S, alternate, warm_up
from bench.load import Load
from bench.pinned import LOAD_CORE, cpu_s, pinned_server, rss_kb
from tests.rigs.redis import RedisServer


async def measure(url, matches):
    """The lobby and the node share a core, and Redis shares the generator's."""
    async with (
        pinned_server("--role", "lobby", "--store", url) as lobby,
        pinned_server("--role", "match", "--store", url) as node,
    ):
        await asyncio.sleep(2)
        redis, load, idle_kb = Redis.from_url(url), Load(lobby.port), rss_kb(lobby.pid)
        parts = {"lobby": lobby.pid, "node": node.pid, "redis": redis.info()["process_id"]}
        await warm_up(load, matches)
        began_s, stored = perf_counter(), redis.info()["used_memory_dataset"]
        before = {part: cpu_s(pid) for part, pid in parts.items()}
        await asyncio.sleep(CYCLE_S)
        player_s = 2 * matches * (perf_counter() - began_s)
        figures = {
            f"{part}_cpu_us_per_player_s": 1e6 * (cpu_s(pid) - before[part]) / player_s for part, pid in parts.items()
        }
        figures |= {
            "lobby_kb_per_player": (rss_kb(lobby.pid) - idle_kb) / (2 * matches),
            "redis_kb_per_result": (redis.info()["used_memory_dataset"] - stored) / 1024 / (load.results / 2),
            "results_per_player": load.results / (2 * matches),
            "voids": load.voids,
            "errors": len(load.errors),
        }
        load.close()
        redis.close()
        return figures


def with_redis(matches):
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        return uvloop.run(measure(redis.url, matches))


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.deployment", description=__doc__)
    parser.add_argument("--matches", type=int, default=400)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {LOAD_CORE})
    alternate({f"{arguments.matches} matches": lambda: with_redis(arguments.matches)}, arguments.rounds)


if __name__ == "__main__":
    main()

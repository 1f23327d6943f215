"""What a player costs the lobby, a match node and Redis. Linux, two cores.

The two deployments run side by side under equal loads, so that a change in the host's speed falls on both.
"""

import argparse
import asyncio
import os
import tempfile
from contextlib import AsyncExitStack
from time import perf_counter

import uvloop
from redis import Redis

from bench.against import add_against, environment_of, trees
from bench.capacity import SECONDS, medians_of, ratio, show
from bench.load import Load
from bench.pinned import LOAD_CORE, cpu_s, pinned_server, rss_kb
from tests.rigs.redis import RedisServer


class Deployment:
    """The lobby and the node share a core, and Redis shares the generator's."""

    async def start(self, stack, env):
        url = stack.enter_context(RedisServer(stack.enter_context(tempfile.TemporaryDirectory()))).url
        lobby = await stack.enter_async_context(pinned_server("--role", "lobby", "--store", url, env=env))
        node = await stack.enter_async_context(pinned_server("--role", "match", "--store", url, env=env))
        await asyncio.sleep(2)
        self.redis, self.load, self.idle_kb = (
            stack.enter_context(Redis.from_url(url)),
            Load(lobby.port),
            rss_kb(lobby.pid),
        )
        self.parts = {"lobby": lobby.pid, "node": node.pid, "redis": self.redis.info()["process_id"]}
        stack.callback(self.load.close)
        return self

    async def measure(self, players, seconds):
        load, began_s, stored = self.load, perf_counter(), self.redis.info()["used_memory_dataset"]
        before, load.results = {part: cpu_s(pid) for part, pid in self.parts.items()}, 0
        await asyncio.sleep(seconds)
        elapsed = perf_counter() - began_s
        used_s = {part: cpu_s(pid) - before[part] for part, pid in self.parts.items()}
        return {f"{part}_cpu_us_per_player_s": 1e6 * each / players / elapsed for part, each in used_s.items()} | {
            "lobby_kb_per_player": (rss_kb(self.parts["lobby"]) - self.idle_kb) / players,
            "redis_kb_per_result": (self.redis.info()["used_memory_dataset"] - stored) / 1024 / (load.results / 2),
            "results_per_s": load.results / 2 / elapsed,
            "voids": load.voids,
            "errors": len(load.errors),
        }


async def compare(matches, rounds, seconds, against):
    async with AsyncExitStack() as stack:
        found = stack.enter_context(trees(against))
        sides = {name: await Deployment().start(stack, environment_of(tree)) for name, tree in found.items()}
        await asyncio.gather(*(side.load.add_evenly(matches) for side in sides.values()))
        runs = {name: [] for name in sides}
        for number in range(1, rounds + 1):
            figures = await asyncio.gather(*(side.measure(2 * matches, seconds) for side in sides.values()))
            for name, each in zip(sides, figures, strict=True):
                runs[name].append(show(f"round {number}, {name}", each))
    ratio(medians_of(runs), "lobby_cpu_us_per_player_s", "today", against, "at most 1")


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.deployment", description=__doc__)
    parser.add_argument("--matches", type=int, default=400)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=SECONDS, help="of each round")
    add_against(parser)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {LOAD_CORE})
    uvloop.run(compare(arguments.matches, arguments.rounds, arguments.seconds, arguments.against))


if __name__ == "__main__":
    main()

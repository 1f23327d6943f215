"""How long a page of rankings, "my rank" and a search take with 100,000 players, through the routes, on each store."""

import argparse
import asyncio
import json
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter, time

from deadheat_protocol import CATALOG
from deadheat_server.store.ratings.standings import DAY_S
from deadheat_server.web import Site
from deadheat_server.web.request import Request
from tests.rigs.records import GAME, player, record
from tests.rigs.stores import opened, store_settings

STORES = ("sqlite", "redis")
TARGET_MS = 20
SEARCH_TARGET_MS = 50
PAGE = 50
BATCH = 500
REGULARS = 1000


def pairings(players, random):
    """Everyone meets someone who came before, and the regulars play on until they are established."""
    for newcomer in range(1, len(players)):
        yield random.sample([players[newcomer], players[random.randrange(newcomer)]], 2)
    for _ in range(15 * REGULARS):
        yield random.sample(players[:REGULARS], 2)


async def fill(store, players, random):
    """The matches are spread over 100 days, so that absence has made some established players provisional again."""
    pairs = list(pairings(players, random))
    start_s, each_s = int(time()) - 130 * DAY_S, 100 * DAY_S / len(pairs)
    for first in range(0, len(pairs), BATCH):
        batch = enumerate(pairs[first : first + BATCH], first)
        await store.record_results([record(*pair, at_s=start_s + int(n * each_s)) for n, pair in batch])


async def timed(site, target):
    start = perf_counter()
    page = await site.answer(Request(target, {"host": "localhost"}, "127.0.0.1"))
    took_ms = 1000 * (perf_counter() - start)
    assert page.status == 200, page.body
    return took_ms, json.loads(page.body)


async def measure(settings, count, rounds):
    """Times by what was asked for."""
    random, players = Random(1), [player(f"Player {n}") for n in range(count)]
    async with opened(settings) as store:
        await fill(store, players, random)
        await store.check()  # The upkeep that a server does every second.
        site, times = Site(store, None, CATALOG, settings), {}
        for _ in range(rounds):
            offsets = {"first page": 0, "any page": random.randrange(count - PAGE), "last page": count - PAGE}
            for what, offset in offsets.items():
                took_ms, rankings = await timed(site, f"/api/rankings?game={GAME}&offset={offset}&limit={PAGE}")
                assert (rankings["total"], len(rankings["players"])) == (count, PAGE)
                times.setdefault(what, []).append(took_ms)
                line = random.choice(rankings["players"])
                took_ms, own = await timed(site, f"/api/players/{line['id']}?game={GAME}")
                assert own["rank"] == line["rank"]
                times.setdefault(f"my rank, on {what}", []).append(took_ms)
            number = random.randrange(count)
            for what, text in {"a name": f"Player%20{number}", "a common part": "lay", "nobody": "zzz"}.items():
                took_ms, found = await timed(site, f"/api/players?search={text}")
                assert bool(found["players"]) == (what != "nobody")
                times.setdefault(f"a search for {what}", []).append(took_ms)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    arguments = parser.parse_args()
    print(f"{arguments.players} players, in ms{'median':>21}{'99th':>8}{'worst':>8}")
    met = True
    for kind in arguments.stores:
        with tempfile.TemporaryDirectory() as folder, store_settings(kind, Path(folder)) as settings:
            times = asyncio.run(measure(settings, arguments.players, arguments.rounds))
        for what, times_ms in times.items():
            slow_ms = quantiles(times_ms, n=100, method="inclusive")[-1]
            in_time = slow_ms < (SEARCH_TARGET_MS if "search" in what else TARGET_MS)
            met &= in_time
            figures = f"{median(times_ms):8.1f}{slow_ms:8.1f}{max(times_ms):8.1f}"
            print(f"{kind:7}{what:27}{figures}{'' if in_time else '   MISSED'}", flush=True)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

"""What it costs to pick a ghost among 20,000 results and among 200,000, by the lobby's own search on a real store."""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_server.core.journal import Journal
from deadheat_server.features.ghosts.finding import MOST_SCANNED, Finder
from deadheat_server.runtime.journal_jobs import JournalJobs
from tests.rigs.ghosts import played_record
from tests.rigs.records import player
from tests.rigs.stores import opened, store_settings
from tests.rigs.town import Town

STORES = ("sqlite", "redis")
GAME = "pendulum"
PLAYERS = [player(f"Player {n}") for n in range(2000)]
BATCH = 2000
MOST_RATIO = 2
RATINGS = {"a common rating": 1500, "a rating that nobody is near": 2900}


async def fill(store, first, last):
    """Only the newest results have replays, as on a server whose older ones have expired."""
    model = played_record(*PLAYERS[:2], game=GAME)

    def record(n):
        pair = PLAYERS[2 * n % len(PLAYERS)], PLAYERS[(2 * n + 1) % len(PLAYERS)]
        seats = zip(model.result.players, pair, strict=True)
        players = tuple(replace(seat, id=each.id, name=each.name) for seat, each in seats)
        result = replace(model.result, match=f"m{n}", seed=n, players=players)
        return replace(model, result=result, replay=model.replay if n >= last - MOST_SCANNED else b"")

    for start in range(first, last, BATCH):
        await store.record_results([record(n) for n in range(start, min(start + BATCH, last))])


async def pick_ms(jobs, search):
    start, answer = perf_counter(), None
    while True:
        try:
            request = search.send(answer)
        except StopIteration:
            return 1000 * (perf_counter() - start)
        answer = await jobs._carry_out(request, "")


async def measure(settings, sizes, rounds):
    """For each kind of pick, its median time at each size."""
    town = Town()
    guest = town.host.lobby.guests[town.arrive().identity.id]
    finder, times = Finder(town.host.lobby, CATALOG), {what: [] for what in RATINGS}
    async with opened(settings) as store:
        jobs = JournalJobs(Journal(), store, None)
        for first, last in zip((0, *sizes), sizes, strict=False):
            await fill(store, first, last)
            for what, rating in RATINGS.items():
                guest.ratings[GAME] = rating
                times[what].append(
                    median([await pick_ms(jobs, finder.pick(guest, [GAME], None)) for _ in range(rounds)])
                )
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES[:1])
    arguments = parser.parse_args()
    sizes = arguments.results // 10, arguments.results
    print(f"{'median ms for a pick, among':37}{sizes[0]:9,}{sizes[1]:9,}{'ratio':>7}")
    met = True
    for kind in arguments.stores:
        with tempfile.TemporaryDirectory() as folder, store_settings(kind, Path(folder)) as settings:
            times = asyncio.run(measure(settings, sizes, arguments.rounds))
        for what, (few_ms, many_ms) in times.items():
            in_time = many_ms <= MOST_RATIO * few_ms
            met &= in_time
            print(
                f"{kind:7}{what:30}{few_ms:9.2f}{many_ms:9.2f}{many_ms / few_ms:7.2f}{'' if in_time else '   MISSED'}"
            )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

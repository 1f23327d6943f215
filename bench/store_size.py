"""How much of Redis's memory a player, a result and a replay take, with the golden duels as the matches."""

import argparse
import asyncio
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

from msgspec.structs import replace

from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import read_replay, rerun
from deadheat_server.config.settings import Settings
from tests.rigs.records import player, record
from tests.rigs.redis import RedisServer
from tests.rigs.stores import opened

GOLDEN = Path(__file__).parents[1] / "tests" / "protocol" / "golden"
BATCH = 50


async def measure(redis, count):
    """Bytes for each."""
    random, players = Random(1), [player(f"Player {n}") for n in range(count)]
    files = [(GOLDEN / f"{game}-v1-2.dhr").read_bytes() for game in CATALOG]
    duels = [(read_replay(data).result.game, rerun(read_replay(data), CATALOG).story, data) for data in files]

    async def sign_in():
        for each in players:
            await store.sign_in(each, "203.0.113.7", create=True)

    async def play(*, replays):
        records = [
            replace(record(*random.sample(players, 2), game=game), story=story, replay=data if replays else b"")
            for game, story, data in islice(cycle(duels), count)
        ]
        for first in range(0, count, BATCH):
            await store.record_results(records[first : first + BATCH])

    async def growth(work):
        before = redis.command("INFO")["used_memory"]
        await work
        return (redis.command("INFO")["used_memory"] - before) / count

    async with opened(Settings(store=redis.url)) as store:
        a_player = await growth(sign_in())
        # The first matches also give their players standings and histories.
        first_results, with_replays = await growth(play(replays=False)), await growth(play(replays=True))
        a_result = await growth(play(replays=False))
    return {"player": a_player + first_results - a_result, "result": a_result, "replay": with_replays - a_result}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3000, help="players, and matches in each of three batches")
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder, options=()) as redis:
        for what, size in asyncio.run(measure(redis, parser.parse_args().count)).items():
            print(f"a {what}: {size / 1000:.1f} KB")


if __name__ == "__main__":
    main()

"""Whether viewers and a moderator can disturb play. Linux, two cores.

On a store that holds a year, 50 duels run beside a tournament of 256 connected entrants. 100 viewers poll its page as
a browser does, the player with 10,000 matches is held from the moderator's page, and a bystander asks for a daily try
every second. It is measured from the tournament's start to its end.
"""

import argparse
import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode

import msgpack
import uvloop

from bench.load import HOST, Load, Player
from bench.pinned import LOAD_CORE, cpu_s, lateness_p99_ms, pinned_server, tick_counts
from bench.year import HEAVY, make_year
from deadheat_protocol.features.tournaments import MAX_ENTRANTS
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from tests.rigs.processes import SERVER
from tests.rigs.redis import RedisServer

MATCHES, VIEWERS, POLL_S = 50, 100, 3
LATE_S, NEWS_MB = 0.008, 40
SECRET = "the benchmark's own secret"


class Entrant(Player):
    """Plays the seats that it is given, and counts the bytes of the tournament's news. The first one organises."""

    def __init__(self, load, plan=None):
        super().__init__(load, "breakpoint")
        self.plan = plan

    def from_lobby(self, data):
        match msgpack.unpackb(data):
            case ["welcome", *_]:
                self.lobby.send(
                    *(("create_tournament", self.plan) if self.plan else ("enter_tournament", self.load.code))
                )
            case ["tournament_change", _, columns]:
                self.load.news_bytes += len(data)
                if self.plan:
                    self.load.details |= {
                        name: value for *_, cells in columns.get("details", ()) for name, value in cells
                    }
            case ["status", _, _, None, *_]:
                pass
            case _:
                super().from_lobby(data)


class Bystander(Player):
    """Begins a daily try, and gives it up."""

    def from_lobby(self, data):
        match msgpack.unpackb(data):
            case ["welcome", *_]:
                self.lobby.send("start_try", self.game)
            case ["error", code, *_]:
                self.load.errors.append(code)
            case ["status", _, _, None, *_]:
                if self.match:
                    self.lobby.transport.close()
            case _:
                super().from_lobby(data)

    def sit_down(self, token, node):
        self.load.results += 1
        self.wire = self.load.dial(lambda _: self.wire.send("leave"), "claim", PROTOCOL_VERSION, self.match, token)


async def request(port, target, form=None):
    """The answer's status."""
    reader, writer = await asyncio.open_connection(HOST, port)
    body = urlencode(form or {})
    head = f"{'POST' if form else 'GET'} {target} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}"
    writer.write(f"{head}\r\nConnection: close\r\n\r\n{body}".encode())
    answer = await reader.read()
    writer.close()
    return int(answer.split()[1])


async def every(period_s, first_s, act):
    await asyncio.sleep(first_s)
    while True:
        await asyncio.gather(act(), asyncio.sleep(period_s))


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.1)


async def measure(store, plan, match_s):
    flags = "--store", store, "--moderator-secret", SECRET, "--match-seconds", match_s, "--max-pair-matches", 1000
    async with pinned_server(*flags) as server:
        duels, hall, tries, statuses = Load(server.port), Load(server.port), Load(server.port), []
        hall.news_bytes, hall.details = 0, {}
        Entrant(hall, plan)
        await until(lambda: hall.details)
        hall.code = hall.details["tournament"]

        async def enter():
            for _ in range(MAX_ENTRANTS):
                Entrant(hall)
                await asyncio.sleep(0.08)

        async def view():
            statuses.append(await request(server.port, f"/tournaments/{hall.code}"))

        async def try_daily():
            Bystander(tries, "groove")

        await asyncio.gather(enter(), duels.add_matches(MATCHES, 20), request(server.port, "/"))
        if hall.errors:
            raise SystemExit(f"entrants were refused, so the tournament would never start: {set(hall.errors)}")
        ticks, began = await tick_counts(server.port), (perf_counter(), cpu_s(server.pid))
        tasks = [asyncio.create_task(every(POLL_S, POLL_S * n / VIEWERS, view)) for n in range(VIEWERS)]
        tasks.append(asyncio.create_task(every(1, 0, try_daily)))
        await asyncio.sleep(10)
        held = await request(server.port, "/moderate", {"secret": SECRET, "action": "hold", "player": HEAVY.id})
        await until(lambda: hall.details["state"] == "finished")
        after, elapsed_s = await tick_counts(server.port), perf_counter() - began[0]
        for task in tasks:
            task.cancel()
        punctual = (after[LATE_S] - ticks[LATE_S]) / (after[float("inf")] - ticks[float("inf")])
        refused = [*duels.errors, *hall.errors, *tries.errors, *duels.full * ["full"]]
        print(f"  {elapsed_s:.0f} s at {(cpu_s(server.pid) - began[1]) / elapsed_s:.0%} of a core")
        print(f"  ticks under 8 ms late: {punctual:.2%} (target: 99%); 99% within {lateness_p99_ms(ticks, after):g} ms")
        print(f"  refusals: {refused or 'none'}, with {duels.results // 2} duels and {tries.results} tries")
        print(f"  pages: {statuses.count(200)} of {len(statuses)} answered; the hold was answered with {held}")
        print(f"  news: {hall.news_bytes / 1e6:.1f} MB (target: under {NEWS_MB})", flush=True)
        for load in (duels, hall, tries):
            load.close()
        return punctual >= 0.99 and not refused and held == 200 and hall.news_bytes < NEWS_MB * 1e6


async def run(arguments, folder):
    year = (arguments.keep or folder) / "year-1.sqlite"
    if not year.exists():
        await make_year(year, 1)
    plan = {"format": arguments.format, "games": ["breakpoint"], "players": MAX_ENTRANTS}
    with ExitStack() as stack:
        store = shutil.copy(year, folder / "store.sqlite")
        if arguments.store == "redis":
            redis = stack.enter_context(RedisServer(folder / "redis"))
            for action, place in (("export", store), ("import", redis.url)):
                command = await asyncio.create_subprocess_exec(
                    *SERVER, "admin", action, folder / "year.gz", "--store", place
                )
                await command.wait()
            store = redis.url
        print(f"{arguments.format} on {arguments.store}:")
        return await measure(store, plan, arguments.match_seconds)


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.busy", description=__doc__)
    parser.add_argument("--store", choices=("sqlite", "redis"), default="sqlite")
    parser.add_argument("--format", choices=("heats", "knockout"), default="heats")
    parser.add_argument("--match-seconds", type=int, default=0, help="cap the length of every match")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the filled store here, and use it again")
    os.sched_setaffinity(0, {LOAD_CORE})
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not uvloop.run(run(parser.parse_args(), Path(folder))))


if __name__ == "__main__":
    main()

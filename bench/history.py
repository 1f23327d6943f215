"""Whether a server's work grows with its history: a year of a busy server beside a tenth of one, on both stores.

Each figure is CPU time: the server's or the command's, and Redis's too. A page is cold at its first request to a new
process, whose templates an error page has already compiled. Linux only. Filling the stores takes several minutes.
"""

import argparse
import asyncio
import io
import resource
import tempfile
import time
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path
from statistics import median
from urllib.error import HTTPError

from bench.year import HEAVY, code_of, date_of, make_year, person
from tests.rigs.processes import SERVER, Process, ServerProcess
from tests.rigs.redis import RedisServer

SHARES = 0.1, 1
WARM_REQUESTS = 10
PAGES = [
    "/",
    "/live",
    "/play",
    "/tv",
    "/matches",
    "/matches/y1000",
    "/players?search=guest+1",
    "/players?search=nobody",
    f"/players/{HEAVY.id}",
    f"/players/{person(1).id}",
    "/daily",
    f"/daily?date={date_of(30)}",
    "/tournaments",
    f"/tournaments/{code_of(0)}",
    f"/tournaments/{code_of(0)}/table.csv",
    "/api/server",
    "/api/rooms",
    "/api/rankings?game=breakpoint",
    "/api/rankings?game=breakpoint&offset=1500",
    "/api/matches",
    f"/api/matches?player={HEAVY.id}",
    f"/api/players/{HEAVY.id}?against={person(1).id}",
    "/api/players?search=guest+1",
    "/api/daily?game=breakpoint",
    "/api/daily/winners?game=breakpoint&limit=30",
    "/api/daily/winners?game=groove",
    "/api/tournaments",
    f"/api/tournaments/{code_of(0)}",
]


def cpu_ms(*pids):
    """Linux gives each process a CPU clock, whose id follows from the process's."""
    return 1000 * sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


class Place:
    """One store, and the processes whose CPU counts besides the server's."""

    def __init__(self, store, folder, redis=None):
        self.flags = "--store", store, "--data-dir", folder
        self.pids = [redis.command("INFO")["process_id"]] if redis else []

    def admin(self, *arguments):
        """The command's CPU, less what it takes to start Python and open the store."""
        return self._run(*arguments) - self._run("bans")

    def _run(self, *arguments):
        def used_ms():
            return 1000 * sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + cpu_ms(*self.pids)

        before = used_ms()
        with Process(*SERVER, "admin", *arguments, *self.flags) as command:
            if command.process.wait():
                raise SystemExit(command.stderr)
        return used_ms() - before

    def round(self):
        figures, before = {}, cpu_ms(*self.pids)
        with ServerProcess(*self.flags) as server:
            server.wait_for_health(200)
            pids = server.process.pid, *self.pids
            figures["start-up"] = cpu_ms(*pids) - before
            with suppress(HTTPError):
                server.fetch("/nothing")
            for target in PAGES:
                for kind, count in (("cold", 1), ("warm", WARM_REQUESTS)):
                    before = cpu_ms(*pids)
                    for _ in range(count):
                        server.fetch(target)
                    figures[f"{target}, {kind}"] = (cpu_ms(*pids) - before) / count
            if self.pids:
                figures["takeover"] = self._takeover(server)
            server.process.terminate()
            server.wait()
        return figures

    def _takeover(self, leader):
        with ServerProcess(*self.flags) as standby:
            pids = standby.process.pid, *self.pids
            leader.process.terminate()
            leader.wait()
            before = cpu_ms(*pids)
            standby.wait_for("taking over")
            standby.wait_for_health(200)
            used_ms = cpu_ms(*pids) - before
            standby.process.terminate()
            standby.wait()
        return used_ms


def measure(kind, backups, folder, rounds):
    """By share, the figures by name."""
    with ExitStack() as stack:
        places, figures = {}, {share: {} for share in SHARES}
        for share in SHARES:
            home = folder / f"{kind}-{share}"
            redis = stack.enter_context(RedisServer(home / "redis")) if kind == "redis" else None
            place = places[share] = Place(redis.url if redis else home / "store.sqlite", home, redis)
            figures[share]["import"] = place.admin("import", backups[share])
            figures[share]["export"] = place.admin("export", home / "backup.gz")
        runs = [{share: places[share].round() for share in SHARES} for _ in range(rounds)]
        for share, place in places.items():
            figures[share]["hold"] = place.admin("hold", HEAVY.id)
            figures[share] |= {name: median(run[share][name] for run in runs) for name in runs[0][share]}
    return figures


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.history", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--store", choices=("sqlite", "redis"), action="append")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the filled stores here, and use them again")
    arguments = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as temporary:
        kept = arguments.keep or Path(temporary)
        backups = {share: kept / f"year-{share}.gz" for share in SHARES}
        for kind in arguments.store or ("sqlite", "redis"):
            # The rigs print each process's output as it ends.
            with redirect_stdout(io.StringIO()):
                for share, backup in backups.items():
                    if not backup.exists():
                        asyncio.run(make_year(filled := backup.with_suffix(".sqlite"), share))
                        Place(filled, Path(temporary)).admin("export", backup)
                tenth, whole = measure(kind, backups, Path(temporary), arguments.rounds).values()
            print(f"{f'CPU ms on {kind}':70}   a tenth    a year  ratio  at most")
            for name in whole:
                ratio, most = whole[name] / tenth[name], 10 if name in ("import", "export", "hold") else 2
                missed |= ratio > most
                print(f"{name:70}{tenth[name]:10.1f}{whole[name]:10.1f}{ratio:7.2f}{most:9}", flush=True)
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())

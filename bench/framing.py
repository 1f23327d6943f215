"""What the gateway's own path for short frames saves: a loaded server's CPU with it, and with the library alone.

Linux, two cores. The two take turns, and the medians are compared.
"""

import argparse
import asyncio
import os
import tempfile
from time import perf_counter

import uvloop

from bench.capacity import alternate, warm_up
from bench.load import Load
from bench.pinned import LOAD_CORE, cpu_s, pinned

# No frame is short enough for the path once its limit is below zero, in either direction.
SERVER = """
from deadheat_server import cli
from deadheat_server.gateway import framing
assert framing._LONGEST_SHORT > 0
framing._LONGEST_SHORT = {longest}
cli.main()
"""
LONGEST = {"own path": "framing._LONGEST_SHORT", "library alone": -1}


async def measure(longest, matches, seconds):
    with tempfile.TemporaryDirectory() as folder:
        flags = "--port", 0, "--data-dir", folder, "--until-stdin-closes"
        async with pinned("-c", SERVER.format(longest=longest), *flags) as server:
            load = Load(int(server.line.rpartition(":")[2]))
            await warm_up(load, matches)
            load.moves, began_s, before_s = 0, perf_counter(), cpu_s(server.pid)
            await asyncio.sleep(seconds)
            match_s, used_s = matches * (perf_counter() - began_s), cpu_s(server.pid) - before_s
            load.close()
            return {
                "cpu_ms_per_match_s": 1000 * used_s / match_s,
                "moves_per_match_s": load.moves / match_s,
                "errors": len(load.errors),
            }


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.framing", description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {LOAD_CORE})
    contenders = {
        name: lambda longest=longest: uvloop.run(measure(longest, arguments.matches, arguments.seconds))
        for name, longest in LONGEST.items()
    }
    own, library = (each["cpu_ms_per_match_s"] for each in alternate(contenders, arguments.rounds).values())
    print(f"the gateway's own path saves {1 - own / library:.1%} of the server's CPU (worth keeping from 10%)")


if __name__ == "__main__":
    main()

"""Whether a room full of phones, all fetching the game at once, disturbs the matches being played. Linux, two cores.

The downloads come from a process of their own and as fast as loopback allows, which is harsher than any real network.
"""

import argparse
import asyncio
import json
import os
from statistics import median
from time import perf_counter

import uvloop

from bench.capacity import show, warm_up
from bench.load import HOST, Load
from bench.pinned import LOAD_CORE, lateness_p99_ms, pinned, pinned_server, tick_counts
from deadheat_server.web.static_files import BUNDLE
from tests.rigs.bundle import build_bundle

CONNECTIONS_EACH = 6


async def fetch(port, targets):
    """Ask for these one after another on one connection, and return the bytes of their bodies."""
    reader, writer = await asyncio.open_connection(HOST, port)
    total = 0
    for target in targets:
        writer.write(f"GET {target} HTTP/1.1\r\nHost: {HOST}\r\nAccept-Encoding: gzip\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        total += len(await reader.readexactly(int(head.partition(b"Content-Length: ")[2].split()[0])))
    writer.close()
    return total


async def download(port, browsers, seconds):
    """Wave after wave of first visits. Prints what came of them."""
    names = json.loads((BUNDLE / "manifest.json").read_text("utf-8"))["files"].values()
    targets = ["/play", "/static/style.css", "/static/page.js", *(f"/bundle/{name}" for name in names)]
    shares = [targets[index::CONNECTIONS_EACH] for index in range(CONNECTIONS_EACH)]
    waves_s, until_s = [], perf_counter() + seconds
    while (began_s := perf_counter()) < until_s:
        sizes = await asyncio.gather(*(fetch(port, share) for share in shares * browsers))
        waves_s.append(perf_counter() - began_s)
    print(json.dumps({"waves": len(waves_s), "wave_s": median(waves_s), "mb_each": sum(sizes) / browsers / 1e6}))


async def measure(matches, browsers, seconds):
    async with pinned_server() as server:
        load = Load(server.port)
        await warm_up(load, matches)

        async def observe(name, during):
            ticks, load.moves, load.voids = await tick_counts(server.port), 0, 0
            more = await during() or {}
            late_ms = lateness_p99_ms(ticks, await tick_counts(server.port))
            figures = {"moves": load.moves, "voids": load.voids, "errors": len(load.errors)}
            show(name, figures | {"tick_late_p99_ms": late_ms} | more)

        async def downloads():
            flags = "--download-from", server.port, "--browsers", browsers, "--seconds", seconds
            async with pinned("-m", "bench.downloads", *flags, core=LOAD_CORE) as process:
                return json.loads(process.line)

        await observe(f"{matches} matches alone", lambda: asyncio.sleep(seconds))
        await observe(f"with {browsers} browsers downloading (target: 0 voids)", downloads)
        load.close()
        return 0 if load.moves and not (load.voids or load.errors) else 1


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.downloads", description=__doc__)
    parser.add_argument("--matches", type=int, default=50)
    parser.add_argument("--browsers", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=20)
    parser.add_argument("--download-from", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.download_from:
        # The stand-in players share this core, and a move that they sent late would be held against the server.
        os.nice(10)
        return uvloop.run(download(arguments.download_from, arguments.browsers, arguments.seconds))
    build_bundle()
    os.sched_setaffinity(0, {LOAD_CORE})
    return uvloop.run(measure(arguments.matches, arguments.browsers, arguments.seconds))


if __name__ == "__main__":
    raise SystemExit(main())

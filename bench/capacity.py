"""What a match costs the real server on one core, alone or in turn with Colyseus. Linux, two cores."""

import argparse
import asyncio
import json
import os
import subprocess
from pathlib import Path
from statistics import mean, median
from time import perf_counter

import uvloop

from bench.against import add_against, environment_of, trees
from bench.load import Load
from bench.pinned import LOAD_CORE, cpu_s, lateness_p99_ms, pinned_server, rss_kb, tick_counts

SECONDS = 30
PEER = Path(__file__).with_name("colyseus")
ARRIVALS_A_SECOND = 20
LATE_MS = 8


async def warm_up(load, matches):
    """Bring the players in gradually, and wait out the last countdown."""
    await load.add_matches(matches, max(5, matches / ARRIVALS_A_SECOND))
    await asyncio.sleep(4)


async def measure(matches, seconds, env=None):
    async with pinned_server(env=env) as server:
        await asyncio.sleep(0.5)
        idle_kb, load = rss_kb(server.pid), Load(server.port)
        await load.add_evenly(matches)
        ticks = await tick_counts(server.port)
        load.bytes = load.moves = load.answers = load.snapshots = load.pings = load.results = load.scorers = 0
        before = perf_counter(), cpu_s(server.pid), cpu_s(os.getpid())
        sizes_kb, seated = [], []
        for _ in range(seconds):
            await asyncio.sleep(1)
            sizes_kb.append(rss_kb(server.pid))
            seated.append(load.playing)
        after = perf_counter(), cpu_s(server.pid), cpu_s(os.getpid())
        elapsed, used, own = (now - then for now, then in zip(after, before, strict=True))
        player_s = mean(seated) * elapsed
        figures = {
            "cpu_ms_per_match_s": 2000 * used / player_s,
            "kb_per_player": (max(sizes_kb) - idle_kb) / (2 * matches),
            "bytes_per_player_s": load.bytes / player_s,
            "tick_late_p99_ms": lateness_p99_ms(ticks, await tick_counts(server.port)),
            "server_cores": used / elapsed,
            "generator_cores": own / elapsed,
            "moves_per_player_s": load.moves / player_s,
            "answers_per_player_s": load.answers / player_s,
            "snapshots_per_player_s": load.snapshots / player_s,
            "pings_per_player_s": load.pings / player_s,
            "results_per_s": load.results / 2 / elapsed,
            "share_who_scored": load.scorers / max(1, load.results),
            "voids": load.voids,
            "errors": len(load.errors),
        }
        load.close()
        return figures


def measure_peer(folder, matches):
    command = [Path(folder, "run"), str(matches)]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return {
        "cpu_ms_per_match_s": 1000 * figures["cpu_s_per_match_s"],
        "kb_per_player": figures["rss_kb_per_connection"],
        "bytes_per_player_s": figures["bytes_per_client_s"],
    }


def show(name, figures):
    print(f"{name}: " + ", ".join(f"{key} {value:.5g}" for key, value in figures.items()), flush=True)
    return figures


def alternate(contenders, rounds):
    """Run each in turn, round after round, and return the medians by name."""
    runs = {name: [] for name in contenders}
    for number in range(1, rounds + 1):
        for name, run in contenders.items():
            runs[name].append(show(f"round {number}, {name}", run()))
    return medians_of(runs)


def medians_of(runs):
    return {
        name: show(f"median, {name}", {key: median(run[key] for run in each) for key in each[0]})
        for name, each in runs.items()
    }


def ratio(medians, key, ours, theirs, target):
    if ours in medians and theirs in medians:
        print(f"{key}, {ours} / {theirs}: {medians[ours][key] / medians[theirs][key]:.2f} (target: {target})")


def find_most(counts, seconds):
    most = 0
    for matches in counts:
        figures = show(f"{matches} matches", uvloop.run(measure(matches, seconds)))
        if figures["tick_late_p99_ms"] > LATE_MS or figures["voids"] or figures["errors"]:
            break
        most = matches
    print(f"most matches with the tick under {LATE_MS} ms late at the 99th percentile and no move void: {most}")


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.capacity", description=__doc__)
    parser.add_argument("--peer", metavar="FOLDER", default=PEER, help="the Colyseus benchmark, with its `run` script")
    parser.add_argument("--alone", action="store_true", help="leave Colyseus out")
    add_against(parser)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=SECONDS, help="measured, once every player has come in")
    parser.add_argument("--matches", type=int, nargs="+", default=[200], help="40 and 400 show how cost scales")
    parser.add_argument("--most", type=int, nargs="+", metavar="N", help="instead, try these counts until one fails")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {LOAD_CORE})
    if arguments.most:
        return find_most(arguments.most, arguments.seconds)
    contenders = {f"{n} matches": lambda n=n: uvloop.run(measure(n, arguments.seconds)) for n in arguments.matches}
    if not arguments.alone:
        contenders["Colyseus"] = lambda: measure_peer(arguments.peer, 200)
    with trees(arguments.against) as found:
        if arguments.against:
            earlier = environment_of(found[arguments.against])
            contenders[arguments.against] = lambda: uvloop.run(measure(200, arguments.seconds, earlier))
        medians = alternate(contenders, arguments.rounds)
    ratio(medians, "cpu_ms_per_match_s", "200 matches", "Colyseus", "at most 0.4")
    ratio(medians, "kb_per_player", "200 matches", "Colyseus", "at most 0.22")
    ratio(medians, "bytes_per_player_s", "200 matches", "Colyseus", "under 1")
    for key in ("cpu_ms_per_match_s", "kb_per_player"):
        ratio(medians, key, "200 matches", arguments.against, "at most 0.8" if "cpu" in key else "at most 1.1")
        ratio(medians, key, "400 matches", "40 matches", "at most 1.2")
    return None


if __name__ == "__main__":
    main()

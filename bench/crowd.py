"""A real lobby holding 10,000 connections that queue, are paired and are rated. Linux, two cores.

Two cores cannot also run their 5,000 matches. So a stand-in node takes the orders through Redis, reports each match's
scores as they change, and at its end records a result, which the lobby then audits.
"""

import argparse
import asyncio
import os
import tempfile
from collections import defaultdict
from statistics import median, quantiles
from time import perf_counter

import uvloop
from msgspec.structs import replace

from bench.capacity import SECONDS, medians_of, show
from bench.load import BETWEEN_MATCHES_MS, Load, Player, bout_of
from bench.pinned import LOAD_CORE, allow_most_files, cpu_s, lateness_p99_ms, pinned_server, rss_kb, tick_counts
from deadheat_protocol import CATALOG, Setup
from deadheat_server import Settings
from deadheat_server.cluster.messages import Ending, NodeReport, NodeState, Order, Resend, Running
from deadheat_server.cluster.redis import RedisMailboxes
from deadheat_server.core.node.reporter import REPORT_GAP_MS
from deadheat_server.store import open_store
from tests.rigs.bouts import replay_of_bout
from tests.rigs.pressers import record_of
from tests.rigs.redis import RedisServer

NODE = "stand-in"
STEP_MS = REPORT_GAP_MS
SAMPLES = 16


class Sample:
    """A match that was played beforehand: its record, and the steps at which its scores changed."""

    def __init__(self, game, seed):
        setup = Setup(CATALOG[game].version, seed, 2)
        bout = bout_of(game, setup)
        self.record = record_of(replay_of_bout(CATALOG[game], setup, bout), rated=True)
        self.last_step = (bout.standings.ended_ms + BETWEEN_MATCHES_MS) // STEP_MS
        self.scoring_steps = {(v.at_ms + BETWEEN_MATCHES_MS) // STEP_MS for v in bout.verdicts if v.points}

    def record_for(self, order):
        placings = zip(self.record.result.players, order.players, strict=True)
        players = tuple(replace(placing, id=player.id, name=player.name, bot=False) for placing, player in placings)
        return replace(self.record, result=replace(self.record.result, match=order.match, players=players))


class StandInNode:
    def __init__(self, mailboxes, store, places):
        self.results = 0
        self._mailboxes, self._store, self._places = mailboxes, store, places
        self._samples = {game: [Sample(game, seed) for seed in range(SAMPLES)] for game in CATALOG}
        self._orders, self._scoring, self._ending = {}, defaultdict(list), defaultdict(list)
        self._ended, self._recording = [], set()

    async def run(self):
        began_s, step = perf_counter(), 0
        while True:
            step += 1
            await asyncio.sleep(began_s + step * STEP_MS / 1000 - perf_counter())
            self._report(step)

    def _report(self, step):
        instructions = self._mailboxes.take_instructions()
        orders, whole = [each for each in instructions if isinstance(each, Order)], Resend in map(type, instructions)
        for order in orders:
            self._orders[order.match] = order
            sample = self._samples[order.game][order.setup.seed % SAMPLES]
            for later in {0, *sample.scoring_steps}:
                self._scoring[step + later].append(order.match)
            self._ending[step + sample.last_step].append(sample.record_for(order))
        if records := self._ending.pop(step, None):
            self._recording.add(task := asyncio.create_task(self._record(records)))
            task.add_done_callback(self._recording.discard)
        scoring = self._scoring.pop(step, [])
        running = [Running(match, True, (step, step), 0, ()) for match in (self._orders if whole else scoring)]
        load, ended, self._ended = len(self._orders), self._ended, []
        versions = {game: rules.version for game, rules in CATALOG.items()}
        state = NodeState("ws://127.0.0.1:1", versions, load, self._places - load, "reached")
        orders = self._orders.values() if whole else orders
        self._mailboxes.publish(NodeReport(NODE, step, state, whole, tuple(orders), tuple(running), tuple(ended)))

    async def _record(self, records):
        for result in await self._store.record_results(records):
            del self._orders[result.match]
            self._ended.append(Ending(result.match, result))
            self.results += 1


class LobbyPlayer(Player):
    """Takes a seat as given, and notes how long it was from joining the queue."""

    def sit_down(self, token, node):
        self.load.waits_s.append(perf_counter() - self.queued_s)


async def measure(server, node, load, players, seconds):
    ticks, node.results, load.waits_s = await tick_counts(server.port), 0, []
    began_s, before_s, own_s = perf_counter(), cpu_s(server.pid), cpu_s(os.getpid())
    await asyncio.sleep(seconds)
    elapsed, used_s = perf_counter() - began_s, cpu_s(server.pid) - before_s
    return {
        "connections": len(load.wires),
        "cpu_us_per_player_s": 1e6 * used_s / elapsed / players,
        "lobby_cores": used_s / elapsed,
        "generator_cores": (cpu_s(os.getpid()) - own_s) / elapsed,
        "kb_per_player": (rss_kb(server.pid) - server.idle_kb) / players,
        "seats_per_s": len(load.waits_s) / elapsed,
        "results_per_s": node.results / elapsed,
        "wait_median_s": median(load.waits_s),
        "wait_p99_s": quantiles(load.waits_s, n=100)[-1],
        "tick_late_p99_ms": lateness_p99_ms(ticks, await tick_counts(server.port)),
        "errors": len(load.errors),
    }


async def hold(url, players, rounds, seconds):
    mailboxes = RedisMailboxes(url, NODE)
    flags = "--role", "lobby", "--store", url, "--max-connections", players + 100
    async with pinned_server(*flags) as server, mailboxes.running():
        store = await open_store(Settings(store=url))
        node, load = StandInNode(mailboxes, store, players), Load(server.port, LobbyPlayer)
        reporting, server.idle_kb, load.waits_s = asyncio.create_task(node.run()), rss_kb(server.pid), []
        await asyncio.sleep(2)
        await load.add_evenly(players // 2)
        runs = [show(f"round {n + 1}", await measure(server, node, load, players, seconds)) for n in range(rounds)]
        medians_of({f"{players} players": runs})
        reporting.cancel()
        load.close()
        await store.close()


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.crowd", description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=SECONDS // 2, help="of each round")
    arguments = parser.parse_args()
    allow_most_files()
    os.sched_setaffinity(0, {LOAD_CORE})
    with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
        uvloop.run(hold(redis.url, arguments.players, arguments.rounds, arguments.seconds))


if __name__ == "__main__":
    main()

"""Whether results outlast SIGKILL anywhere: lobbies, nodes and Redis die in turn while bots play and a club meets.

Processes must live long enough to finish matches, so the kills are shared among deployments that run side by side.
"""

import argparse
import asyncio
import io
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from random import Random

from deadheat_client.address import parse_address
from deadheat_client.cli.organiser import Organiser
from deadheat_client.clock import local_ms
from deadheat_client.net.headless import connected, fly
from deadheat_client.session import Session
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.tournaments import Plan
from deadheat_server import Settings
from deadheat_server.store.outbox import RATINGS_WAIT_S
from tests.rigs.cable import Cable
from tests.rigs.club import Club, check_tournament
from tests.rigs.kills import GAME, check_store, is_waiting, play_bot, playing_bots
from tests.rigs.processes import ServerProcess
from tests.rigs.redis import RedisServer, free_port
from tests.rigs.sockets import eventually, new_identity

ROLES = {"lobby1": "lobby", "lobby2": "lobby", "node1": "match", "node2": "match", "node3": "match"}
DUELLISTS = 16
PLAN = Plan("knockout", (GAME,), players=4, pause_s=1)
MEAN_GAP_S = 1.5
LONGEST_DOWN_S = 1.5
RESTART_S = 1
AIMED_SHARE = 0.25
DOUBLE_SHARE = 0.5
"""Of the kills of Redis: those after which it stays down until a node with a waiting result is killed too."""
AIMING_S = 4
ANNOUNCEMENT_S = 20
LAST_TOURNAMENT_S = 300


class Deployment:
    """Each process comes back on its own port, with its own data folder. A relay follows the lobby that leads."""

    def __init__(self, folder, redis, relay):
        self.folder, self.redis, self.relay = folder, redis, relay
        self.address = parse_address(relay.address)
        self.servers, self.shown, self.tournaments = {}, [], []
        self.ending = False
        self._ports = {name: free_port() for name in ROLES}

    def start(self, name):
        if name == "redis":
            return self.redis.start()
        place = "--role", ROLES[name], "--port", self._ports[name], "--data-dir", self.folder / name
        manner = "--store", self.redis.url, "--match-seconds", 2, "--max-pair-matches", 10**6
        self.servers[name] = ServerProcess(*place, *manner)
        return None

    def kill(self, name):
        if name == "redis":
            self.redis.kill()
        else:
            server = self.servers.pop(name)
            ran_well = server.running and "Traceback" not in server.stderr
            server.__exit__()
            assert ran_well, f"{name} met a fault of its own"

    def waiting(self, name="*"):
        return [*self.folder.glob(f"{name}/outbox/*/*.result")]

    async def follow_leader(self):
        while True:
            for server in [server for name, server in [*self.servers.items()] if ROLES[name] == "lobby"]:
                with suppress(Exception):
                    await asyncio.to_thread(server.fetch, "/leading")
                    self.relay.lead_to(server.port)
            await asyncio.sleep(0.25)

    async def hold_tournaments(self):
        while not self.ending:
            async with asyncio.TaskGroup() as group:
                await self._hold_tournament(group)

    async def _hold_tournament(self, group):
        seen, entrants = [], []

        def show(tournament):
            seen.append(tournament)
            patience.reschedule(None)
            for number in range(PLAN.players) if len(seen) == 1 else ():
                entrants.append(group.create_task(play_bot(self.address, number, self.shown, tournament.tournament)))

        session = Session(self.address, new_identity("organiser"), local_ms())
        try:
            async with asyncio.timeout(ANNOUNCEMENT_S) as patience, connected(session) as driver:
                await fly(Organiser(session, PLAN, self.address, show), driver)
            self.tournaments.append(seen[-1])
        except (DeadHeatError, TimeoutError):
            # Making one can fail while no lobby leads. One that was announced must be finished.
            if seen:
                raise
            await asyncio.sleep(0.5)
        for entrant in entrants:
            entrant.cancel()


async def kill_at_random(deployment, kills, random, counts):
    restarts = {}
    while kills:
        await asyncio.sleep(random.expovariate(1 / MEAN_GAP_S))
        await eventually(lambda: all(task.done() for task in restarts.values()) or len(deployment.servers) > 2)
        for name in [name for name, task in restarts.items() if task.done()]:
            restarts.pop(name).result()
        up = [name for name in ("redis", *ROLES) if name not in restarts]
        first = (random.random() < AIMED_SHARE and await node_writing_a_result(deployment, up)) or random.choice(up)
        deployment.kill(first)
        killed = [first]
        double = first == "redis" and kills > 1 and random.random() < DOUBLE_SHARE
        if double and (node := await node_writing_a_result(deployment, up)):
            # Before its players are shown the result, or after.
            await asyncio.sleep(random.uniform(0, 2 * RATINGS_WAIT_S))
            deployment.kill(node)
            killed.append(node)
        for name in killed:
            counts[f"kills of {'a node' if 'node' in name else 'a lobby' if 'lobby' in name else 'Redis'}"] += 1
            counts["kills that left results in an outbox"] += bool(deployment.waiting(name))
            restarts[name] = asyncio.create_task(restart(deployment, name, random.uniform(0, LONGEST_DOWN_S)))
        kills -= len(killed)
    await asyncio.gather(*restarts.values())


async def node_writing_a_result(deployment, names):
    """Blind timing would nearly always miss the few milliseconds in which a result is on its way."""
    nodes = [name for name in names if ROLES.get(name) == "match"]
    with suppress(TimeoutError):
        async with asyncio.timeout(AIMING_S):
            while not (name := next(filter(deployment.waiting, nodes), None)):  # noqa: ASYNC110
                await asyncio.sleep(0.002)
            return name
    return None


async def restart(deployment, name, after_s):
    await asyncio.sleep(after_s)
    for _ in range(30):
        try:
            return await asyncio.to_thread(deployment.start, name)
        except AssertionError as error:
            # A server that starts while Redis is down says so and exits, and a service manager starts it again.
            if "Traceback" in str(error) or "Redis" not in str(error):
                raise
        await asyncio.sleep(RESTART_S)
    raise RuntimeError(f"{name} does not start")


async def evening(folder, kills, seed):
    counts = Counter()
    with RedisServer(folder / "redis") as redis, await asyncio.to_thread(Cable, 0) as relay:
        deployment = Deployment(folder, redis, relay)
        club, store = Club(deployment.address), Settings(store=redis.url)
        try:
            await asyncio.gather(*(asyncio.to_thread(deployment.start, name) for name in ROLES))
            async with asyncio.TaskGroup() as group:
                following = group.create_task(deployment.follow_leader())
                tournaments = group.create_task(deployment.hold_tournaments())
                async with playing_bots(deployment.address, DUELLISTS, deployment.shown), club.meeting():
                    await kill_at_random(deployment, kills, Random(seed), counts)
                    deployment.ending = True
                    await asyncio.wait_for(tournaments, LAST_TOURNAMENT_S)
                nodes = [server for name, server in deployment.servers.items() if ROLES[name] == "match"]
                await eventually(lambda: not deployment.waiting() and not any(n.metric("matches") for n in nodes), 0.5)
                done = await club.check(store)
                following.cancel()
            results = await check_store(store, deployment.shown)
        finally:
            for name in [*deployment.servers]:
                deployment.kill(name)
    assert not [*folder.glob("*/outbox/*/*.aside")], "a result was set aside"
    assert any(result.rated for result in deployment.shown), "no duel was finished"
    assert deployment.tournaments, "no tournament was held"
    for tournament in deployment.tournaments:
        check_tournament(tournament, results)
    shown, rated = deployment.shown, {result.match for result in results if result.rated}
    waited = {result.match for result in shown if is_waiting(result)}
    return dict(sorted(counts.items())) | {
        "results stored": len(results),
        "results shown": len({result.match for result in shown}),
        "results shown while they waited for the store": len(waited),
        "of those, given up before their node was back": len(waited - rated),
        "tournaments finished": len(deployment.tournaments),
        **done,
    }


def run_evening(kills, seed):
    # The rig prints each server's log and the organiser its progress, which only a failure needs.
    logs = io.StringIO()
    try:
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(logs), redirect_stderr(logs):
            return asyncio.run(evening(Path(folder), kills, seed))
    except BaseException:
        print(logs.getvalue()[-20_000:], f"FAILED with --kills {kills} --deployments 1 --seed {seed}", file=sys.stderr)
        raise


def main():
    parser = argparse.ArgumentParser(prog="python -m bench.cluster_kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="in all; one takes a deployment about 2.5 s")
    parser.add_argument("--deployments", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1, help="the first deployment's")
    arguments = parser.parse_args()
    shares = [len(range(first, arguments.kills, arguments.deployments)) for first in range(arguments.deployments)]
    totals = Counter()
    with ProcessPoolExecutor(arguments.deployments) as pool:
        for counts in pool.map(run_evening, shares, count(arguments.seed)):
            totals.update(counts)
    print("nothing confirmed was lost, changed or doubled, and every rating and table follows from the stored results")
    for what, total in totals.items():
        print(f"{total:8}  {what}")


if __name__ == "__main__":
    main()

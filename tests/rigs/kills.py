"""Bots play while their server is killed, and its store taken away, at seeded moments."""

import asyncio
import sqlite3
from collections import Counter
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from random import Random
from subprocess import PIPE
from time import time

from msgspec.structs import replace

from deadheat_client.address import parse_address
from deadheat_client.net.headless import play_as_bot
from deadheat_protocol.bots import SKILLS
from deadheat_protocol.errors import DeadHeatError
from deadheat_server.config.settings import Settings
from tests.rigs.club import Club
from tests.rigs.processes import PATIENCE_S, ServerProcess, wait_until
from tests.rigs.records import GAME, all_records, ratings_from
from tests.rigs.redis import RedisServer, free_port
from tests.rigs.sockets import eventually, new_identity
from tests.rigs.stores import opened

MOMENTS = ("store away", "result being written", "result just shown", "any time")


async def play_bot(address, number, shown, tournament=None):
    """Whatever becomes of the server: for ever or, in a tournament, until its part is over."""
    identity = new_identity(f"Bot {number}", bot=True)
    manner = {"skill": SKILLS[number % len(SKILLS)], "matches": 0, "tournament": tournament}
    while True:
        with suppress(DeadHeatError):
            return await play_as_bot(address, identity, GAME, on_result=shown.append, **manner)
        await asyncio.sleep(0.1)


@asynccontextmanager
async def playing_bots(address, count, shown):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(play_bot(address, number, shown)) for number in range(count)]
        yield
        for task in tasks:
            task.cancel()


class Evening:
    """A server process that always comes back on the same port, its store, and what its bots were shown."""

    def __init__(self, kind, folder):
        self.folder, self.shown = folder, []
        self._stack = ExitStack()
        self._redis = RedisServer(folder / "redis") if kind == "redis" else None
        self.settings = Settings(store=self._redis.url if self._redis else str(folder / "store.sqlite"))
        self._port = free_port()

    async def __aenter__(self):
        with self._stack:
            if self._redis:
                self._stack.enter_context(self._redis)
            await self.start_server()
            self._stack = self._stack.pop_all()
        return self

    async def __aexit__(self, *_):
        self._stack.close()

    async def start_server(self):
        place = "--port", self._port, "--store", self.settings.store, "--data-dir", self.folder
        manner = "--match-seconds", 2, "--max-pair-matches", 10**6, "--until-stdin-closes"
        started = await asyncio.to_thread(ServerProcess, *place, *manner, stdin=PIPE)
        self._stack.callback(started.process.stdin.close)
        self.server = self._stack.enter_context(started)

    async def get(self, target):
        return await asyncio.to_thread(self.server.get, target)

    @property
    def waiting(self):
        """The files in the outbox."""
        return list(self.folder.glob("outbox/*/*.result"))

    @contextmanager
    def store_away(self, *, abruptly=True):
        """Redis is stopped or killed. A SQLite file is locked."""
        if self._redis:
            self._redis.kill() if abruptly else self._redis.stop()
            yield
            self._redis.start()
        else:
            with closing(sqlite3.connect(self.settings.store, timeout=PATIENCE_S)) as other:
                other.execute("BEGIN IMMEDIATE")
                yield

    def bots(self, count):
        return playing_bots(parse_address(self.server.url), count, self.shown)

    async def duel_begun(self):
        def bots_play():
            with suppress(OSError):
                live = self.server.get("/api/live")["matches"]
                return any(all(each["name"].startswith("Bot ") for each in match["players"]) for match in live)

        await asyncio.to_thread(wait_until, bots_play, "a duel")

    async def another_shown(self, wanted=lambda result: True):
        before = len(self.shown)
        await eventually(lambda: any(map(wanted, self.shown[before:])), 0.001)

    async def check(self):
        """Stop the server. The store must then agree with all that was shown. Returns its results."""
        await eventually(lambda: not self.waiting)
        self.server.process.stdin.close()
        assert await asyncio.to_thread(self.server.wait) == 0
        assert not list(self.folder.glob("outbox/*/*.aside"))
        return await check_store(self.settings, self.shown)


async def check_store(settings, shown):
    """The store must agree with all that was shown, and its ratings follow from its results. Returns those."""
    async with opened(settings) as store:
        results = [record.result for record in await all_records(store)]
        lines = (await store.rankings(GAME, 0, 200, int(time()))).players
        given_up = set(await store.discounted())
    by_id = {result.match: result for result in results}
    assert len(by_id) == len(results), "a match is stored twice"
    assert not any(result.rated for result in results if result.match in given_up), "a match given up is rated"
    for result in shown:
        assert result.match in by_id, f"match {result.match} was shown and lost"
        as_stored = replace(result, rated=False, tournament=None) if result.match in given_up else result
        assert as_stored in (by_id[result.match], without_ratings(by_id[result.match])), f"{result.match} changed"
    assert {(GAME, line.id): line.rating for line in lines} == ratings_from(results)
    assert {line.id: line.played for line in lines} == Counter(p.id for r in results if r.rated for p in r.players)
    return results


def without_ratings(result):
    return replace(result, players=tuple(replace(p, rating_before=None, rating_after=None) for p in result.players))


def is_waiting(result):
    return result.rated and result.players[0].rating_after is None


async def kill_repeatedly(kind, folder, kills, seed, bots=12):
    """Kill at each kind of moment in turn, while a club meets. Then check the store, and return counts."""
    random, counts = Random(seed), Counter()
    async with Evening(kind, folder) as evening:
        club = Club(parse_address(evening.server.url))
        async with evening.bots(bots), club.meeting():
            for kill in range(kills):
                await _kill_at(MOMENTS[kill % len(MOMENTS)], evening, random)
                counts["kills"] += 1
                counts["kills that left results in the outbox"] += bool(evening.waiting)
                await evening.start_server()
        await eventually(lambda: not evening.waiting)
        counts.update(await club.check(evening.settings))
        counts["results stored"] = len(await evening.check())
    counts["results shown"] = len({result.match for result in evening.shown})
    counts["results shown while they waited for the store"] = len({r.match for r in evening.shown if is_waiting(r)})
    return counts


async def _kill_at(moment, evening, random):
    """Blind timing would nearly always miss the few milliseconds in which a result is on its way."""
    if moment == "store away":
        # Log-ins wait while the store is away, so only a match that has begun by then can leave a result waiting.
        await evening.duel_begun()
        await asyncio.sleep(random.uniform(0, 3))
        with evening.store_away(abruptly=random.random() < 0.5):
            await evening.another_shown(is_waiting)
            if random.random() < 0.5:
                return evening.server.kill()
        # The server is now working through what waited.
        waited = len(evening.waiting)
        await eventually(lambda: len(evening.waiting) < max(waited, 1), 0.001)
    elif moment == "result being written":
        await eventually(lambda: not evening.waiting)
        before = len(evening.shown)
        await eventually(lambda: evening.waiting or len(evening.shown) > before, 0.001)
    elif moment == "result just shown":
        await evening.another_shown()
    else:
        await asyncio.sleep(random.uniform(0, 10))
    await asyncio.sleep(random.uniform(0, 0.004))
    return evening.server.kill()

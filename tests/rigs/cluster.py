"""Lobbies and match nodes as real processes on a real Redis, and bots that play on them."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from deadheat_client.address import Address
from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.clock import local_ms
from deadheat_client.net.headless import connected, fly
from deadheat_client.session import Session
from deadheat_protocol.bots import make_bot
from tests.rigs.processes import ServerProcess
from tests.rigs.redis import RedisServer
from tests.rigs.sockets import eventually, new_identity


async def start(stack, *flags, **options):
    return stack.enter_context(await asyncio.to_thread(ServerProcess, *flags, **options))


async def start_bots(stack, server, game="breakpoint", **options):
    """Two, who look for a match."""
    pilots = []
    for seed in range(2):
        session = Session(Address("127.0.0.1", server.port), new_identity(bot=True), local_ms())
        pilots.append(Autopilot(session, game, lambda game, seed=seed: make_bot(game, "hard", seed), **options))
        flight = asyncio.create_task(fly(pilots[-1], await stack.enter_async_context(connected(session))))
        stack.callback(flight.cancel)
    return pilots


async def start_duel(stack, server, game="breakpoint", **options):
    pilots = await start_bots(stack, server, game, **options)
    await eventually(lambda: all(pilot.session.match and pilot.session.match.begin for pilot in pilots))
    return pilots


async def first_result(pilots):
    await eventually(lambda: all(pilot.results for pilot in pilots))
    return pilots[0].results[0]


async def comes_to(server, status, saying=""):
    """Wait for an answer of `/healthz`, while bots play on."""
    await asyncio.to_thread(server.wait_for_health, status, saying)


async def logs(server, text):
    return await asyncio.to_thread(server.wait_for, text)


class Processes:
    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        self.redis = stack.enter_context(RedisServer(folder / "redis"))

    async def start(self, role, *flags, **options):
        return await start(self.stack, "--role", role, "--store", self.redis.url, *flags, **options)


@asynccontextmanager
async def on_redis(folder):
    async with AsyncExitStack() as stack:
        yield Processes(stack, folder)

"""Playing and watching without a window."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Protocol

from deadheat_client.address import Address
from deadheat_client.bots.autopilot import Autopilot
from deadheat_client.bots.daily import DailyPilot
from deadheat_client.bots.ghost import GhostPilot
from deadheat_client.clock import local_ms
from deadheat_client.identity import Identity
from deadheat_client.links import Destination
from deadheat_client.net.driver import Driver
from deadheat_client.net.link import Link
from deadheat_client.session import Session
from deadheat_protocol.bots import Bot, make_bot
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.features.ghosts import RaceGhost
from deadheat_protocol.match.results import Result


@asynccontextmanager
async def connected(session: Session, link: Link | None = None) -> AsyncIterator[Driver]:
    """Drive a session for the length of the block."""
    driver = Driver(session, link)
    running = asyncio.create_task(driver.run())
    try:
        yield driver
    finally:
        driver.tell(session.close)
        await running


class Pilot(Protocol):
    """Whatever acts on a session in place of a person."""

    @property
    def done(self) -> bool: ...

    def step(self, now_ms: float) -> float:
        """Do what is due, and return the wait until more is."""


async def fly(pilot: Pilot, driver: Driver, after_step: Callable[[], None] = lambda: None) -> None:
    """Step a pilot until it is done."""
    while not pilot.done:
        driver.changed.clear()
        wait_ms = pilot.step(local_ms())
        driver.flush()
        after_step()
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_ms / 1000):
                await driver.changed.wait()


async def play_as_bot(
    address: Address,
    identity: Identity,
    game: str | None,
    *,
    skill: str = "medium",
    seed: int | None = None,
    matches: int = 1,
    room: str | None = None,
    tournament: str | None = None,
    daily: bool = False,
    ghost: Destination | None = None,
    link: Link | None = None,
    on_result: Callable[[Result], None] = lambda _: None,
    on_room: Callable[[str], None] = lambda _: None,
) -> None:
    """Play `matches` matches, or for ever if that is 0. Each match's bot has the next seed.

    With `ghost`, they are races: against the ghost that it names, or else against one that the server picks.
    """
    seeds = count(secrets.randbits(32) if seed is None else seed)
    session = Session(address, identity, local_ms())

    def bot_for(game: str) -> Bot:
        return make_bot(game, skill, next(seeds))

    pilot: Autopilot
    if ghost:
        race = RaceGhost(ghost.match, ghost.seat) if ghost.page == "race" and ghost.match else None
        pilot = GhostPilot(session, game, bot_for, matches, race)
    else:
        kind = DailyPilot if daily else Autopilot
        pilot = kind(session, game, bot_for, matches=matches, room=room, tournament=tournament)
    code = None

    def report() -> None:
        nonlocal code
        if pilot.room_code and pilot.room_code != code:
            code = pilot.room_code
            on_room(code)
        while pilot.results:
            on_result(pilot.results.pop(0))

    async with connected(session, link) as driver:
        await fly(pilot, driver, report)


async def watch_to_end(address: Address, match_id: str) -> Result:
    session = Session(address, None, local_ms())
    async with connected(session) as driver:
        driver.tell(lambda: session.watch(match_id, local_ms()))
        while session.match and not session.match.over:
            driver.changed.clear()
            await driver.changed.wait()
        assert session.match is not None
        if session.match.ended is None:
            raise DeadHeatError(session.match.failure)
        return session.match.ended.result

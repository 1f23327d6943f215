"""A room and its tally outlast the lobby, on real processes and both stores."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from deadheat_client.address import Address
from deadheat_client.clock import local_ms
from deadheat_client.net.headless import connected
from deadheat_client.session import Session
from deadheat_protocol.wire import messages
from tests.rigs.cluster import comes_to, on_redis, start
from tests.rigs.sockets import eventually, new_identity

SHORT = "--match-seconds", 1


async def log_in(stack, server, identity):
    session = Session(Address("127.0.0.1", server.port), identity, local_ms())
    driver = await stack.enter_async_context(connected(session))
    return session, lambda *requests: driver.tell(lambda: [*map(session.request, requests)])


async def start_race(stack, server, identity):
    """A race against one of the server's bots, at the start of its first match."""
    session, ask = await log_in(stack, server, identity)
    race = messages.RoomOptions(("pendulum", "groove"), first_to=3)
    ask(messages.CreateRoom("pendulum"), race, messages.AddBot("easy"), messages.Ready(True))
    await eventually(lambda: session.match and session.match.begin)
    return session


def facts(room):
    return room.code, room.owner, room.game, room.first_to, room.played, {(m.name, m.wins) for m in room.members}


async def test_it_is_there_after_a_sigkill_on_sqlite(tmp_path):
    async with AsyncExitStack() as stack:
        flags = *SHORT, "--data-dir", tmp_path
        server = await start(stack, *flags)
        session = await start_race(stack, server, new_identity("Ada"))
        await eventually(lambda: session.status.room.played)
        before = session.status
        server.kill()
        await eventually(lambda: session.phase == "reconnecting")
        await start(stack, *flags, "--port", server.port)
        await eventually(lambda: session.phase == "online")
        # If the kill came before the room was saved, its last match is tallied from the stored result.
        await eventually(lambda: session.status.room.played)
        assert (facts(session.status.room), [*session.notices]) == (facts(before.room), [])


@pytest.mark.linux
async def test_standby_takes_over_the_room_and_tallies_the_match_that_was_running(tmp_path):
    async with on_redis(tmp_path) as cluster:
        first = await cluster.start("lobby", *SHORT)
        standby, _ = await asyncio.gather(cluster.start("lobby", *SHORT), cluster.start("match"))
        ada = new_identity("Ada")
        playing = await start_race(cluster.stack, first, ada)
        code = playing.status.room.code
        await eventually(lambda: playing.match.time(local_ms()) > -2000)
        first.kill()
        await comes_to(standby, 200)
        session, _ = await log_in(cluster.stack, standby, ada)
        await eventually(lambda: session.status.room and session.status.room.played)
        await eventually(lambda: playing.match.ended)
        wins = {(player.name, int(player.place == 1)) for player in playing.match.ended.result.players}
        assert facts(session.status.room) == (code, ada.id, "groove", 3, 1, wins)

"""Matches outlive a lobby's restart and a shortage of files, and a node's death is explained to its players."""

import asyncio
import socket
from contextlib import AsyncExitStack, ExitStack

import pytest

from tests.rigs.cluster import on_redis, start, start_duel
from tests.rigs.redis import RedisServer
from tests.rigs.sockets import eventually, get

pytestmark = pytest.mark.linux


async def test_when_the_lobby_restarts_no_match_is_lost_and_seats_are_given_back(tmp_path):
    async with AsyncExitStack() as stack:
        store = "--store", stack.enter_context(RedisServer(tmp_path)).url
        await start(stack, "--role", "match", *store)
        lobby = await start(stack, "--role", "lobby", "--match-seconds", "10", *store)
        pilots = await start_duel(stack, lobby, "groove")
        session = pilots[0].session
        status = session.status
        lobby.kill()
        lobby = await start(stack, "--role", "lobby", "--port", lobby.port, *store)
        await eventually(lambda: session.status is not status and session.status.seat == status.seat)
        await eventually(lambda: all(pilot.results for pilot in pilots))
        assert (pilots[0].results[0].end, lobby.get("/api/matches")["total"]) == ("finished", 1)


async def test_lobby_hears_of_a_match_that_ended_while_redis_was_away(tmp_path):
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(RedisServer(tmp_path))
        await start(stack, "--role", "match", "--store", redis.url)
        lobby = await start(stack, "--role", "lobby", "--match-seconds", "1", "--store", redis.url)
        pilots = await start_duel(stack, lobby, "groove")
        session = pilots[0].session
        redis.kill()
        await eventually(lambda: all(pilot.results for pilot in pilots))
        assert session.status.seat
        await asyncio.to_thread(redis.start)
        await eventually(lambda: session.status.series)
        assert (session.status.seat, session.status.series.game) == (None, "groove")


async def test_when_a_node_dies_its_players_are_told_and_are_back_in_the_lobby(tmp_path):
    async with AsyncExitStack() as stack:
        store = "--store", stack.enter_context(RedisServer(tmp_path)).url
        node = await start(stack, "--role", "match", *store)
        lobby = await start(stack, "--role", "lobby", *store)
        session = (await start_duel(stack, lobby, "groove"))[0].session
        match = session.match
        node.kill()
        await eventually(lambda: match.over and session.status.queued)
        assert "does not count" in match.failure
        assert lobby.get("/api/live") == {"matches": []}
        assert lobby.get("/api/rankings?game=groove")["total"] == 0


async def test_players_of_a_dead_node_are_offered_their_match_on_another_without_queueing(tmp_path):
    async with on_redis(tmp_path) as cluster:
        node, lobby = await asyncio.gather(cluster.start("match"), cluster.start("lobby"))
        session = (await start_duel(cluster.stack, lobby, "groove"))[0].session
        lost, other = session.match, await cluster.start("match")
        node.kill()
        await eventually(lambda: session.match not in (None, lost) and session.match.begin)
        assert (session.status.seat.node, session.match.begin.players) == (other.url, lost.begin.players)
        assert (lobby.metric("lost_matches_total"), lobby.metric("queue_wait_seconds_count")) == (1, 2)


async def test_at_the_limit_of_open_files_newcomers_are_refused_and_the_match_is_recorded():
    import resource  # noqa: PLC0415

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    async with AsyncExitStack() as stack:
        server = await start(stack, "--match-seconds", "1", preexec_fn=few_files)
        pilots = await start_duel(stack, server, "groove")
        with ExitStack() as crowd:
            for _ in range(200):
                last = crowd.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
            assert (await asyncio.to_thread(last.recv, 1000)).startswith(b"HTTP/1.1 503")
            await eventually(lambda: all(pilot.results for pilot in pilots))
        assert pilots[0].results[0].end == "finished"
        while (answer := await get(server, "/api/matches"))[0] == 503:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        assert answer[1]["total"] == 1

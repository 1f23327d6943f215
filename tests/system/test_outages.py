"""What an operator meets when things go wrong: health, logs and metrics that say so, and players who play on."""

import asyncio
import signal
from contextlib import AsyncExitStack

import pytest

from deadheat_protocol.catalog import CATALOG
from deadheat_server import Server, Settings
from deadheat_server.cluster.messages import CLUSTER_VERSION
from deadheat_server.cluster.redis_lease import LEASE_KEY
from tests.rigs.cable import Cable
from tests.rigs.cluster import comes_to, first_result, logs, on_redis, start, start_bots, start_duel
from tests.rigs.disks import SmallDisk
from tests.rigs.processes import refusing_port
from tests.rigs.redis import RedisServer
from tests.rigs.sockets import dial, eventually

pytestmark = pytest.mark.linux

SHORT = "--match-seconds", 3


@pytest.mark.parametrize("leads_to", ["a closed port", "the lobby"])
async def test_node_that_players_cannot_reach_is_named_and_they_play_on_another(tmp_path, leads_to):
    async with on_redis(tmp_path) as cluster:
        lobby = await cluster.start("lobby", "--match-seconds", 1)
        url = lobby.url if leads_to == "the lobby" else f"ws://127.0.0.1:{cluster.stack.enter_context(refusing_port())}"
        node = await cluster.start("match", "--public-url", url)
        await comes_to(lobby, 200)
        pilots = await start_bots(cluster.stack, lobby)
        for server in (lobby, node):
            await comes_to(server, 503, "Players cannot reach")
            assert "--public-url" in await logs(server, f"players do not reach the node at {url}")
        assert lobby.metric(f'node_unreachable{{node="{url}"}}') == 1
        await cluster.start("match")
        assert (await first_result(pilots)).end == "finished"
        assert lobby.health()[0] == 200


async def test_node_without_a_public_url_under_a_public_lobby_is_named_before_anyone_comes(tmp_path):
    async with on_redis(tmp_path) as cluster:
        lobby = await cluster.start("lobby", "--public-url", "wss://play.test")
        await comes_to(lobby, 503, "There is no match node")
        node = await cluster.start("match")
        await comes_to(lobby, 503, "Players cannot reach")
        await logs(lobby, f"players do not reach the node at {node.url}")


async def test_node_that_lacks_a_games_rules_is_never_chosen_for_it(tmp_path):
    async with on_redis(tmp_path) as cluster:
        lobby = await cluster.start("lobby", "--match-seconds", 1)
        settings = Settings(role="match", store=cluster.redis.url, port=0)
        await cluster.stack.enter_async_context(Server(settings, {"groove": CATALOG["groove"]}))
        await comes_to(lobby, 503, "No match node has the rules of breakpoint")
        pilots = await start_bots(cluster.stack, lobby)
        await cluster.start("match")
        assert (await first_result(pilots)).end == "finished"
        assert lobby.metric('failed_orders_total{reason="refused"}') == 0


async def test_match_that_was_said_not_to_count_is_not_rated_though_its_node_played_on(tmp_path):
    async with on_redis(tmp_path) as cluster:
        cable = cluster.stack.enter_context(await asyncio.to_thread(Cable, cluster.redis.port))
        node = await start(cluster.stack, "--role", "match", "--store", f"redis://{cable.address}")
        lobby = await cluster.start("lobby", *SHORT)
        pilots = await start_duel(cluster.stack, lobby)
        cable.pull()
        result = await first_result(pilots)
        await eventually(lambda: lobby.metric("lost_matches_total") == 1)
        cable.plug()
        await eventually(lambda: node.metric("outbox_size") == 0)
        stored = lobby.get(f"/api/matches/{result.match}")
        assert (result.rated, stored["end"], stored["rated"]) == (True, "finished", False)
        assert lobby.get("/api/rankings?game=breakpoint")["total"] == 0


async def test_while_redis_is_full_a_match_still_counts_a_lobby_starts_and_all_say_why(tmp_path):
    async with on_redis(tmp_path) as cluster:
        node, lobby = await cluster.start("match"), await cluster.start("lobby", *SHORT)
        pilots = await start_duel(cluster.stack, lobby)
        cluster.redis.fill()
        for server in (lobby, node):
            await comes_to(server, 503, "The store is full")
            await logs(server, "maxmemory")
        result = await first_result(pilots)
        await eventually(lambda: pilots[0].session.status.series)
        assert lobby.metric("lost_matches_total") == 0
        lobby.signal(signal.SIGTERM)
        assert await asyncio.to_thread(lobby.wait) == 0
        lobby = await cluster.start("lobby")
        assert lobby.fetch("/leading") == b"ok\n"
        cluster.redis.free()
        await logs(node, "no longer so")
        await eventually(lambda: node.metric("outbox_size") == 0)
        assert lobby.get(f"/api/matches/{result.match}")["rated"]


async def test_after_a_failover_lobby_and_node_both_move_to_the_new_primary(tmp_path):
    async with on_redis(tmp_path) as cluster:
        old, new = cluster.redis, cluster.stack.enter_context(RedisServer(tmp_path / "new"))
        name = cluster.stack.enter_context(await asyncio.to_thread(Cable, old.port))
        store = "--store", f"redis://{name.address}"
        await start(cluster.stack, "--role", "match", *store)
        lobby = await start(cluster.stack, "--role", "lobby", *SHORT, *store)
        old.command("CONFIG", "SET", "repl-diskless-sync-delay", 0)
        new.command("REPLICAOF", "127.0.0.1", old.port)
        await eventually(lambda: new.command("EXISTS", LEASE_KEY))
        new.command("REPLICAOF", "NO", "ONE")
        name.lead_to(new.port)
        old.command("REPLICAOF", "127.0.0.1", new.port)
        await eventually(lambda: len(new.command("PUBSUB", "CHANNELS", "deadheat:*")) == 2)
        result = await first_result(await start_bots(cluster.stack, lobby))
        await eventually(lambda: lobby.get("/api/matches")["total"] == 1)
        assert result.rated


async def test_flushed_redis_is_noticed_and_the_result_stays_in_the_outbox(tmp_path):
    async with on_redis(tmp_path) as cluster:
        node, lobby = await cluster.start("match"), await cluster.start("lobby", "--match-seconds", 1)
        pilots = await start_duel(cluster.stack, lobby)
        cluster.redis.command("FLUSHALL")
        await first_result(pilots)
        for server in (lobby, node):
            await comes_to(server, 503, "The store is lost")
            await logs(server, "admin import")
        assert (node.metric("outbox_size"), node.metric('problem{kind="store"}')) == (1, 1)


async def test_on_a_full_disk_players_are_freed_and_told_no_match_starts_and_the_server_still_stops(tmp_path):
    async with AsyncExitStack() as stack:
        disk = stack.enter_context(SmallDisk(tmp_path / "disk"))
        server = await start(stack, "--data-dir", disk.folder, "--match-seconds", 1)
        assert "opened a new store" in server.stderr
        pilots = await start_duel(stack, server)
        match = pilots[0].session.match
        disk.fill()
        await comes_to(server, 503, "cannot be written to its disk")
        await eventually(lambda: match.over and all(pilot.session.status.queued for pilot in pilots))
        assert "could not save" in match.failure
        assert (server.metric("matches"), server.metric("capacity")) == (0, 0)
        server.signal(signal.SIGTERM)
        assert await asyncio.to_thread(server.wait) == 0


async def test_on_a_full_disk_a_second_signal_ends_the_server_in_mid_match(tmp_path):
    async with AsyncExitStack() as stack:
        disk = stack.enter_context(SmallDisk(tmp_path / "disk"))
        server = await start(stack, "--data-dir", disk.folder)
        match = (await start_duel(stack, server))[0].session.match
        disk.fill()
        server.signal(signal.SIGTERM)
        await logs(server, "signal again")
        server.signal(signal.SIGTERM)
        assert await asyncio.to_thread(server.wait) == 0
        await eventually(lambda: match.over)
        assert "could not save" in match.failure
        assert f"which are lost: {match.id}" in server.stderr


async def test_second_lobby_stands_by_and_one_that_wakes_from_a_pause_gives_way(tmp_path):
    async with on_redis(tmp_path) as cluster:
        first, second = await cluster.start("all"), await cluster.start("all")
        await comes_to(second, 503, '"standby"')
        async with dial(first) as player:
            await player.log_in()
            first.signal(signal.SIGSTOP)
            await logs(second, "taking over")
            first.signal(signal.SIGCONT)
            assert await player.refusal() == "shutdown"
        await comes_to(first, 503, '"standby"')
        assert (first.metric("lobby_leading"), second.metric("lobby_leading")) == (0, 1)


async def test_lease_that_redis_stretched_by_stepping_its_clock_back_still_ends(tmp_path):
    async with on_redis(tmp_path) as cluster:
        cluster.redis.command("SET", LEASE_KEY, f"{CLUSTER_VERSION}:a dead lobby", "PX", 3_600_000)
        await comes_to(await cluster.start("all"), 200)


@pytest.mark.parametrize(
    ("flags", "cause"), [((), "--trusted-proxy"), (("--trusted-proxy", "127.0.0.1"), "trusted proxy;")]
)
async def test_public_server_that_sees_only_its_proxy_says_why_nothing_is_rated(flags, cause):
    async with AsyncExitStack() as stack:
        server = await start(stack, "--public-url", "wss://play.test", *flags)
        async with dial(server) as player:
            await player.log_in(host="play.test")
        line = await logs(server, "are not rated")
        assert "X-Forwarded-For" in line
        assert cause in line

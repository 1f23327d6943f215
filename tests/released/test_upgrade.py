"""A deployment of the release is upgraded while it plays, in the order that docs/public-server.md gives."""

import asyncio
import signal

import pytest

from deadheat_server import Settings
from tests.rigs.cluster import comes_to, logs, on_redis
from tests.rigs.processes import start_client
from tests.rigs.records import all_records, ratings_from
from tests.rigs.sockets import eventually
from tests.rigs.stores import opened

SETTINGS = "--match-seconds", 5, "--max-pair-matches", 1000


@pytest.mark.linux
async def test_upgrading_one_process_at_a_time_loses_no_result(tmp_path, release):
    async def stop(server):
        server.signal(signal.SIGTERM)
        assert await asyncio.to_thread(server.wait) == 0

    def live():
        return {match["match"] for match in lobby.get("/api/live")["matches"]}

    async def fresh_match_on(node):
        ended = node.stderr.count(" finished")
        await eventually(lambda: node.stderr.count(" finished") > ended and node.metric("matches") and live())

    async with on_redis(tmp_path) as cluster:
        folders = [("--data-dir", tmp_path / name) for name in ("node1", "node2")]
        first, second = [await cluster.start("match", *folder, env=release) for folder in folders]
        lobby = await cluster.start("lobby", *SETTINGS, env=release)
        playing = "bot", lobby.url, "--game", "breakpoint", "--matches", "0", "--json"
        bots = [cluster.stack.enter_context(start_client(*playing, env=release)) for _ in range(4)]
        await eventually(lambda: len(live()) == 2)
        begun = live()

        await stop(first)
        first = await cluster.start("match", *folders[0])
        assert "then the lobby" in await logs(first, "no lobby gives this node matches")
        await fresh_match_on(second)
        begun |= live()

        await stop(lobby)
        lobby = await cluster.start("lobby", *SETTINGS, "--port", lobby.port)
        assert "then the other nodes" in await logs(lobby, f"the node at {second.url} runs Dead Heat 1.0")
        await comes_to(lobby, 200)

        await stop(second)
        second = await cluster.start("match", *folders[1])
        await eventually(lambda: all(node.metric('ended_matches_total{end="finished"}') for node in (first, second)))
        shown = [result for bot in bots for result in bot.objects()]
        stored = lobby.get("/api/matches?limit=200")["matches"]
        assert all(bot.running for bot in bots)
        async with opened(Settings(store=cluster.redis.url)) as store:
            ratings_from([record.result for record in await all_records(store)])

    stored_ids = [result["match"] for result in stored]
    assert {stored_ids.count(match) for match in begun | {result["match"] for result in shown}} == {1}
    assert {(result["end"], result["rated"]) for result in stored} == {("finished", True)}

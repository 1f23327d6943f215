"""What becomes of results when a real server, or its store, is stopped, killed or moderated."""

import asyncio
import re
from contextlib import ExitStack
from urllib.error import HTTPError

import pytest

from deadheat_protocol.names import plain_name
from tests.rigs.kills import GAME, Evening, is_waiting, kill_repeatedly
from tests.rigs.processes import SERVER, ServerProcess, run, start_client, wait_until
from tests.rigs.sockets import eventually


async def on_both_stores(scenario, tmp_path):
    """Side by side, since a scenario spends its time waiting for matches to end."""
    async with asyncio.TaskGroup() as group:
        for kind in ("sqlite", "redis"):
            group.create_task(scenario(kind, tmp_path / kind))


@pytest.mark.linux
async def test_no_result_that_was_shown_is_lost_or_doubled_when_the_server_is_killed(tmp_path):
    async def scenario(kind, folder):
        counts = await kill_repeatedly(kind, folder, kills=3, seed=4, bots=8)
        assert counts["results stored"] >= counts["results shown"] >= 2
        assert counts["results shown while they waited for the store"]

    await on_both_stores(scenario, tmp_path)


@pytest.mark.linux
async def test_a_match_finishes_while_the_store_is_away_and_its_rankings_then_survive_a_restart(tmp_path):
    async def scenario(kind, folder):
        async with Evening(kind, folder) as evening:
            async with evening.bots(2):
                await eventually(lambda: evening.server.get("/api/live")["matches"])
                with evening.store_away():
                    await evening.another_shown(is_waiting)
                    assert evening.shown[-1].end == "finished"
                    assert re.search(rb"\ndeadheat_outbox_size [1-9]", evening.server.fetch("/metrics"))
                    evening.server.process.stdin.close()
                    assert await asyncio.to_thread(evening.server.wait) == 0
            await evening.start_server()
            await eventually(lambda: not evening.waiting)
            rankings = await evening.get(f"/api/rankings?game={GAME}")
            assert rankings["total"] == 2
            await evening.check()
            await evening.start_server()
            assert await evening.get(f"/api/rankings?game={GAME}") == rankings

    await on_both_stores(scenario, tmp_path)


def test_a_running_server_obeys_bans_and_a_name_reset():
    def admin(*arguments):
        assert run(*SERVER, "admin", *arguments).returncode == 0

    def present():
        try:
            return {player["name"]: player["id"] for player in server.get("/api/server")["players"]}
        except HTTPError as refusal:
            with refusal:
                return refusal.code

    with ExitStack() as stack:
        server = stack.enter_context(ServerProcess())
        cheat, rude = (
            stack.enter_context(start_client("bot", server.url, "--game", game, "--name", name))
            for name, game in (("Cheat", "groove"), ("Rudeword", "pendulum"))
        )
        wait_until(lambda: len(present()) == 2, "both bots to log in")
        plain = plain_name(present()["Rudeword"])

        admin("ban", "Cheat")
        admin("reset-name", "Rudeword")
        assert (cheat.wait(), "banned" in cheat.stderr) == (1, True)
        wait_until(lambda: list(present()) == [plain], "the name to be reset")

        admin("ban", "127.0.0.1")
        assert (rude.wait(), "banned" in rude.stderr, present()) == (1, True, 403)
        admin("unban", "127.0.0.1")
        wait_until(lambda: present() == {}, "the address to be let in again")

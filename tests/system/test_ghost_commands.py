"""`deadheat bot` against ghosts, and a ghost's page, on a real server with each store."""

import asyncio
import json
import urllib.error

import pytest

from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import differences, read_replay, recompute
from tests.rigs.ghosts import played_record
from tests.rigs.processes import ServerProcess, start_client, wait_until
from tests.rigs.records import player
from tests.rigs.site import HOSTILE, MALLORY
from tests.rigs.stores import KINDS, opened, store_settings


@pytest.mark.parametrize("kind", KINDS)
def test_bots_race_a_link_and_a_picked_ghost_and_the_page_lists_who_tried(kind, tmp_path):
    original = played_record(player("Ada"), MALLORY, limit_ms=1500)
    old = played_record(player("Ada"), MALLORY, game="breakpoint", version=1, limit_ms=1500)
    path = f"/matches/{original.result.match}/race/1"

    async def fill(settings):
        async with opened(settings) as store:
            await store.record_results([original, old])

    with store_settings(kind, tmp_path) as settings:
        asyncio.run(fill(settings))
        with ServerProcess("--store", settings.store) as server:
            link = f"http://127.0.0.1:{server.port}{path}"
            with (
                start_client("bot", link, "--name", "Linked", "--json") as linked,
                start_client("bot", server.url, "--game", "pendulum", "--ghost", "--json") as picked,
                start_client("bot", server.url, "--game", "breakpoint", "--ghost") as refused,
            ):
                assert (linked.wait(), picked.wait(), refused.wait()) == (0, 0, 1)
                assert "no ghost" in refused.stderr
                result = json.loads(linked.stdout)
                assert json.loads(picked.stdout)["raced"] == result["raced"] == original.result.match
            assert [each.get("ghost") for each in result["players"]] == [None, True]
            replay = read_replay(server.fetch(f"/api/matches/{result['match']}/replay"))
            assert differences(replay.result, recompute(replay, CATALOG)) == []
            assert server.get("/api/rankings?game=pendulum")["total"] == 0
            (tried,) = wait_until(lambda: server.get(f"/api{path}")["tries"], "the try to be listed")
            assert (tried["player"]["name"], tried["match"], tried["attempt"]) == ("Linked", result["match"], 1)

            page = server.fetch(path).decode()
            assert HOSTILE not in page
            assert "Linked" in page
            score = original.result.players[1].score
            assert f'og:title" content="&lt;script&gt;x()&lt;/script&gt; scored {score} in Pendulum' in page
            assert path in server.fetch(f"/matches/{original.result.match}").decode()
            assert path in server.fetch(f"/players/{MALLORY.id}?game=pendulum").decode()
            assert '"badge">ghost<' in server.fetch(f"/matches/{result['match']}").decode()
            with pytest.raises(urllib.error.HTTPError) as gone:
                server.fetch(f"/matches/{old.result.match}/race/0")
            with gone.value as answer:
                assert answer.code == 404
                words = answer.read().decode()
            assert "version of the rules" in words
            assert "Find a match" in words

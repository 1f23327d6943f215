"""The commands, given links to a server that nginx serves under a path."""

import json

import pytest

from deadheat_client.net.api import Api, reach
from tests.rigs.processes import run_client, start_client
from tests.rigs.sub_path import under_a_path

pytestmark = pytest.mark.linux


def test_bots_play_a_watcher_watches_and_the_match_is_found_by_its_link(tmp_path):
    with under_a_path(tmp_path, "--match-seconds", 1) as url:
        bot = "--game", "groove", "--json"
        with start_client("watch", f"{url}/", "--json") as watcher:
            watcher.wait_for("waiting for a match")
            with start_client("bot", url.replace("http", "ws"), *bot) as left, start_client("bot", url, *bot) as right:
                assert (left.wait(), right.wait(), watcher.wait()) == (0, 0, 0), left.stderr
                assert left.objects() == right.objects() == watcher.objects()
                (result,) = left.objects()
        link = f"{url}/matches/{result['match']}"
        assert Api(reach(link)).match(result["match"]).game == "groove"
        assert json.loads(run_client("rankings", link, *bot).stdout)["game"] == "groove"

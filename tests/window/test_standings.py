"""Rankings and profiles, in the real window against a server with a filled store."""

import pytest

from deadheat_client.profile import Profile
from deadheat_protocol.match.results import Player
from deadheat_protocol.names import tag
from tests.rigs.processes import ServerProcess
from tests.rigs.records import player, record
from tests.rigs.stores import opened, store_settings
from tests.rigs.window import SMALL, Window

pytestmark = pytest.mark.linux


async def test_your_rank_leads_to_its_page_and_a_namesake_to_your_record_against_them(tmp_path):
    you = Player(Profile().identity().id, "Ada", False)
    namesakes = [player("Sam", key=str(number)) for number in range(12)]
    with store_settings("sqlite", tmp_path) as settings:
        async with opened(settings) as store:
            for winner in (namesakes[0], *namesakes):
                await store.record_result(record(winner, you))
        with ServerProcess("--store", settings.store) as server, Window("join", server.url, size=SMALL) as window:
            window.click("Rankings")
            first_page = window.wait_control(namesakes[0].id)
            assert {f"#{tag(sam.id)}" for sam in namesakes[:2]} <= {*first_page["texts"]}
            assert you.id not in first_page["controls"]
            window.wait_text("? marks a provisional")

            window.click("own_rank")
            assert namesakes[0].id not in window.wait_control(you.id)["controls"]
            window.click("previous_page")
            window.click(namesakes[0].id)
            window.wait_text("Your record against them 0 won · 0 drawn · 2 lost")
            window.wait(lambda look: look["texts"].count("Won") == 2, "their history")

            window.press("Escape")
            window.wait_screen("RankingsScreen")
            window.click("game", across=0.9)
            window.wait_text("Nobody has played a rated match of Groove Grid")

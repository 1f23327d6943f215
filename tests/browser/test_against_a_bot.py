"""A visitor to an empty server has something to do, and keeps their place in the queue meanwhile."""

import pytest
from playwright.sync_api import expect

from deadheat_protocol import CATALOG
from tests.rigs.browser import in_play_area, wait_in_play
from tests.rigs.processes import ServerProcess, start_client, wait_until

pytestmark = pytest.mark.linux

MATCH_MS = 2500


def test_each_game_is_played_against_a_bot_while_queued_until_someone_comes(new_tab):
    with ServerProcess() as server:
        tab = new_tab(server).open("/play?game=groove", name="Ada")
        tab.ask("setattr(app.platform, 'match_limit_ms', limit_ms)", limit_ms=MATCH_MS)
        tab.press("Play a bot")
        tab.check("choose-bot")
        for game, rules in CATALOG.items():
            tab.press(rules.title, exact=False)
            wait_in_play(tab, 100)
            # An upright phone has Breakpoint's arena turned, and the rest laid out afresh.
            (left, top), (right, bottom) = in_play_area(tab, 0, 0), in_play_area(tab, 1, 1)
            assert (right - left > 300, bottom - top > 300) == (True, True)
            press = tab.page.mouse.click if game == "groove" else tab.page.touchscreen.tap
            press(*in_play_area(tab, 0.4, 0.4))
            wait_until(lambda: tab.ask("bool(top.report and top.report.recording.value)"), "the result")
            assert tab.ask("top.report.result.players[0].moves") == 1
            expect(tab.button("Rematch")).to_be_focused()
            tab.check(f"bot-result-{game}")
            tab.press("Leave")

        tab.press("Groove Grid", exact=False)
        wait_in_play(tab)
        with start_client("bot", server.url, "--game", "groove"):
            expect(tab.button("Accept")).to_be_visible()

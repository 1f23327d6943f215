"""The daily challenge and progress, on a phone."""

import pytest

from tests.rigs.processes import ServerProcess, run_client, wait_until

pytestmark = pytest.mark.linux


def test_link_leads_through_a_try_to_its_board_and_progress_outlasts_a_reload(new_tab):
    with ServerProcess("--match-seconds", 5) as server:
        assert run_client("bot", server.url, "--game", "pendulum", "--daily", "--skill", "hard").returncode == 0
        tab = new_tab(server).open("/daily?game=pendulum", name="Ada")
        tab.wait_text("Hard Bot")
        tab.press("Play try 1 of 3")
        wait_until(lambda: tab.ask("getattr(top, 'frame', None) is not None and top.frame.now_ms > 0"), "play to begin")
        tab.page.touchscreen.tap(195, 500)
        tab.wait_text("You tap")
        tab.check("daily-result")
        tab.press("Share")
        tab.wait_text("Copied")
        tab.press("See the board")
        tab.wait_text("Play try 2 of 3")
        tab.wait_text(" of 2")
        tab.check("daily-board")
        assert {line["name"] for line in server.get("/api/daily?game=pendulum")["players"]} == {"Ada", "Hard Bot"}

        tab.page.reload()
        tab.wait_started()
        tab.wait_text("Play try 2 of 3")
        for _ in range(2):
            tab.press("Back")
        tab.press("Progress")
        tab.wait_text(" of 1 hit")
        tab.check("progress")
        tab.press("Solo")
        tab.wait_text("Nothing here yet")
        tab.check("progress-empty")

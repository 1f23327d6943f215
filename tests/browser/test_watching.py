"""Watching from a link: the home page's live match, a match's own page, and then its replay."""

import pytest
from playwright.sync_api import expect

from tests.rigs.browser import DESKTOP, finish_match
from tests.rigs.processes import ServerProcess, start_client, wait_until

pytestmark = [pytest.mark.linux, pytest.mark.xdist_group("browser watching")]


def bot(server, name):
    return start_client("bot", server.url, "--game", "breakpoint", "--name", name, "--skill", "hard", "--matches", 0)


def shows_play(tab):
    return tab.ask("getattr(top, 'frame', None) is not None and top.frame.now_ms > 0")


def test_the_home_page_shows_a_live_match_and_leads_into_the_lobby_and_tv_without_a_reload(new_tab):
    with ServerProcess("--match-seconds", 120) as server, bot(server, "Left"), bot(server, "Right"):
        tab = new_tab(server, DESKTOP).open("/")
        wait_until(lambda: shows_play(tab), "the live match")
        expect(tab.app.locator("canvas")).to_be_visible()
        assert not any(player["name"] not in {"Left", "Right"} for player in server.get("/api/server")["players"])
        tab.check("home-live")
        started_at = tab.page.evaluate("performance.timeOrigin")
        tab.page.get_by_role("navigation").get_by_role("link", name="Play").click()
        expect(tab.button("Find a match")).to_be_visible()
        assert (tab.page.url, tab.page.evaluate("performance.timeOrigin")) == (f"{tab.origin}/play", started_at)

        tab.press("Watch")
        tab.wait_text("Left")
        tab.check("live-list")
        tab.press("TV mode")
        wait_until(lambda: shows_play(tab), "the match on TV")
        assert tab.page.url == f"{tab.origin}/tv"
        tab.check("tv")


def test_the_link_of_a_match_shows_it_live_and_afterwards_its_replay_and_photo_finish(new_tab):
    with ServerProcess("--match-seconds", 12) as server:
        tab = new_tab(server)
        with bot(server, "Left"), bot(server, "Right"):
            [live] = wait_until(lambda: server.get("/api/live")["matches"], "a match")
            tab.open(f"/matches/{live['match']}")
            result = finish_match(tab, server)
        assert result["match"] == live["match"]
        winners = [player["name"] for player in result["players"] if player["place"] == 1]
        tab.wait_text(f"{winners[0]} WINS" if len(winners) == 1 else "DEAD HEAT")
        tab.press("Photo finish", exact=False)
        tab.check("photo-finish")

        tab.page.reload()
        tab.wait_started()
        wait_until(lambda: shows_play(tab), "the replay")
        tab.press("0.1×")
        tab.press("Pause")
        tab.app.get_by_role("slider", name="Position").fill("500")
        wait_until(
            lambda: tab.ask("abs(app.navigator.controls['seek'].value - 500) < 10 and top.replay.speed == 0.1"),
            "the seek",
        )
        expect(tab.app.locator("canvas")).to_be_visible()
        tab.app.scroll_into_view_if_needed()
        tab.check("replay")
        tab.press("Copy link")
        tab.wait_text(f"Copied {tab.page.url}")
        tab.press("Photo finish", exact=False)
        tab.press("Slow motion")
        expect(tab.button("Stop")).to_be_visible()
        tab.check("photo-finish-inset")

"""Tournaments from end to end on real processes. Set DEADHEAT_PICTURES to a folder to keep a picture of each stage."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.rigs.browser import DESKTOP, PICTURES, UPRIGHT
from tests.rigs.processes import ServerProcess, start_client, wait_until
from tests.rigs.window import Window

pytestmark = pytest.mark.linux


def picture(window, stage):
    if PICTURES:
        window.screenshot(Path(PICTURES, f"{stage}.png"))


def test_twelve_play_heats_with_a_window_as_organiser_a_phone_bots_and_tv(new_tab, tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(ServerProcess("--match-seconds", 8))
        organiser = stack.enter_context(Window("join", server.url, "--name", "Olga"))
        organiser.click("Tournaments")
        organiser.click("New tournament")
        organiser.click("title")
        organiser.wait(lambda look: look["focus"] == "title", "the field to take text")
        organiser.type("<b>Friday</b>")
        organiser.wait_text("<b>Friday</b>")
        organiser.tab_to("rounds")
        organiser.press(*["Left"] * 5)
        wait_until(lambda: organiser.ask("app.top.plan.rounds") == 1, "one round")
        picture(organiser, "heats-form")
        organiser.click("title", across=0.95)
        organiser.wait_text("You are in")
        code = organiser.ask("app.top.code")

        def tournament():
            return server.get(f"/api/tournaments/{code}")

        link = f"http://127.0.0.1:{server.port}/tv?tournament={code}"
        tv = stack.enter_context(Window("watch", link, "--profile", tmp_path))
        for window in (organiser, tv):
            window.ask("app.platform.profile.update(frame_cap=30)")
        bots = [stack.enter_context(start_client("bot", server.url, "--tournament", code, "--json")) for _ in "ab"]
        phone = new_tab(server).open(f"/tournaments/{code}", name="Pia")
        phone.press("Enter")
        phone.wait_text("You are in")
        organiser.click("Organise")
        organiser.tab_to("bot_count")
        organiser.press(*["Right"] * 7)
        organiser.wait_text("Add 8 bots")
        organiser.wait_text(link)
        picture(organiser, "heats-organiser")
        organiser.click("add_bots")
        for screen in (organiser, phone, tv):
            screen.wait_text("12 have entered")
            screen.wait_text("<b>Friday</b>")
        phone.check("heats-open")
        picture(tv, "heats-tv-open")

        organiser.click("Start")
        wait_until(lambda: tournament()["round"])
        # Held by hand, so that the table stays up for as long as a busy machine needs.
        organiser.ask("app.models[-1 if hasattr(app.top, 'control') else -2].control.run()")
        wait_until(lambda: tv.ask("app.top.frame is not None and app.top.frame.now_ms > 2000"), "a match on TV")
        picture(tv, "heats-tv-match")
        tv.wait_text("Round 1, heat")
        wait_until(lambda: tv.ask("app.top.director.scene") == "result", "the result on TV")
        picture(tv, "heats-tv-result")
        heats = wait_until(lambda: len((now := tournament())["matches"]) == 2 and now["fixtures"], "both heats")
        # Short matches are often dead heats, so the winner's gain is not always 100.
        gain = f"+{max(heats[0]['scores'])}"
        for screen in (organiser, phone, tv):
            screen.wait_text(gain)
        phone.check("heats-table")
        picture(organiser, "heats-table")
        picture(tv, "heats-tv-table")

        organiser.click("Resume")
        assert [bot.wait() for bot in bots] == [0, 0]
        finished = wait_until(lambda: (now := tournament())["state"] == "finished" and now)
        assert (len(finished["standings"]), len(finished["matches"])) == (12, 3)
        for screen in (organiser, phone, tv):
            screen.wait_text("1st")
            screen.wait_text("Podium")
            screen.wait_text(finished["standings"][0]["name"])
        phone.check("heats-podium")
        picture(tv, "heats-tv-podium")
        organiser.wait_control("Replays and CSV")
        picture(organiser, "heats-podium")
        first_round = [server.get(f"/api/matches/{match}") for match in finished["matches"][:2]]
        assert {"Olga", "Pia"} <= {player["name"] for result in first_round for player in result["players"]}


def test_a_phone_makes_a_knockout_of_13_and_a_browser_is_its_tv(new_tab):
    with ServerProcess("--match-seconds", 3) as server:
        phone = new_tab(server).open("/play", name="Pia")
        phone.press("Tournaments")
        phone.wait_text("None is listed")
        phone.check("tournaments", sizes=[UPRIGHT])
        phone.press("New tournament")
        phone.press("Knockout")
        phone.settle()
        phone.app.get_by_role("slider").fill("1")
        phone.check("knockout-form")
        phone.press("Create")
        phone.wait_text("You are in")
        phone.press("Organise")
        phone.settle()
        phone.app.get_by_role("slider").fill("12")
        phone.check("knockout-organiser")
        phone.press("Add 12 bots")
        phone.wait_text("13 have entered")
        code = phone.page.url.rpartition("/")[2]
        tv = new_tab(server, DESKTOP).open(f"/tv?tournament={code}")
        phone.press("Start")
        wait_until(lambda: server.get(f"/api/tournaments/{code}")["round"])
        phone.ask("app.navigator.models[2].control.run()")
        wait_until(lambda: server.get(f"/api/tournaments/{code}")["matches"])
        phone.wait_text("Quarter-finals")
        phone.wait_text("Paused")
        assert phone.app.get_by_text("bye", exact=True).count() == 3
        phone.check("knockout-bracket")
        tv.app.get_by_role("img", name="Paused").wait_for()
        tv.check("knockout-tv", sizes=[DESKTOP])
        phone.press("Organise")
        phone.press("Cancel the tournament")
        phone.press("Cancel it")
        phone.wait_text("Cancelled")
        phone.check("knockout-cancelled", sizes=[UPRIGHT])
        phone.press("Replays and CSV")
        phone.page.get_by_role("link", name="The table as CSV").wait_for()
        phone.check("knockout-page")

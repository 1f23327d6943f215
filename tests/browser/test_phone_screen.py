"""A phone in a duel: its input reaches the result, and the arena is as large as the device model takes it to be."""

from pathlib import Path

import pytest

from sim.devices import SIDEWAYS, UPRIGHT, arena_length_px
from tests.rigs.browser import PICTURES, finish_match, in_play_area, wait_in_play
from tests.rigs.processes import ServerProcess, start_client, wait_until

pytestmark = pytest.mark.linux


def test_phone_gets_the_large_dot_and_its_whole_screen_either_way_up(new_tab):
    with ServerProcess("--match-seconds", "6") as server, start_client("bot", server.url, "--game", "breakpoint"):
        tab = new_tab(server, UPRIGHT).open("/play?game=breakpoint", name="Ada")
        tab.press("Accept")
        wait_in_play(tab, -3000)
        for moment, after_ms in (("countdown", -3000), ("play", 1000)):
            wait_in_play(tab, after_ms)
            for width, height in (UPRIGHT, SIDEWAYS):
                tab.page.set_viewport_size({"width": width, "height": height})
                length = pytest.approx(arena_length_px((width, height)), rel=0.02)
                wait_until(lambda length=length: arena_length(tab) == length, "the arena to fill the screen")
                if PICTURES:
                    tab.page.screenshot(path=Path(PICTURES, f"phone-{moment}-{width}.png"))
        tab.page.touchscreen.tap(*in_play_area(tab, 0.5, 0.5))
        result = finish_match(tab, server)
        assert result["options"] == {"large_dot": True}
        assert {player["bot"]: player.get("input") for player in result["players"]} == {False: "touch", True: None}
        tab.wait_text("touch")
        tab.check("phone-result")


def arena_length(tab):
    return max(tab.ask("top.frame.view.pointing_area(top._view_rect, 2)")[2:])

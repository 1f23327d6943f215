"""A daily try in the real window, and what the games show of a score, a pace and a first countdown."""

import pygame
import pytest

from deadheat_client.presentation.screens.match.bot import BotMatchModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.progress import ProgressModel
from deadheat_protocol.games.groove import Strike
from deadheat_protocol.games.pendulum import Tap
from tests.rigs.processes import ServerProcess, wait_until
from tests.rigs.progress import played
from tests.rigs.window import SMALL, Window


@pytest.mark.linux
def test_daily_command_plays_a_try_to_its_board():
    with (
        ServerProcess("--match-seconds", 3) as server,
        Window("daily", server.url, "--game", "pendulum", "--name", "Ada", size=SMALL) as window,
    ):
        window.wait_screen("TryScreen")
        wait_until(lambda: window.ask("seen.scene and seen.scene.now_ms > 250"), "play to begin")
        window.press("space")
        window.wait_text("You tap")
        window.click("See the board")
        window.wait_text("Play try 2 of 3")
        (line,) = server.get("/api/daily?game=pendulum")["players"]
        assert f"{line['score']:,}" in window.wait_text("Ada")["texts"]
        window.click(line["id"])
        window.wait_screen("ViewerScreen")


@pytest.mark.parametrize(
    ("game", "score", "lead"), [("groove", "100", "50 behind"), ("pendulum", "1,099", "949 ahead")]
)
def test_solo_shows_a_running_score_and_the_pace(desk, game, score, lead):
    desk.stop_clock()
    desk.app.platform.history.add(played(game=game, score=900), ((10, 150), (50_000, 900)), ())
    solo = desk.open(SoloModel(desk.app, game))
    solo.start()
    state = solo.frame.step.state
    at_ms = 1400 if game == "groove" else state.stage.crossing_ms(0)
    desk.run(at_ms - solo.solo.time(desk.now_ms), frame_ms=5000)
    solo.solo.press(Strike(solo.frame.step.state.tiles[0].cell) if game == "groove" else Tap(), desk.now_ms)
    desk.run(100)
    assert desk.says(f"Score {score}")
    assert desk.says(f"vs your best: 900 {lead}")


@pytest.mark.parametrize(
    ("game", "parts"),
    [
        ("breakpoint", ["Wait for the dot to light", "press Z / X"]),
        ("pendulum", ["one tap a stage", "press K."]),
        ("groove", ["before its bar runs out", "key that is printed on it"]),
    ],
)
def test_versus_countdown_gives_the_one_rule_and_the_players_own_key(desk, game, parts):
    desk.profile.update(bindings={"pendulum.tap": pygame.KSCAN_K})
    desk.stop_clock()
    desk.open(BotMatchModel(desk.app, game, "easy"))
    assert [part for part in parts if not desk.says(part)] == []


def test_progress_says_what_to_do_when_empty_and_charts_one_run(desk):
    desk.open(ProgressModel(desk.app))
    desk.wait_text("Play solo, and each run is charted here")
    desk.app.platform.history.add(played(score=4321), (), ())
    desk.open(ProgressModel(desk.app))
    desk.wait_text("20 of 25 hit 4,321")
    assert desk.says("Accuracy 80%")

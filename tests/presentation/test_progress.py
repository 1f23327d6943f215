"""What solo runs and matches against a bot leave behind, and the progress screen that shows it."""

from time import time

import pytest

from deadheat_client.presentation.screens.choose import ChooseSoloModel, best_note
from deadheat_client.presentation.screens.match.bot import BotMatchModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.match.viewer import ViewerModel
from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.presentation.screens.progress import ProgressModel
from deadheat_client.profile import Profile
from deadheat_client.progress.history import History
from deadheat_protocol import CATALOG
from deadheat_protocol.games.breakpoint import FINE, Click, dot_at
from deadheat_protocol.games.pendulum import Tap
from deadheat_protocol.match.replay import differences, read_replay, recompute
from tests.rigs.models import Player
from tests.rigs.progress import MemoryStorage, played, with_history
from tests.rigs.release import copy_of
from tests.rigs.town import Town
from tests.rigs.trees import rows_in


@pytest.fixture
def player():
    return Player(Town())


def hit_the_dot(player, solo, times):
    for _ in range(times):
        player.town.run(500)
        now_ms = player.town.world.now_ms
        ms = solo.solo.time(now_ms)
        x, y = dot_at(solo.solo.timeline.at(ms).state.path, ms)
        solo.solo.press(Click(x // FINE, y // FINE, 0), now_ms)


def opened_progress(player):
    progress = player.open(ProgressModel)
    player.town.until(lambda: progress.charts)
    return progress


def test_timed_breakpoint_ends_at_sixty_seconds_with_a_best_of_its_own(player):
    player.open(ChooseSoloModel)
    player.tap("play breakpoint")
    player.tap("length", "1")
    solo = player.top
    player.tap("start")
    hit_the_dot(player, solo, 2)
    player.town.until(lambda: solo.shown_over, step_ms=500)
    replay = read_replay(*player.profile.replays.values())
    assert (replay.setup.limit_ms, replay.result.end, solo.over.score) == (60_000, "finished", 130)
    assert differences(replay.result, recompute(replay, CATALOG)) == []
    assert (player.profile.best("breakpoint"), best_note(player, "breakpoint").words) == (None, "Timed 130")


def test_run_that_is_ended_by_hand_keeps_a_replay_and_becomes_the_pace_to_chase(player):
    player.profile.remember_server("play.example.org")
    solo = player.open(SoloModel, "breakpoint")
    assert solo.pace is None
    player.tap("start")
    hit_the_dot(player, solo, 3)
    solo.pause()
    player.tap("end")
    replay = read_replay(*player.profile.replays.values())
    assert (replay.result.players[0].score, differences(replay.result, recompute(replay, CATALOG))) == (210, [])
    player.tap("share")
    assert player.platform.clipboard.splitlines()[:2] == [
        "Dead Heat · Breakpoint · Endless",
        "210 points · a personal best",
    ]
    assert "play.example.org" in player.platform.clipboard.splitlines()[-1]
    player.tap("replay")
    player.wait_for(ViewerModel).back()
    player.tap("play_again")
    assert (solo.pace.whose, solo.pace.score, solo.pace.lead_at(1200, 0)) == ("your best", 210, -130)


def test_run_without_a_move_leaves_nothing_behind(player):
    solo = player.open(SoloModel, "groove")
    player.tap("start")
    solo.close()
    assert (player.platform.history.everything(), player.profile.replays) == ([], {})


def test_result_against_a_bot_gives_the_true_record_and_both_players_timing(player):
    player.platform.match_limit_ms, town = 7000, player.town
    for expected in ("won 0, drew 0, lost 1", "won 0, drew 0, lost 2"):
        match = player.open(BotMatchModel, "pendulum", "hard")
        town.run(match.frame.step.state.stage.crossing_ms(0) - 300 - match.match.time(town.world.now_ms))
        match.match.press(Tap(), town.world.now_ms)
        town.until(lambda match=match: match.report and match.report.review)
        assert match.line == f"Series 0–1 · All time: {expected}"
        match.leave()
    report = match.report
    assert ("Average tap" in report.table().heads, rows_in(report.table())[1][4]) == (True, "300 ms early")
    assert (report.review.lesson, report.review.rival[0]) == ("You tap 300 ms early on average.", "Hard Bot")
    assert sum(report.review.histogram.own) == sum(report.review.histogram.rival) == 1
    progress = opened_progress(player)
    assert (progress.game, progress.mode, progress.bots["Hard Bot"].lost) == ("pendulum", "versus", 2)
    assert [row[1] for row in player.rows[:2]] == ["Lost to Hard Bot"] * 2


def test_missed_stage_is_still_known_to_the_view_long_after_it(player):
    match = player.open(BotMatchModel, "pendulum", "easy")
    player.town.until(lambda: match.frame.step.state.stage.number == 4, step_ms=200)
    remembered = match.frame.scene(None, {}, reduced_flashing=False).remembered
    assert [verdict.detail[0] for verdict in remembered if verdict.kind == "stage"] == [2, 3, 4]


def test_released_profile_opens_with_its_bests_and_an_empty_history(player, tmp_path):
    player.platform.profile = Profile(copy_of("profile", tmp_path / "profile"))
    player.open(MenuModel)
    assert {"Best 4,210", "Best 7,315", "Best 18,800"} <= {*player.words}
    progress = opened_progress(player)
    assert (dict(progress.totals)["Best"], dict(progress.totals)["Played"], player.rows) == ("4,210", "0", [])
    assert player.platform.profile.notices == []


def test_menu_reads_one_short_summary_of_ten_thousand_runs_and_progress_shows_them_all(player):
    runs = [played(at_s=int(time()) - 400 * age, score=10_000 - age) for age in reversed(range(10_000))]
    storage = with_history(MemoryStorage(), runs)
    player.platform.history = History(storage, [])
    player.open(MenuModel)
    player.town.run(1000)
    assert player.says("-day streak")
    assert storage.bytes_moved < 200
    progress = opened_progress(player)
    assert (dict(progress.totals)["Played"], player.rows[0][2]) == ("10,000", "10,000")
    progress.pages.turn_to(progress.pages.count - 1)
    assert player.rows[-1][2] == "1"

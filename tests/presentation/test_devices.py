"""The lead, the player's input, the personal offset, and bests for each dot."""

import pytest

from deadheat_client.browser.painter import Layers, RecordingPainter
from deadheat_client.presentation.device import Device
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.progress import ProgressModel
from deadheat_client.presentation.screens.tap_offset import PASS_MS, TAPS, TapOffsetModel, is_steadily_off
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.games.breakpoint import FINE, HEIGHT, WIDTH, Breakpoint, Click, dot_at
from deadheat_protocol.games.pendulum import Tap
from tests.rigs.models import Player
from tests.rigs.town import Town


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setattr(RecordingPainter, "measure", staticmethod(lambda text, size: 0.6 * size * len(text)), False)
    return Player(Town())


def started(player, game, *, by_touch=False):
    solo = player.open(SoloModel, game)
    player.device.pointed(by_touch=by_touch)
    player.tap("start")
    player.town.until(lambda: solo.frame.now_ms > 300)
    return solo


def drawn(solo, monkeypatch):
    """The box and the scene that the game's view is given."""
    scenes, view = [], solo.frame.view
    stage, paint = Stage(RecordingPainter(1280, 720, Layers())), view.paint
    with monkeypatch.context() as patch:
        patch.setattr(view, "paint", lambda *arguments: (scenes.append(arguments), paint(*arguments)))
        solo.paint(stage, stage.window, lambda: None)
    return scenes[0][1:]


@pytest.mark.parametrize(
    ("hertz", "by_touch", "lead_ms"),
    [(60, False, 37), (60, True, 63), (144, False, 18), (30, True, 80), (0, False, 37)],
)
def test_lead_follows_from_the_input_and_the_display(hertz, by_touch, lead_ms):
    device = Device()
    device.set_refresh_rate(hertz)
    device.pointed(by_touch=by_touch)
    assert device.lead_ms == lead_ms


@pytest.mark.parametrize(("fps", "lead_ms", "saving"), [(120, 34, False), (30, 63, True), (12, 63, False)])
def test_quick_frames_lower_the_lead_but_slow_ones_never_raise_it(fps, lead_ms, saving):
    device = Device()
    device.pointed(by_touch=True)
    for frame in range(200):
        device.note_frame(frame * 1000 / fps)
    assert (device.lead_ms, device.is_saving_power) == (lead_ms, saving)


def test_low_power_mode_is_mentioned_once_and_never_in_play(player):
    solo = started(player, "breakpoint", by_touch=True)
    player.device.is_saving_power = True
    player.town.run(500)
    assert player.toasts == []
    solo.pause()
    player.town.run(200)
    assert ["Low Power Mode" in toast.message for toast in player.toasts] == [True]
    player.town.run(20_000)
    assert player.toasts == []


@pytest.mark.parametrize(("game", "ahead_ms"), [("breakpoint", 37), ("groove", 37), ("pendulum", 37 + 40)])
def test_picture_is_drawn_ahead_and_only_pendulum_hit_adds_the_personal_offset(player, monkeypatch, game, ahead_ms):
    player.profile.update(tap_offset_ms=40, frame_cap=20)
    solo = started(player, game)
    assert drawn(solo, monkeypatch)[1].now_ms == solo.frame.now_ms + ahead_ms


def test_version_1_of_breakpoint_is_not_drawn_ahead(player, monkeypatch):
    monkeypatch.setattr(Breakpoint, "version", 1)
    solo = started(player, "breakpoint")
    assert drawn(solo, monkeypatch)[1].now_ms == solo.frame.now_ms


def test_touch_in_the_middle_of_a_game_gains_a_mouse_no_lead(player, monkeypatch):
    solo = started(player, "breakpoint")
    player.device.pointed(by_touch=True)
    player.town.run(200)
    assert drawn(solo, monkeypatch)[1].now_ms == solo.frame.now_ms + 37


def test_click_on_the_dot_as_drawn_hits_and_keeps_its_true_stamp(player, monkeypatch):
    solo = started(player, "breakpoint")
    rect, scene = drawn(solo, monkeypatch)
    (x, y), area = dot_at(scene.state.path, scene.now_ms), VIEWS["breakpoint"].pointing_area(rect, 1)
    now_ms = player.platform.now_ms()
    solo.press_at((area.x + area.width * x / FINE / WIDTH, area.y + area.height * y / FINE / HEIGHT), now_ms)
    (verdict,) = solo.solo.timeline.at(scene.now_ms + 100).verdicts
    assert (verdict.hit, verdict.at_ms) == (True, solo.solo.time(now_ms))


@pytest.mark.parametrize("game", VIEWS)
def test_touch_screen_is_told_of_no_key(player, game):
    player.open(SoloModel, game)
    key = "Space" if game == "pendulum" else "key"
    assert player.says(key)
    player.device.pointed(by_touch=True)
    assert not player.says(key)


def test_each_dot_has_its_own_best_and_its_own_progress(player):
    for by_touch, hits in ((True, 2), (False, 1)):
        solo = started(player, "breakpoint", by_touch=by_touch)
        for _ in range(hits):
            player.town.run(500)
            ms = solo.solo.time(now_ms := player.platform.now_ms())
            x, y = dot_at(solo.solo.timeline.at(ms).state.path, ms)
            solo.solo.press(Click(x // FINE, y // FINE, 0), now_ms)
        solo.close()
        assert solo.over.is_best
    assert player.profile.saved.bests == {"breakpoint-large-dot": 130, "breakpoint": 60}
    progress = player.open(ProgressModel)
    player.town.until(lambda: progress.charts)
    assert progress.totals[:2] == [("Best", "60"), ("Played", "1")]
    player.tap("large_dot")
    assert progress.totals[:2] == [("Best", "130"), ("Played", "1")]


@pytest.mark.parametrize(
    ("errors_ms", "present_ms", "offered"),
    [
        ([30, 45, 25, 60, -5, 38], 0, True),
        ([-30, -45, -25, -60, -22, -38], 0, True),
        ([30, 45, -25, 60, -50, 38], 0, False),
        ([8, 12, 9, 15, 6, 10], 0, False),
        ([50, 50, 50], 0, False),
        ([50] * 10, 120, False),
    ],
)
def test_calibration_is_offered_only_where_it_would_help(errors_ms, present_ms, offered):
    assert is_steadily_off(errors_ms, present_ms) == offered


def test_late_tapper_is_offered_calibration_which_finds_their_offset(player):
    solo, town = started(player, "pendulum"), player.town
    for number in range(1, 8):
        town.until(lambda number=number: solo.frame.step.state.stage.number == number)
        due_ms = solo.frame.step.state.stage.crossing_ms(1) + 40
        town.run(due_ms - solo.solo.time(player.platform.now_ms()))
        solo.solo.press(Tap(), player.platform.now_ms())
    solo.pause()
    player.tap("end")
    player.tap("tap_offset")
    calibration = player.wait_for(TapOffsetModel)
    player.tap("tap_along")
    zero_ms = calibration.zero_ms
    for crossing in range(TAPS):
        for late_ms in (300 if crossing == 3 else 40, 350):
            calibration.tap(zero_ms + crossing * PASS_MS + late_ms)
    assert (player.profile.preferences.tap_offset_ms, player.says("Saved")) == (40, True)

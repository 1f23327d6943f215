from typing import get_args

import numpy as np
import pytest

from deadheat_client.presentation.screens.calibration import BAR_MS, TAPS, CalibrationModel, Tapping
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.sound.rhythm import strokes_of
from deadheat_client.presentation.views.view import Beat, Cue
from deadheat_client.profile import Profile
from deadheat_client.window.audio import synth
from tests.rigs.desk import desk_with

WOBBLES_MS = (12, -25, 3, -3, 30, -9, 18, -14)


def test_every_cue_has_a_sound_that_is_heard_and_ends_without_a_click():
    waves = synth.effects() | synth.drums()
    assert {*get_args(Cue), "tick", "go", "found", "win", "draw", "lose"} <= set(waves)
    for wave in waves.values():
        assert 0.05 < np.abs(wave).max() < 0.7
        assert abs(wave[-1]) < 0.002


def test_a_bar_has_four_kicks_a_backbeat_and_closed_and_open_hats():
    strokes = strokes_of(Beat(500 * beat, 500, beat) for beat in range(4))
    times = {drum: [at_ms for at_ms, other in strokes if other == drum] for _, drum in strokes}
    assert times == {
        "kick": [0, 500, 1000, 1500],
        "snare": [500, 1500],
        "closed hat": [250, 750, 1250],
        "open hat": [1750],
    }


def test_with_no_sound_device_the_game_plays_in_silence_and_calibration_says_so(capfd):
    with desk_with("no such driver") as desk:
        desk.stop_clock()
        assert not desk.sound.available
        desk.open(SoloModel(desk.app, "groove"))
        desk.press("RETURN")
        desk.run(12_000, frame_ms=300)
        assert desk.says("GAME OVER")
        desk.open(CalibrationModel(desk.app))
        assert desk.says("no sound device")
    assert capfd.readouterr().err == ""


def test_a_window_muted_by_itself_leaves_the_profile_alone(desk):
    desk.sound.mute_this_window()
    assert desk.sound.muted
    desk.sound.toggle_mute()
    desk.sound.toggle_mute()
    assert desk.sound.muted
    assert not Profile().preferences.muted
    desk.sound.follow_profile()
    assert not desk.sound.muted


@pytest.mark.parametrize("offset_before_ms", [0, 200, -350])
def test_calibration_finds_the_200_ms_that_bluetooth_headphones_add(desk, offset_before_ms):
    desk.profile.update(audio_offset_ms=offset_before_ms)
    desk.stop_clock()
    desk.open(CalibrationModel(desk.app))
    desk.press("RETURN")
    tapped_ms = -1
    for wobble_ms in WOBBLES_MS:
        desk.run(BAR_MS / 2, frame_ms=400)
        rhythm = desk.sound.rhythm
        kicks_ms = [rhythm.zero_ms + at_ms for at_ms, drum in rhythm.strokes if drum == "kick"]
        heard_ms = next(ms for kick_ms in kicks_ms if (ms := kick_ms - offset_before_ms + 200) > tapped_ms + 100)
        desk.run(heard_ms + wobble_ms - desk.now_ms, frame_ms=BAR_MS)
        desk.press("SPACE")
        tapped_ms = desk.now_ms
    assert Profile().preferences.audio_offset_ms == 200
    desk.press("ESCAPE")
    assert desk.sound.rhythm is None


@pytest.mark.parametrize(("late_ms", "offset_ms"), [(-480, -480), (480, 480), (700, 500), (-700, -500)])
def test_the_offset_is_the_median_error_within_500_ms_whatever_the_stray_taps(late_ms, offset_ms):
    tapping = Tapping(0, 0)
    tapping.tap(-5000)
    for bar in range(TAPS):
        tapping.tap(bar * BAR_MS + (0 if bar == 3 else late_ms))
        tapping.tap(bar * BAR_MS + 790)
    assert len(tapping) == TAPS
    assert tapping.offset_ms() == offset_ms


def test_calibration_offers_to_turn_the_sound_on(desk):
    desk.profile.update(muted=True, volume=0)
    desk.open(CalibrationModel(desk.app))
    desk.click("Turn the sound on")
    assert desk.says("Tap along")
    assert desk.profile.preferences.volume > 0

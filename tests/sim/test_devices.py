"""The device model, in small seeded samples. `python -m bench.devices` runs it at full size."""

from dataclasses import replace

import pytest

from deadheat_protocol.games import breakpoint as dot
from sim.devices import GAMES, LAPTOP, PHONE, SIDEWAYS, UPRIGHT, Equipment, duels


@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS])
def test_phone_wins_its_share_of_breakpoint_but_only_with_the_large_dot(screen, monkeypatch):
    phone = replace(PHONE, touch_screen=screen)
    assert duels("breakpoint", phone, LAPTOP, 100).win_percent >= 35
    monkeypatch.setattr(dot, "LARGE_RADIUS", dot.RADIUS)
    assert duels("breakpoint", phone, LAPTOP, 40).win_percent < 20


@pytest.mark.parametrize(("game", "matches"), [("pendulum", 200), ("groove", 40)])
def test_phone_is_an_equal_in_the_other_games(game, matches):
    assert 45 <= duels(game, PHONE, LAPTOP, matches).win_percent <= 55


def test_slow_phone_is_an_equal_at_pendulum_hit_once_calibrated():
    slow = replace(PHONE, delay_ms=115)
    assert duels("pendulum", slow, LAPTOP, 100).win_percent < 40
    assert 45 <= duels("pendulum", replace(slow, calibrated=True), LAPTOP, 400).win_percent <= 55


@pytest.mark.parametrize("game", GAMES)
def test_mouse_in_a_browser_is_the_windows_equal(game):
    assert duels(game, Equipment("browser", LAPTOP.delay_ms), LAPTOP, 6).win_percent == 50


def test_lead_costs_a_mouse_no_hits_on_the_classic_dot():
    led, plain = (duels("breakpoint", each, each, 60).hit_percent for each in (LAPTOP, replace(LAPTOP, leads=False)))
    assert led == pytest.approx(plain, abs=2)

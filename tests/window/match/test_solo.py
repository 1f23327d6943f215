"""Solo play, and through it how the match screen takes presses."""

import pygame
import pytest

from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.match.solo import RESUME_MS, SoloModel
from deadheat_client.profile import Profile
from deadheat_protocol.games.breakpoint import FINE, HEIGHT, WIDTH, dot_at

GROOVE_KEYS = "1234qwerasdfzxcv"


def started(desk, game):
    desk.stop_clock()
    screen = desk.open(SoloModel(desk.app, game))
    desk.click("start")
    desk.run(RESUME_MS * (game == "groove") + 100, frame_ms=500)
    return screen


def moves(screen):
    return screen.solo.timeline.moves_after(0)


def middle(desk):
    return desk.app.display.surface.get_rect().center


def click_dot(desk, screen):
    area = screen.frame.view.pointing_area(screen._view_rect, 1)
    x, y = dot_at(screen.frame.step.state.path, screen.frame.now_ms)
    desk.click_at((area.x + area.width * x / FINE / WIDTH, area.y + area.height * y / FINE / HEIGHT))
    desk.run(100)


def test_nothing_moves_until_start_game_and_reset_zeroes_everything(desk):
    desk.stop_clock()
    screen = desk.open(SoloModel(desk.app, "breakpoint"))
    desk.run(500)
    assert screen.frame.now_ms < 0
    desk.press("RETURN")
    desk.run(100)
    click_dot(desk, screen)
    assert screen.frame.scores == (160,)
    assert desk.sound.heard[-1] == "perfect"
    desk.press("ESCAPE")
    desk.click("reset")
    assert screen.frame.scores == (0,)
    assert desk.spot("start")
    assert Profile().best("breakpoint") == 160


def test_a_press_is_stamped_when_it_is_polled_and_carries_the_age_of_the_frame_on_screen(desk):
    desk.profile.update(frame_cap=20)
    screen = started(desk, "breakpoint")
    shown_ms = screen.frame.now_ms
    desk.now_ms += 17
    desk.click_at(middle(desk))
    [move] = moves(screen)
    assert screen.frame.now_ms == shown_ms
    assert (move.stamp, move.action.frame_age_ms) == (shown_ms + 17, 17 - desk.app.device.lead_ms)


def test_a_press_made_while_a_frame_is_drawn_keeps_its_time_and_belongs_to_the_frame_before(desk, monkeypatch):
    screen = started(desk, "breakpoint")
    seen_ms, draw = screen.frame.now_ms, type(screen.frame.view).paint

    def slow_draw(*arguments):
        desk.now_ms += 1
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=middle(desk), button=1))
        draw(*arguments)

    def slow_flip():
        desk.now_ms += 5

    with monkeypatch.context() as patch:
        patch.setattr(type(screen.frame.view), "paint", slow_draw)
        patch.setattr(desk.app.display, "flip", slow_flip)
        desk.run(10)
    desk.app.step()
    [move] = moves(screen)
    assert (move.stamp, move.action.frame_age_ms) == (seen_ms + 11, 11 - desk.app.device.lead_ms)


@pytest.mark.parametrize(("button", "counted"), [(1, 1), (3, 1), (2, 0), (4, 0), (5, 0)])
def test_either_mouse_button_clicks_and_the_wheel_does_not(desk, button, counted):
    screen = started(desk, "breakpoint")
    desk.click_at(middle(desk), button)
    assert len(moves(screen)) == counted


def test_each_finger_on_a_touch_screen_counts_once_and_a_finger_on_a_trackpad_never(desk):
    screen = started(desk, "groove")
    desk.post(pygame.FINGERDOWN, x=0.5, y=0.5)
    assert moves(screen) == []
    desk.click_at(middle(desk), touch=True)
    desk.post(pygame.FINGERDOWN, x=0.5, y=0.5)
    desk.post(pygame.FINGERDOWN, x=0.36, y=0.3)
    first, second = moves(screen)
    assert first.action != second.action


def test_keys_play_by_position_and_by_the_players_bindings(desk):
    desk.profile.update(bindings={"groove.0": pygame.KSCAN_M})
    screen = started(desk, "groove")
    desk.press("a", scancode=pygame.KSCAN_Q)
    desk.press("1")
    desk.press("m")
    assert [move.action.cell for move in moves(screen)] == [4, 0]
    assert not desk.sound.muted


def test_m_mutes_and_stray_keys_in_play_press_no_button(desk):
    screen = started(desk, "pendulum")
    for key in ("TAB", "RETURN", "DOWN", "RETURN", "m"):
        desk.press(key)
    assert desk.top is screen
    assert screen.in_play
    assert Profile().preferences.muted


@pytest.mark.parametrize("how", ["p", "ESCAPE", "focus", "button"])
def test_a_pause_stops_the_clock_the_drums_and_the_presses_and_is_counted_out(desk, how):
    screen = started(desk, "groove")
    assert desk.sound.rhythm.strokes
    if how == "focus":
        desk.post(pygame.WINDOWFOCUSLOST)
    elif how == "button":
        desk.click_at(desk.spot("pause").center)
    else:
        desk.press(how)
    desk.run(60_000, frame_ms=20_000)
    desk.press("q")
    assert desk.says("PAUSED")
    assert (screen.frame.now_ms, desk.sound.rhythm, moves(screen)) == (100, None, [])
    desk.press("RETURN")
    desk.run(RESUME_MS + 250, frame_ms=250)
    assert screen.frame.now_ms == 350
    assert desk.sound.heard[-3:] == ["tick", "tick", "go"]


@pytest.mark.parametrize("how", ["ESCAPE", "p"])
def test_enter_resumes_a_pause(desk, how):
    screen = started(desk, "breakpoint")
    desk.press(how)
    assert screen.solo.paused
    desk.press("RETURN")
    assert not screen.solo.paused


def test_enter_answers_a_question_over_the_game(desk, monkeypatch):
    screen = started(desk, "breakpoint")
    monkeypatch.setattr(screen, "covered", lambda: None)
    desk.open(Confirm(desk.app, "Sure?", "", "Yes", screen.close))
    desk.press("RETURN")
    assert desk.top is screen


def test_game_over_shows_the_personal_best_and_only_enter_restarts(desk):
    screen = started(desk, "groove")
    while not screen.frame.step.state.tiles:
        desk.run(100, frame_ms=100)
    tile = screen.frame.step.state.tiles[0]
    desk.run(tile.lit_ms + 300 - screen.frame.now_ms, frame_ms=300)
    desk.press(GROOVE_KEYS[tile.cell])
    desk.run(10_000, frame_ms=300)
    for part in ("NEW PERSONAL BEST", "100", "25%", "Reaction 300 ms", "Spread 0 ms", "You react in 300 ms"):
        assert desk.says(part)
    assert Profile().best("groove") == 100
    assert desk.sound.heard[-5:] == ["hit", "life", "life", "life", "win"]
    for key in ("SPACE", "q", "z"):
        desk.press(key)
    assert screen.over
    desk.press("RETURN")
    desk.run(12_000, frame_ms=400)
    assert desk.says("GAME OVER")
    assert desk.says("Your personal best: 100")


def test_pendulum_ends_after_ten_stages_with_the_taps_used_and_each_error(desk):
    screen = started(desk, "pendulum")
    while not screen.over:
        stage, now_ms = screen.frame.step.state.stage, screen.frame.now_ms
        desk.run(stage.crossing_ms(stage.pass_at(now_ms) + 1) + stage.number - now_ms, frame_ms=5000)
        desk.press("SPACE")
        while screen.frame.step.state.stage.number == stage.number and not screen.over:
            desk.run(400, frame_ms=400)
    desk.run(1000, frame_ms=1000)
    for part in ("Taps used 10", "Stage 1 1 ms late", "Stage 10 10 ms late", "100%"):
        assert desk.says(part)


def test_practice_that_is_stopped_from_outside_keeps_its_score_and_falls_silent(desk):
    screen = started(desk, "breakpoint")
    click_dot(desk, screen)
    desk.app.remove(screen)
    assert Profile().best("breakpoint") == 160
    drumming = started(desk, "groove")
    desk.app.remove(drumming)
    assert desk.sound.rhythm is None

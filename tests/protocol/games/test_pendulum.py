import math
from itertools import pairwise

import pytest

from deadheat_protocol import SETTLE_MS
from deadheat_protocol.games.pendulum import AMPLITUDE, STAGES, Pendulum, Tap, swing_of
from tests.rigs.bouts import Table

NUMBERS = range(1, 11)


def tap(table, index, error_ms, *seats):
    """Tap on a pass of the current stage."""
    return table.press(table.state.stage.crossing_ms(index) + error_ms, *((seat, Tap()) for seat in seats or (0,)))


def finish_stage(table):
    return [verdict for verdict in table.wait(table.state.stage_ends_ms) if verdict.kind == "placed"]


def at_stage(number, seed=1):
    table = Table(Pendulum(), seats=2, seed=seed)
    for _ in range(number - 1):
        finish_stage(table)
    return table


def ms_in_zone(number, angle_at, pass_ms):
    _, half_width, centre = STAGES[number - 1]
    return sum(abs(angle_at(ms) - centre) <= half_width for ms in range(pass_ms))


def pure_sine(number):
    return lambda ms: -AMPLITUDE * math.cos(math.pi * ms / STAGES[number - 1][0])


@pytest.mark.parametrize("number", NUMBERS)
def test_taps_hit_for_40_ms_longer_than_on_a_pure_sine_in_both_directions(number):
    table, pure_ms = at_stage(number), ms_in_zone(number, pure_sine(number), STAGES[number - 1][0])
    waiting, stage = table.state, table.state.stage
    for index in (0, 1):
        hits = 0
        for at_ms in range(stage.turn_ms(index), stage.turn_ms(index + 1)):
            table.state = waiting
            hits += table.press(at_ms, (0, Tap()))[0].hit
        assert 35 <= hits - pure_ms <= 45


@pytest.mark.parametrize("number", NUMBERS)
def test_ease_is_smooth_begins_outside_the_zone_and_leaves_a_sine_elsewhere(number):
    swing, pure = swing_of(number), pure_sine(number)
    begins_ms, ends_ms = swing.crossing_ms - swing.reach_ms, swing.crossing_ms + swing.reach_ms
    assert all(abs(swing.angle(ms) - pure(ms)) <= 1 for ms in range(begins_ms))
    assert all(abs(swing.angle(ms) - pure(ms - swing.delay_ms)) <= 1 for ms in range(ends_ms, swing.pass_ms + 1))
    assert (swing.angle(0), swing.angle(swing.pass_ms)) == (-AMPLITUDE, AMPLITUDE)
    assert min(swing.centre - swing.angle(begins_ms), swing.angle(ends_ms) - swing.centre) > 1.3 * swing.half_width
    speeds = [swing.angle(ms + 10) - swing.angle(ms) for ms in range(begins_ms, ends_ms, 10)]
    assert min(speeds) > 0.4 * max(speeds)
    assert all(abs(after - before) < 0.07 * max(speeds) for before, after in pairwise(speeds))


def test_each_stage_changes_one_thing_noticeably_and_the_others_slightly():
    noticed = []
    for (was_ms, was_width, was_centre), (now_ms, now_width, now_centre) in pairwise(STAGES):
        changes = [1 - now_ms / was_ms, 1 - now_width / was_width, (now_centre - was_centre) / (AMPLITUDE * 0.6)]
        least, slight, noticeable = sorted(changes)
        assert 0 <= least <= slight < 0.06 < 0.15 < noticeable
        noticed.append(changes.index(noticeable))
    assert [noticed.count(variable) for variable in range(3)] == [3, 3, 3]


def test_zone_goes_from_400_ms_and_centred_to_90_ms_and_off_centre():
    times = [ms_in_zone(number, swing_of(number).angle, swing_of(number).pass_ms) for number in NUMBERS]
    assert (times[0], times[-1]) == pytest.approx((400, 90), abs=5)
    assert times == sorted(times, reverse=True)
    assert [centre for _, _, centre in STAGES[:3]] == [0, 0, 0]
    assert all(0 < centre < half_width for _, half_width, centre in STAGES[3:6])
    assert all(centre > half_width for _, half_width, centre in STAGES[6:])


def test_seed_picks_the_side():
    assert {at_stage(7, seed).state.stage.zone_side for seed in range(10)} == {-1, 1}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("index", range(3))
@pytest.mark.parametrize("error_ms", [-150, 0, 150])
def test_error_is_the_signed_time_to_the_crossing_in_either_direction(seed, index, error_ms):
    table = at_stage(9, seed)
    stage = table.state.stage
    assert stage.angle(stage.crossing_ms(index)) == pytest.approx(stage.zone_side * 2600, abs=15)
    (verdict,) = tap(table, index, error_ms)
    assert (verdict.timing_ms, verdict.hit) == (error_ms, error_ms == 0)


def test_solo_miss_lets_the_swing_finish_and_then_retries_the_stage():
    table = Table(Pendulum())
    assert tap(table, 0, -300)[0].kind == "miss"
    assert tap(table, 0, 0) == ()
    assert table.state.seats[0].ready_ms == table.state.stage.turn_ms(1)
    assert tap(table, 1, 9)[0].points == 750 + 90
    assert table.state.stage.number == 1


def test_solo_ends_after_ten_hits_with_the_taps_used_and_each_error():
    table = Table(Pendulum())
    tap(table, 0, 400)
    for number in NUMBERS:
        assert (table.state.stage.number, table.standings.ended_ms) == (number, None)
        (verdict,) = tap(table, 2, number - 5)
        before, end_ms = table.state.stage, table.state.stage_ends_ms
        assert SETTLE_MS <= end_ms - verdict.at_ms < SETTLE_MS + before.swing.pass_ms
        table.wait(end_ms)
        assert table.state.stage.angle(end_ms) == before.angle(end_ms) in (-AMPLITUDE, AMPLITUDE)
    assert table.standings.ended_ms == end_ms
    assert (table.state.seats[0].taps, table.state.errors_ms) == (11, tuple(range(-4, 6)))


@pytest.mark.parametrize("number", NUMBERS)
def test_versus_stage_takes_one_tap_in_three_passes_and_ends_at_a_turn_a_second_later(number):
    table = at_stage(number)
    stage = table.state.stage
    assert [len(tap(table, index, 0, seat)) for index, seat in ((0, 0), (1, 0), (3, 1))] == [1, 0, 0]
    assert table.state.stage_ends_ms == stage.turn_ms(3 + math.ceil(SETTLE_MS / stage.swing.pass_ms))


def test_versus_scores_wait_for_the_end_of_the_stage():
    table = at_stage(1)
    tap(table, 0, 5)
    table.wait(table.state.stage_ends_ms - 1)
    assert table.standings.scores == (0, 0)
    finish_stage(table)
    assert table.standings.scores == (1094, 0)


def test_hit_scores_1000_for_each_opponent_beaten_and_99_less_its_error():
    table = Table(Pendulum(), seats=6)
    for index, error_ms, seat in ((0, -20, 0), (0, 20, 1), (0, 150, 2), (1, 3, 3), (1, 300, 4)):
        tap(table, index, error_ms, seat)
    placed = finish_stage(table)
    assert table.standings.scores == (3079, 3079, 2000, 5096, 0, 0)
    assert [verdict.margin_ms for verdict in placed] == [0, 0, 130, None, 150]
    assert placed[4].moves == ((2, 1), (4, 1))


def test_stage_cut_short_by_the_limit_is_still_scored():
    table = Table(Pendulum(), seats=2, limit_ms=3000)
    tap(table, 0, 0, 1)
    table.wait(3000)
    assert (table.standings.scores, table.standings.ended_ms) == ((0, 1099), 3000)

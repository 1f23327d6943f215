import pytest

from deadheat_server.core.node.lateness import Lateness


def lag_with(*trips):
    lag = Lateness()
    for trip in trips:
        lag.measure(trip)
    return lag


def test_allowance_is_the_75th_percentile_less_half_the_fastest_plus_35():
    assert lag_with(*range(100, 260, 10)).allowance_ms == 220 - 50 + 35


def test_only_the_last_16_round_trips_count():
    assert lag_with(*[400] * 50, *[40] * 16).allowance_ms == 55


@pytest.mark.parametrize(("late_ms", "verdict"), [(-51, "early"), (-50, None), (500, None), (501, "late")])
def test_a_stamp_may_be_50_ms_ahead_and_500_behind(late_ms, verdict):
    assert lag_with(40).judge(5000 - late_ms, 5000, 0) == verdict


def test_lateness_beyond_the_allowance_is_paid_until_the_budget_is_gone():
    lag = lag_with(40)
    verdicts = [lag.judge(ms - 255, ms, 0) for ms in range(1000, 8000, 1000)]
    assert verdicts == [None] * 5 + ["late"] * 2


def test_moves_that_one_stall_held_up_pay_once():
    lag = lag_with(40)
    assert [lag.judge(stamp, 5000, 0) for stamp in (4645, 4700, 4800, 4900)] == [None] * 4
    assert lag.budget_ms == 700


def test_move_that_is_barely_late_does_not_pay_for_one_that_is_back_dated():
    lag = lag_with(40)
    lag.judge(4944, 5000, 0)
    lag.judge(4545, 5000, 0)
    assert lag.budget_ms == 1000 - 1 - 400


def test_a_punctual_move_refunds_a_twentieth_of_the_time_and_50_ms_at_most():
    lag = lag_with(40)
    lag.judge(4645, 5000, 0)
    lag.judge(9000, 9000, 0)
    assert lag.budget_ms == 750
    lag.judge(9400, 9400, 0)
    assert lag.budget_ms == 770


def test_the_servers_stall_is_taken_off():
    lag = lag_with(40)
    assert lag.judge(4400, 5000, 580) is None
    assert lag.budget_ms == 1000

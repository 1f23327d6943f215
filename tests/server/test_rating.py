from math import exp, log, pi, sqrt

import pytest

from deadheat_server.store.ratings.glicko import (
    SCALE,
    START_DEVIATION,
    TAU,
    Rating,
    after_absence,
    periods_until_over,
    rate,
)


def test_the_worked_example_of_the_paper():
    games = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]
    rating = rate(Rating(1500, 200, 0.06), games)
    # The paper rounds at each step, and cuts the volatility off at five places.
    assert rating.value == pytest.approx(1464.06, abs=0.01)
    assert rating.deviation == pytest.approx(151.52, abs=0.01)
    assert rating.volatility == pytest.approx(0.05999, abs=0.00001)


def test_volatility_solves_its_defining_equation_through_a_run_of_upsets():
    rating, favourite = Rating(1400, 50, 0.06), Rating(2300, 40)
    for _ in range(25):
        after = rate(rating, [(favourite, 1)])
        g = 1 / sqrt(1 + 3 * (favourite.deviation / SCALE) ** 2 / pi**2)
        expected = 1 / (1 + exp(-g * (rating.value - favourite.value) / SCALE))
        v = 1 / (g**2 * expected * (1 - expected))
        delta, phi, x = v * g * (1 - expected), rating.deviation / SCALE, log(after.volatility**2)
        pull = exp(x) * (delta**2 - phi**2 - v - exp(x)) / (2 * (phi**2 + v + exp(x)) ** 2)
        assert (x - log(rating.volatility**2)) / TAU**2 == pytest.approx(pull, rel=0.005)
        assert after.volatility > rating.volatility
        rating = after


def test_a_draw_between_equals_moves_only_the_deviation():
    rating = rate(Rating(), [(Rating(), 0.5)])
    assert rating.value == 1500
    assert rating.deviation < START_DEVIATION


@pytest.mark.parametrize("score", [0, 0.5, 1])
@pytest.mark.parametrize("gap", [-9000, 9000])
def test_a_hopelessly_lopsided_pairing_still_gives_a_rating(gap, score):
    rating = rate(Rating(1500, 60), [(Rating(1500 + gap, 30), score)])
    assert abs(rating.value - 1500) < 30


def test_absence_adds_the_volatility_once_a_period_up_to_a_newcomers_deviation():
    rating = Rating(1800, 60, 0.06)
    assert after_absence(rating, 0) == rating
    assert after_absence(rating, 30).deviation == pytest.approx(sqrt(60**2 + 30 * (0.06 * SCALE) ** 2))
    assert after_absence(rating, 10_000) == Rating(1800, START_DEVIATION, 0.06)


@pytest.mark.parametrize("deviation", [30, 60, 109.9, 110])
def test_the_period_in_which_a_deviation_passes_a_limit_is_known_beforehand(deviation):
    rating = Rating(1500, deviation)
    periods = periods_until_over(rating, 110)
    assert after_absence(rating, periods - 1).deviation <= 110 < after_absence(rating, periods).deviation

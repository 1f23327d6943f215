import math

from deadheat_protocol.maths import ONE, cosine, scale, sine, with_length


def test_sine_and_cosine_agree_with_floats_over_several_turns():
    for part in range(-7200, 7200, 7):
        assert abs(sine(part, 3600) / ONE - math.sin(math.tau * part / 3600)) < 1e-8
        assert abs(cosine(part, 3600) / ONE - math.cos(math.tau * part / 3600)) < 1e-8


def test_sine_is_exact_at_the_quarters_and_odd():
    assert [sine(quarter, 4) for quarter in range(5)] == [0, ONE, 0, -ONE, 0]
    assert all(sine(-part, 997) == -sine(part, 997) for part in range(997))


def test_scaling_rounds_alike_on_both_sides_of_zero():
    assert [scale(value, 1, 4) for value in (-6, -5, -1, 0, 1, 5, 6)] == [-2, -1, 0, 0, 0, 1, 2]


def test_vector_keeps_its_direction_at_a_new_length():
    assert with_length(3, -4, 500) == (300, -400)
    assert with_length(-1, 0, 7) == (-7, 0)
    assert with_length(1, 1, 1000) == (707, 707)

import math
from itertools import pairwise

import pytest

from deadheat_protocol import SETTLE_MS
from deadheat_protocol.games.breakpoint import Breakpoint, Click, dot_at, speed_percent
from tests.rigs.bouts import Table

CORNER = Click(0, 0, 0)


def aim(table, at_ms, *, age_ms=0, off=0):
    """A click `off` units to the side of the dot as it was `age_ms` ago."""
    table.wait(at_ms)
    x, y = dot_at(table.state.path, at_ms - age_ms)
    return Click(round(x / 1000) + off, round(y / 1000), age_ms)


def hit(table, at_ms, *seats):
    return table.press(at_ms, *((seat, aim(table, at_ms)) for seat in seats or (0,)))


def speed(table):
    """In units a sixtieth of a second."""
    return math.hypot(table.state.path[-1].vx, table.state.path[-1].vy) / 60


def next_light(table):
    table.wait(table.state.round.end_ms)
    return table.state.round.lit_ms


def legs(seed, count):
    table = Table(Breakpoint(), seed=seed)
    for _ in range(count):
        yield table.state.path[-1]
        table.wait(table.state.path[-1].wall_ms)


@pytest.fixture
def solo():
    return Table(Breakpoint())


@pytest.fixture
def duel():
    return Table(Breakpoint(), seats=2)


def test_dot_starts_at_the_centre_in_any_direction_at_five_units_a_frame_give_or_take_a_fifth():
    tables = [Table(Breakpoint(), seed=seed) for seed in range(400)]
    firsts, speeds = [table.state.path[0] for table in tables], [speed(table) for table in tables]
    assert {(leg.x, leg.y) for leg in firsts} == {(400_000, 225_000)}
    assert len({math.degrees(math.atan2(leg.vy, leg.vx)) % 360 // 20 for leg in firsts}) == 18
    assert (min(speeds), max(speeds)) == pytest.approx((4, 6), abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_bounces_keep_the_speed_and_never_stick_or_crawl(seed):
    path = list(legs(seed, 500))
    for before, leg in pairwise(path):
        assert leg.x in (14_000, 786_000) or leg.y in (14_000, 436_000)
        assert (leg.x, leg.y) == before.position(leg.at_ms)
        assert math.hypot(leg.vx, leg.vy) == pytest.approx(path[0].speed, abs=1)
        assert min(abs(leg.vx), abs(leg.vy)) > leg.speed / 7
    assert all(later.at_ms - leg.at_ms > 700 for leg, later in zip(path, path[2:], strict=False))


def test_bounce_turns_the_dot_by_a_nudge_of_up_to_three_quarters_of_a_unit():
    path = list(legs(1, 2000))[1:]
    turns = [abs(math.atan2(abs(b.vy), abs(b.vx)) - math.atan2(abs(a.vy), abs(a.vx))) for a, b in pairwise(path)]
    most = math.asin(math.hypot(0.75, 0.75) * 60 / path[0].speed)
    assert 0.85 * most < max(turns) < most + 0.01


@pytest.mark.parametrize(("off", "hits"), [(13, True), (-13, True), (15, False), (-15, False)])
def test_dot_is_28_across(solo, off, hits):
    assert solo.press(300, (0, aim(solo, 300, off=off)))[0].hit is hits


def test_click_is_tested_against_the_frame_on_screen_even_across_a_bounce(solo):
    at_ms = solo.state.path[-1].wall_ms + 10
    x, y = solo.state.path[-1].position(at_ms - 120)
    verdicts = solo.press(at_ms, (0, Click(x // 1000, y // 1000, 120)), (0, Click(x // 1000, y // 1000, 0)))
    assert [verdict.hit for verdict in verdicts] == [True, False]


@pytest.mark.parametrize(
    ("reaction_ms", "kind", "points"),
    [(199, "perfect", 150), (200, "great", 100), (399, "great", 100), (400, "good", 50)],
)
def test_solo_reaction_runs_from_the_start_and_then_from_the_previous_hit(solo, reaction_ms, kind, points):
    verdicts = [*hit(solo, reaction_ms), *hit(solo, 2 * reaction_ms)]
    assert [(v.kind, v.points, v.timing_ms) for v in verdicts] == [(kind, points + n, reaction_ms) for n in (10, 20)]


def test_solo_streak_bonus_has_no_cap_and_a_miss_resets_it(solo):
    assert [hit(solo, 500 * n)[0].points for n in range(1, 13)] == [50 + 10 * n for n in range(1, 13)]
    assert solo.press(6100, (0, CORNER))[0].points == 0
    assert hit(solo, 6500)[0].points == 60
    seat = solo.state.seats[0]
    assert (seat.streak, seat.best_streak, seat.hits, seat.clicks) == (1, 12, 13, 14)


def test_hit_does_not_move_the_dot(solo):
    untouched = Table(Breakpoint())
    hit(solo, 300)
    for table in (solo, untouched):
        table.wait(20_000)
    assert solo.state.path == untouched.state.path


def test_every_ten_hits_add_a_fifth_of_the_base_speed_a_second_later(solo):
    base = speed(solo)
    for level in range(2, 6):
        start_ms = 5000 * level
        assert [len(hit(solo, start_ms + n)) for n in range(-9, 1)] == [1] * 9 + [2]
        assert (solo.verdicts[-1].kind, solo.state.level) == ("level", level)
        solo.wait(start_ms + SETTLE_MS - 1)
        assert speed(solo) == pytest.approx(base * (0.6 + 0.2 * level), rel=0.01)
        solo.wait(start_ms + SETTLE_MS)
        assert speed(solo) == pytest.approx(base * (0.8 + 0.2 * level), rel=0.01)
    assert [speed_percent(level) for level in (1, 2, 3, 5)] == [100, 120, 140, 180]


def test_solo_is_endless_and_versus_lasts_a_minute(solo, duel):
    for table in (solo, duel):
        table.wait(3_600_000)
    assert (solo.standings.ended_ms, duel.standings.ended_ms) == (None, 60_000)


def test_dot_is_dim_for_700_to_1400_ms_or_700_more_in_one_round_of_six_then_lit_for_700():
    rounds = [Table(Breakpoint(), seats=2, seed=seed).state.round for seed in range(20_000)]
    assert (min(this.lit_ms for this in rounds), max(this.lit_ms for this in rounds)) == (700, 2100)
    assert sum(this.lit_ms > 1400 for this in rounds) == pytest.approx(len(rounds) / 6, rel=0.05)
    assert {this.end_ms - this.lit_ms for this in rounds} == {700}


def test_earliest_hit_earns_50_more_and_the_other_is_beaten(duel):
    lit_ms = duel.state.round.lit_ms
    (winner,), (loser,) = hit(duel, lit_ms + 250, 1), hit(duel, lit_ms + 254, 0)
    assert (winner.points, winner.timing_ms, winner.margin_ms) == (160, 250, None)
    assert (loser.points, loser.margin_ms, loser.moves) == (110, 4, ((1, 1), (0, 1)))


def test_dead_heat_pays_both(duel):
    verdicts = hit(duel, duel.state.round.lit_ms + 250, 0, 1)
    assert [(verdict.points, verdict.margin_ms) for verdict in verdicts] == [(160, 0), (160, 0)]


def test_false_start_uses_up_the_round(duel):
    lit_ms = duel.state.round.lit_ms
    assert [(verdict.kind, verdict.hit) for verdict in hit(duel, lit_ms - 1)] == [("false_start", False)]
    assert hit(duel, lit_ms + 100) == ()
    assert hit(duel, next_light(duel))[0].kind == "perfect"


def test_click_on_a_frame_that_was_still_dim_is_a_false_start(duel):
    at_ms = duel.state.round.lit_ms + 5
    assert duel.press(at_ms, (0, aim(duel, at_ms, age_ms=6)))[0].kind == "false_start"


def test_clicks_in_the_first_200_ms_of_a_round_do_nothing(duel):
    start_ms = duel.state.round.end_ms
    assert hit(duel, start_ms + 199) == ()
    assert hit(duel, start_ms + 200)[0].kind == "false_start"


def test_versus_streak_bonus_stops_at_100_and_the_seat_with_most_hits_sets_the_level(duel):
    bonuses = [hit(duel, next_light(duel) + 300, 1)[0].points - 150 for _ in range(12)]
    assert bonuses == [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 100, 100]
    assert duel.state.level == 2


def test_letting_a_round_go_by_ends_a_streak(duel):
    hit(duel, next_light(duel))
    next_light(duel)
    assert hit(duel, next_light(duel))[0].points == 150 + 10 + 50

"""What version 2 of Breakpoint changes: the large dot, speed by the round, and frames that are drawn ahead."""

from functools import partial
from itertools import pairwise

import pytest

from bench.bots import win_percent
from bench.shortcuts import Guesser, Hedger, Masher, Spammer
from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.bots import SKILLS, make_bot
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.formats import codec
from deadheat_protocol.games.breakpoint import LARGE_RADIUS, RADIUS, Breakpoint, Click, dot_at
from deadheat_protocol.rules import NO_OPTIONS, Options, action_type_of
from deadheat_protocol.signs import strongest
from tests.rigs.bouts import Table, mixed_bots, play

RULES, LARGE = Breakpoint(), Options(large_dot=True)


def click(table, at_ms, *, ahead_ms=0, off=0):
    """The kind of verdict on a click beside the dot of a frame that was drawn for `ahead_ms` later."""
    table.wait(at_ms)
    x, y = dot_at(RULES.advance(table.state, at_ms + ahead_ms).state.path, at_ms + ahead_ms)
    return table.press(at_ms, (0, Click(round(x / 1000) + off, round(y / 1000), -ahead_ms)))[0].kind


@pytest.mark.parametrize(("options", "radius"), [(NO_OPTIONS, RADIUS), (LARGE, LARGE_RADIUS)])
def test_option_sets_the_dots_size(options, radius):
    kinds = [click(Table(RULES, options=options), 100, off=off) for off in (radius - 1, radius + 1)]
    assert kinds == ["perfect", "miss"]


def test_dots_path_does_not_depend_on_its_size():
    small, large = (RULES.advance(RULES.start(Setup(2, 5, 2, 0, each)), 50_000).state for each in (NO_OPTIONS, LARGE))
    assert small.path == large.path


@pytest.mark.parametrize(
    ("game", "version"), [("breakpoint", 1), *((game, each.version) for game, each in CATALOG.items())]
)
def test_versus_course_ignores_the_moves_exactly_where_the_trait_says_so(game, version):
    rules, setup = CATALOG[game], Setup(version, 7, 3, 45_000)
    idle = rules.advance(rules.start(setup), setup.limit_ms).state
    played = play(rules, setup, mixed_bots(game, setup)).state
    assert (rules.world(played) == rules.world(idle)) == traits_of(game).has_fixed_course(version)


def test_versus_dot_speeds_up_after_every_twelfth_round():
    table = Table(RULES, seats=2)
    first_speed, speeds = table.state.path[-1].speed, {}
    while not table.state.over:
        speeds[table.state.round.number] = table.state.level, round(table.state.path[-1].speed / first_speed, 1)
        table.wait(table.state.round.end_ms)
    assert [speeds[number] for number in (12, 13, 24, 25)] == [(1, 1), (2, 1.2), (2, 1.2), (3, 1.4)]


def test_click_on_a_frame_drawn_ahead_hits_even_beyond_a_bounce():
    table = Table(RULES)
    assert click(table, table.state.path[-1].wall_ms - 5, ahead_ms=80) == "good"


def test_frame_drawn_ahead_never_excuses_a_false_start():
    table = Table(RULES, seats=2)
    assert click(table, table.state.round.lit_ms - 1, ahead_ms=60) == "false_start"


def test_only_version_2_takes_a_negative_frame_age():
    assert codec.convert([1, 1, -80], action_type_of(RULES, 2)) == Click(1, 1, -80)
    with pytest.raises(MalformedError):
        codec.convert([1, 1, -1], action_type_of(RULES, 1))


@pytest.mark.parametrize("options", [NO_OPTIONS, LARGE])
def test_skill_wins_and_shortcuts_lose_with_either_dot(options):
    bots = {skill: partial(make_bot, "breakpoint", skill) for skill in SKILLS}
    for lower, higher in pairwise(SKILLS):
        assert 75 <= win_percent("breakpoint", bots[higher], bots[lower], 100, options) <= 97
    for kind, matches in ((Spammer, 6), (Masher, 6), (Guesser, 30), (Hedger, 30)):
        assert win_percent("breakpoint", partial(kind, "breakpoint"), bots["medium"], matches, options) < 50


@pytest.mark.parametrize(
    ("options", "hits", "suspect"), [(NO_OPTIONS, 350, True), (LARGE, 350, False), (LARGE, 850, True)]
)
def test_audit_allows_the_large_dot_a_longer_run_of_hits(options, hits, suspect):
    attempts = tuple(120 + hit * 37 % 90 for hit in range(hits))
    seen = strongest(sign.observe(attempts) for sign in traits_of("breakpoint").signs(1, options).conclusive)
    assert bool(seen and seen.weight >= 1) == suspect

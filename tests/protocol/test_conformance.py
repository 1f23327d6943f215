"""Every game obeys the laws, and each law catches rules that break it."""

from functools import cache, partial

import pytest
from msgspec.structs import replace

from deadheat_protocol import CATALOG, Standings, Step
from deadheat_protocol.traits import Traits
from tests.rigs import conformance as laws
from tests.rigs.bouts import mixed_bots
from tests.rigs.snap import Snap, SnapBot


def snap_bots(setup):
    return [SnapBot(200 + 30 * seat) for seat in range(setup.seats)]


@cache
def cases_of(game, seats):
    rules, bots_for = (Snap(), snap_bots) if game == "snap" else (CATALOG[game], partial(mixed_bots, game))
    return list(laws.cases(rules, seats, bots_for))


@pytest.mark.parametrize("law", laws.LAWS, ids=lambda law: law.__name__)
@pytest.mark.parametrize("seats", laws.SEATS)
@pytest.mark.parametrize("game", [*CATALOG, "snap"])
def test_game_obeys(game, seats, law):
    for case in cases_of(game, seats):
        law(case)


@pytest.mark.parametrize(
    ("game", "solo", "versus"),
    [
        ("breakpoint", "perfect great good miss level", "perfect great good miss false_start slow level"),
        ("pendulum", "hit miss stage", "hit miss stage placed"),
        ("groove", "hit wrong expired out level", "hit wrong expired out back level"),
    ],
)
def test_cases_reach_every_kind_of_verdict_and_a_dead_heat(game, solo, versus):
    alone, together = ([v for case in cases_of(game, seats) for v in case.run().verdicts] for seats in (1, 8))
    assert {verdict.kind for verdict in alone} == set(solo.split())
    assert {verdict.kind for verdict in together} == set(versus.split())
    assert any(verdict.margin_ms == 0 for verdict in together)


class CountsFrames(Snap):
    def advance(self, state, to_ms):
        return super().advance(replace(state, seed=state.seed + 1), to_ms)


class RemembersPredictions(Snap):
    judged = 0

    def apply(self, state, moves):
        self.judged += 1
        return super().apply(replace(state, seed=self.judged), moves)


class LowestSeatWinsTies(Snap):
    def apply(self, state, moves):
        return super().apply(state, moves[:1])


class ScoreMovesTheLamp(Snap):
    def world(self, state):
        return super().world(state) + sum(state.scores) % 7


class KeepsFloats(Snap):
    def start(self, setup):
        return replace(super().start(setup), scores=(0.0,) * setup.seats)


class TrustsObjectIdentity(Snap):
    def __init__(self):
        self.seen = []

    def start(self, setup):
        self.seen.append(setup)
        return super().start(setup if setup is self.seen[0] else replace(setup, seed=0))


class HidesPoints(Snap):
    def apply(self, state, moves):
        return Step(super().apply(state, moves).state)


class RepeatsIds(Snap):
    def apply(self, state, moves):
        step = super().apply(state, moves)
        return Step(step.state, tuple(replace(verdict, id="press") for verdict in step.verdicts))


class IgnoresTheLimit(Snap):
    def start(self, setup):
        return super().start(replace(setup, limit_ms=0))


class EndsAtAScore(Snap):
    def standings(self, state):
        return Standings(state.scores, 1) if max(state.scores) > 3000 else super().standings(state)


class FirstPressEndsTheRound(Snap):
    traits = Traits(fixed_course_from=1)

    def apply(self, state, moves):
        return Step(state) if state.round in state.pressed else super().apply(state, moves)


BROKEN = (
    CountsFrames,
    RemembersPredictions,
    LowestSeatWinsTies,
    ScoreMovesTheLamp,
    KeepsFloats,
    TrustsObjectIdentity,
    HidesPoints,
    RepeatsIds,
    IgnoresTheLimit,
    EndsAtAScore,
    FirstPressEndsTheRound,
)


@pytest.mark.parametrize(("law", "broken"), [*zip(laws.LAWS, BROKEN, strict=True)], ids=lambda item: item.__name__)
def test_law_fails_on_rules_that_break_it(law, broken):
    def check_all():
        for case in cases_of("snap", 2):
            law(replace(case, rules=broken()))

    with pytest.raises(AssertionError):
        check_all()

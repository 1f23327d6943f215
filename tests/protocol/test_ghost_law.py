"""The law that ghosts need: in versus, a seat's moves earn the same hits, misses and timings whoever else plays."""

import pytest

from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.catalog import traits_of
from deadheat_protocol.match.story import Chronicle
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.rules import Move
from deadheat_protocol.timing import NEVER
from tests.rigs.bouts import mixed_bots, play

SEEDS = 200
WHOLE_EVERY = 10
"""One match in this many is played to its end. The others are cut short, to keep the test quick."""


def attempts_of(verdicts, seats):
    chronicle = Chronicle(seats)
    chronicle.add(verdicts)
    return chronicle.attempts()


@pytest.mark.parametrize("game", CATALOG)
def test_ghost_hits_and_misses_as_it_did_against_any_opponent_in_either_seat(game):
    rules, hits, misses = CATALOG[game], 0, 0
    for seed in range(SEEDS):
        options = traits_of(game).options(rules.version, touch=seed % 4 == 1)
        limit_ms = 8000 if seed % WHOLE_EVERY else 0
        original = Setup(rules.version, seed, 3, limit_ms, options)
        bout = play(rules, original, mixed_bots(game, original))
        # The ghost is taken from a match of three, and races one of the others or a player who never moves.
        ghost, seat = seed % 3, seed % 2
        seats = {ghost: seat} | ({(ghost + 1) % 3: 1 - seat} if seed % 7 else {})
        race = Timeline(rules, Setup(rules.version, seed, 2, limit_ms, options), keep_ms=NEVER)
        for move in bout.moves:
            if move.seat in seats:
                race.add(Move(move.stamp, seats[move.seat], move.number, move.action))
        step = race.at(3_600_000)
        recorded = attempts_of(bout.verdicts, 3)[ghost]
        assert attempts_of(step.verdicts, 2)[seat] == recorded, seed
        assert rules.standings(step.state).ended_ms == bout.standings.ended_ms, seed
        hits, misses = hits + len(recorded) - recorded.count(None), misses + recorded.count(None)
    assert hits > SEEDS
    assert misses > 0

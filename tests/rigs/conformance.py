"""The laws that every game obeys, as checks on seeded matches. They work for any rules, in the catalog or not."""

import os
import random
from collections import Counter
from itertools import groupby

from msgspec import Struct, inspect
from msgspec.structs import astuple, replace

from deadheat_protocol import SETTLE_MS, Move, Setup
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import differences, read_replay, recompute, write_replay
from deadheat_protocol.match.story import Chronicle
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.traits import Traits
from tests.rigs.bouts import Bout, play, replay_of_bout

SEATS = (1, 2, 8)
MATCHES = max(4, int(os.environ.get("DEADHEAT_CASES", "100")) // 20)
LONG_MS = 90_000


class Case(Struct):
    rules: object
    setup: Setup
    moves: list[Move]

    def dice(self):
        return random.Random(self.setup.seed)

    def steps(self, pauses=()):
        """Each (moves, step) of the match. The moves are empty where time alone passed."""
        rules, state = self.rules, self.rules.start(self.setup)
        by_stamp = {stamp: list(moves) for stamp, moves in groupby(self.moves, lambda move: move.stamp)}
        for at_ms in sorted({*by_stamp, *pauses, self.setup.limit_ms}):
            step = rules.advance(state, at_ms)
            yield [], step
            if at_ms in by_stamp and rules.standings(step.state).ended_ms is None:
                step = rules.apply(step.state, by_stamp[at_ms])
                yield by_stamp[at_ms], step
            state = step.state

    def run(self, pauses=()):
        moves, verdicts = [], []
        for made, step in self.steps(pauses):
            moves += made
            verdicts += step.verdicts
        return Bout(moves, verdicts, step.state, self.rules.standings(step.state))


def cases(rules, seats, bots_for):
    """Matches of bots from `bots_for(setup)`, long and short, with a nap and wild, copied and borderline moves."""
    for seed in range(MATCHES):
        dice = random.Random(seed * 10 + seats)
        setup = Setup(rules.version, dice.getrandbits(53), seats, dice.randint(1, 20_000) if seed % 2 else LONG_MS)
        bout = play(rules, setup, bots_for(setup))
        nap_ms = dice.randint(setup.limit_ms // 4, setup.limit_ms // 2)
        presses = [(m.stamp, m.seat, m.action) for m in bout.moves if m.seat or not 0 < m.stamp - nap_ms < 4000]
        borders = [verdict.at_ms + nudge for verdict in bout.verdicts for nudge in (-1, 0, 1)] or [1]
        for stamp, _, action in dice.sample(presses, len(presses) // 5):
            presses.append((stamp + dice.choice([0, 0, 1, 40]), dice.randrange(seats), action))
        for _ in range(2 + len(presses) // 10):
            stamp = dice.choice([dice.randint(1, setup.limit_ms + 100), max(1, dice.choice(borders))])
            presses.append((stamp, dice.randrange(seats), _any_value(inspect.type_info(rules.action_type), dice)))
        presses.sort(key=lambda press: press[:2])
        yield Case(rules, setup, [Move(stamp, seat, n, action) for n, (stamp, seat, action) in enumerate(presses, 1)])


def _any_value(kind, dice):
    if isinstance(kind, inspect.StructType):
        return kind.cls(*(_any_value(field.type, dice) for field in kind.fields))
    if isinstance(kind, inspect.BoolType):
        return dice.random() < 0.5
    assert isinstance(kind, inspect.IntType), "an action holds only integers, booleans and Structs"
    assert kind.ge is not None, "an action's integer needs a lower bound, ge"
    assert kind.le is not None or kind.lt is not None, "an action's integer needs an upper bound, le or lt"
    high = kind.lt - 1 if kind.le is None else kind.le
    return dice.choice([kind.ge, high, dice.randint(kind.ge, high)])


def advancing_in_pieces_equals_advancing_at_once(case):
    dice, whole = case.dice(), case.run()
    pauses = [dice.randint(0, case.setup.limit_ms) for _ in range(300)]
    pauses += [max(0, verdict.at_ms + dice.randint(-1, 1)) for verdict in whole.verdicts]
    assert case.run(pauses) == whole


def order_of_arrival_does_not_matter(case):
    dice, timeline = case.dice(), Timeline(case.rules, case.setup)
    arrivals = case.moves + dice.sample(case.moves, len(case.moves) // 4)
    dice.shuffle(arrivals)
    void = replace(arrivals[0], stamp=max(1, arrivals[0].stamp - 7), number=0)
    for count, move in enumerate([void, *arrivals]):
        timeline.add(move)
        if count % (len(arrivals) // 3 + 1) == 0:
            timeline.at(move.stamp)
    timeline.remove(void.name)
    step, whole = timeline.at(case.setup.limit_ms), case.run()
    assert (step.state, list(step.verdicts)) == (whole.state, whole.verdicts)


def seat_numbers_do_not_matter(case):
    seats = case.setup.seats
    moved = case.dice().sample(range(seats), seats) if seats > 2 else list(reversed(range(seats)))
    swapped = [replace(move, seat=moved[move.seat]) for move in case.moves]
    swapped.sort(key=lambda move: (move.stamp, move.seat, move.number))
    before, after = case.run(), replace(case, moves=swapped).run()
    assert [after.standings.scores[seat] for seat in moved] == list(before.standings.scores)
    assert after.standings.ended_ms == before.standings.ended_ms
    assert case.rules.world(after.state) == case.rules.world(before.state)
    assert _earned(after.verdicts, range(seats)) == _earned(before.verdicts, moved)


def _earned(verdicts, seat_of):
    """What each seat earned. News belongs to nobody, and either side of a dead heat may carry its margin."""
    return Counter(
        (
            seat_of[v.seat] if v.points or v.hit is not None else None,
            v.at_ms,
            v.kind,
            v.points,
            v.detail,
            v.margin_ms or 0,
        )
        for v in verdicts
    )


def no_move_changes_the_world_before_it_settles(case):
    # Taking back the newest move, again and again, reaches every earlier history: so this covers them all.
    rules, dice, without = case.rules, case.dice(), None
    for moves, step in case.steps():
        for delay_ms in (0, dice.randrange(SETTLE_MS), SETTLE_MS - 1) if moves else ():
            states = [rules.advance(state, moves[0].stamp + delay_ms).state for state in (without, step.state)]
            if all(rules.standings(state).ended_ms is None for state in states):
                assert rules.world(states[0]) == rules.world(states[1])
        without = step.state


def state_survives_the_codec(case):
    for count, (_, step) in enumerate(case.steps()):
        if count % 7 == 0:
            _check_whole_numbers(step.state)
            assert codec.convert(codec.unpack(codec.pack(step.state)), case.rules.state_type) == step.state


def _check_whole_numbers(value):
    if isinstance(value, Struct):
        assert value.__struct_config__.frozen
        assert value.__struct_config__.array_like
        value = astuple(value)
    assert isinstance(value, int | tuple), f"{value!r} has no place in a state"
    for item in value if isinstance(value, tuple) else ():
        _check_whole_numbers(item)


def replay_gives_the_live_result(case):
    replay = read_replay(write_replay(replay_of_bout(case.rules, case.setup, case.run())))
    assert differences(replay.result, recompute(replay, {case.rules.id: case.rules})) == []


def score_is_the_sum_of_the_verdicts(case):
    points = [0] * case.setup.seats
    for _, step in case.steps():
        for verdict in step.verdicts:
            points[verdict.seat] += verdict.points
        assert list(case.rules.standings(step.state).scores) == points


def verdicts_are_unique_ordered_and_about_real_moves(case):
    bout = case.run()
    names, times = {move.name for move in bout.moves}, [verdict.at_ms for verdict in bout.verdicts]
    assert len({verdict.id for verdict in bout.verdicts}) == len(bout.verdicts)
    assert times == sorted(times)
    for verdict in bout.verdicts:
        assert 0 <= verdict.seat < case.setup.seats
        if verdict.margin_ms is not None:
            assert verdict.margin_ms >= 0
            assert len({seat for seat, _ in verdict.moves}) == len(verdict.moves) == 2
            assert set(verdict.moves) <= names


def match_ends_by_its_limit_and_stays_ended(case):
    bout = case.run()
    assert bout.standings.ended_ms is not None
    assert max([0, *(verdict.at_ms for verdict in bout.verdicts)]) <= bout.standings.ended_ms <= case.setup.limit_ms
    later = case.rules.advance(bout.state, 2 * LONG_MS)
    assert (later.state, later.verdicts) == (bout.state, ())


def versus_has_a_fixed_length(case):
    if case.setup.seats > 1:
        idle = case.rules.advance(case.rules.start(replace(case.setup, limit_ms=0)), 3_600_000).state
        length_ms = case.rules.standings(idle).ended_ms
        assert length_ms is not None
        assert case.run().standings.ended_ms == min(length_ms, case.setup.limit_ms)


def a_fixed_course_gives_a_seat_the_same_attempts_alone(case):
    """The law that ghosts need, if a game's traits claim it: a seat's hits and timings owe nothing to the others."""
    seats = case.setup.seats
    if seats > 1 and getattr(case.rules, "traits", Traits()).has_fixed_course(case.setup.version):
        seat, attempts = case.dice().randrange(seats), []
        for moves in (case.moves, [move for move in case.moves if move.seat == seat]):
            (chronicle := Chronicle(seats)).add(replace(case, moves=moves).run().verdicts)
            attempts.append(chronicle.attempts()[seat])
        assert attempts[0] == attempts[1]


LAWS = (
    advancing_in_pieces_equals_advancing_at_once,
    order_of_arrival_does_not_matter,
    seat_numbers_do_not_matter,
    no_move_changes_the_world_before_it_settles,
    state_survives_the_codec,
    replay_gives_the_live_result,
    score_is_the_sum_of_the_verdicts,
    verdicts_are_unique_ordered_and_about_real_moves,
    match_ends_by_its_limit_and_stays_ended,
    versus_has_a_fixed_length,
    a_fixed_course_gives_a_seat_the_same_attempts_alone,
)

"""Pendulum Hit: one tap, as the bob crosses the zone, on each of ten stages."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.language import tr_later
from deadheat_protocol.maths import ONE, PI, cosine, scale, sine
from deadheat_protocol.randomness import between
from deadheat_protocol.rules import Move, Setup, Standings, Step, Verdict, events_until
from deadheat_protocol.signs import AIMING
from deadheat_protocol.timing import NEVER, SETTLE_MS
from deadheat_protocol.traits import Traits

DEGREE = 100
"""Angles are in hundredths of a degree from straight down, positive to the right."""
AMPLITUDE = 60 * DEGREE

# The stages of Pendulum Hit. Each has the time of a pure sine's pass, half the zone's width, and the zone's centre.
STAGES = (
    (1400, 2350, 0),
    (1350, 1800, 0),  # narrower
    (1100, 1720, 0),  # faster
    (1070, 1650, 700),  # off centre
    (1040, 1200, 800),  # narrower
    (860, 1150, 900),  # faster
    (840, 1100, 1700),  # further out
    (820, 750, 1800),  # narrower
    (800, 720, 2600),  # further out
    (650, 680, 2700),  # faster
)
GRACE_MS = 40
EASE_LEAD_MS = 90
"""How long before the zone the bob begins to slow down. With a shorter lead, the bob would seem to stop."""
PRECISION_POINTS = 99

SOLO_POINTS = (1000, 750, 500, 250)
"""The solo points for a hit at the first, second, third or any later try."""
RETRY_MS = 600

PASSES = 3
OPPONENT_POINTS = 1000
LAST_LOOK_MS = 2000
"""A versus match runs on for this long, so that the last stage's taps can be seen."""

_SIDE = 0


class Tap(Struct, frozen=True, array_like=True, gc=False):
    """Pendulum Hit's one action. It has no fields, since only its timestamp matters."""


class Swing(Struct, frozen=True, gc=False):
    """The bob's pass from left to right in one stage, with the zone on the right: a sine that loses `delay_ms` near the
    zone.
    """

    sine_ms: int
    half_width: int
    centre: int
    sine_crossing_ms: int
    reach_ms: int
    delay_ms: int

    @property
    def pass_ms(self) -> int:
        return self.sine_ms + self.delay_ms

    @property
    def crossing_ms(self) -> int:
        return self.sine_crossing_ms + self.delay_ms // 2

    def angle(self, ms: int) -> int:
        # The bob's speed dips by one period of a raised cosine, whose integral is the share of the delay so far.
        past_ms = max(-self.reach_ms, min(self.reach_ms, ms - self.crossing_ms))
        share = (ONE + ONE * past_ms // self.reach_ms + sine(past_ms, 2 * self.reach_ms) * ONE // PI) // 2
        return scale(-AMPLITUDE, cosine(ms * ONE - self.delay_ms * share, 2 * self.sine_ms * ONE), ONE)

    def reaches_ms(self, angle: int) -> int:
        return bisect_left(range(self.pass_ms), angle, key=self.angle)

    def zone_ms(self) -> int:
        """How long the bob is in the target zone on each pass."""
        return self.reaches_ms(self.centre + self.half_width + 1) - self.reaches_ms(self.centre - self.half_width)


@cache
def swing_of(stage: int) -> Swing:
    """A stage's swing, with the least delay that keeps the bob in the zone `GRACE_MS` longer than a pure sine."""
    pure = Swing(*STAGES[stage - 1], sine_crossing_ms=0, reach_ms=1, delay_ms=0)
    wanted_ms = pure.zone_ms() + GRACE_MS
    past_ms = pure.reaches_ms(pure.centre)
    crossing_ms = min(past_ms, past_ms - 1, key=lambda ms: abs(pure.angle(ms) - pure.centre))
    shape = replace(pure, sine_crossing_ms=crossing_ms, reach_ms=wanted_ms // 2 + EASE_LEAD_MS)
    eased = [replace(shape, delay_ms=delay_ms) for delay_ms in range(GRACE_MS, 2 * GRACE_MS, 2)]
    return eased[bisect_left(eased, wanted_ms, key=Swing.zone_ms)]


class Stage(Struct, frozen=True, array_like=True, gc=False):
    """One stage of the pendulum, from `start_ms` on. A side is -1 for left and 1 for right."""

    number: int
    start_ms: int
    start_side: int
    zone_side: int
    closes_ms: int
    """The time until which taps count in this stage."""

    @property
    def swing(self) -> Swing:
        return swing_of(self.number)

    def pass_at(self, ms: int) -> int:
        """Which pass of the stage the bob is on, from 0."""
        return (ms - self.start_ms) // self.swing.pass_ms

    def turn_ms(self, index: int) -> int:
        """The time of the turning point at which a pass of the bob begins."""
        return self.start_ms + index * self.swing.pass_ms

    def next_turn_ms(self, ms: int) -> int:
        """The bob's first turning point at or after `ms`."""
        return self.turn_ms(self.pass_at(ms - 1) + 1)

    def crossing_ms(self, index: int) -> int:
        """When a pass crosses the zone's centre."""
        if self._towards_zone_side(index):
            return self.turn_ms(index) + self.swing.crossing_ms
        return self.turn_ms(index + 1) - self.swing.crossing_ms

    def angle(self, ms: int) -> int:
        index = self.pass_at(ms)
        along_ms = ms - self.turn_ms(index) if self._towards_zone_side(index) else self.turn_ms(index + 1) - ms
        return self.zone_side * self.swing.angle(along_ms)

    def _towards_zone_side(self, index: int) -> bool:
        return (self.start_side != self.zone_side) == (index % 2 == 0)


class Mark(Struct, frozen=True, array_like=True, gc=False):
    """Where on the pendulum's arc a tap landed. A negative error is early."""

    number: int
    stamp: int
    angle: int
    error_ms: int
    hit: bool


class Seat(Struct, frozen=True, array_like=True, gc=False):
    score: int = 0
    taps: int = 0
    marks: tuple[Mark, ...] = ()
    """The seat's latest tap of this stage, if there is one."""
    tries: int = 0
    ready_ms: int = 0
    """When the seat can make its next tap."""


class State(Struct, frozen=True, array_like=True, gc=False):
    seed: int
    ends_ms: int
    over: bool
    stage: Stage
    stage_ends_ms: int
    errors_ms: tuple[int, ...]
    """In solo, the timing error of the hit that cleared each stage."""
    seats: tuple[Seat, ...]


class Pendulum:
    """Verdicts: `hit` and `miss`, for a tap; `stage`, with (number,) as its detail; and in versus `placed`, which
    scores a tap when its stage ends, with (angle, error, 1 for a hit, the zone's centre, half its width).
    """

    id = "pendulum"
    title = "Pendulum Hit"
    version = 1
    traits = Traits(
        fixed_course_from=1,
        about=tr_later("One tap a stage, as the bob crosses the line. The smallest error wins."),
        versus_timing="error",
        solo_timing="error",
        versus_signs=AIMING,
        solo_signs=AIMING,
    )
    state_type = State
    action_type = Tap

    def start(self, setup: Setup) -> State:
        solo = setup.seats == 1
        first = last = _stage(setup.seed, 1, 0, -1, solo)
        ends_ms = setup.limit_ms or NEVER
        if not solo:
            while last.number < len(STAGES):
                last = _stage_after(setup.seed, last, _scheduled_end_ms(last), solo)
            ends_ms = min(ends_ms, _scheduled_end_ms(last) + LAST_LOOK_MS)
        return State(setup.seed, ends_ms, False, first, _scheduled_end_ms(first), (), (Seat(),) * setup.seats)

    def advance(self, state: State, to_ms: int) -> Step[State]:
        if state.over or (to_ms < state.stage_ends_ms and to_ms < state.ends_ms):
            return Step(state)
        verdicts: list[Verdict] = []
        for _ in events_until(to_ms):
            if state.stage_ends_ms > min(to_ms, state.ends_ms - 1):
                break
            state = _next_stage(_score_stage(state, state.stage_ends_ms, verdicts), verdicts)
        if to_ms >= state.ends_ms:
            state = replace(_score_stage(state, state.ends_ms, verdicts), over=True)
        return Step(state, tuple(verdicts))

    def apply(self, state: State, moves: Sequence[Move[Tap]]) -> Step[State]:
        verdicts = []
        for move in moves:
            seat = state.seats[move.seat]
            if not seat.ready_ms <= move.stamp < state.stage.closes_ms:
                continue
            mark, points = _mark(state.stage, move), 0
            seat = replace(seat, taps=seat.taps + 1, marks=(mark,), tries=seat.tries + 1, ready_ms=NEVER)
            if len(state.seats) == 1 and mark.hit:
                points = SOLO_POINTS[min(seat.tries, len(SOLO_POINTS)) - 1] + _precision(mark)
                seat, state = replace(seat, score=seat.score + points), _cleared(state, mark)
            elif len(state.seats) == 1:
                seat = replace(seat, ready_ms=state.stage.next_turn_ms(move.stamp + RETRY_MS))
            state = replace(state, seats=(*state.seats[: move.seat], seat, *state.seats[move.seat + 1 :]))
            name, kind = f"{move.seat}.{move.number}", "hit" if mark.hit else "miss"
            verdicts.append(Verdict(name, move.seat, move.stamp, kind, points, (), mark.hit, mark.error_ms))
        return Step(state, tuple(verdicts))

    def world(self, state: State) -> Stage:
        return state.stage

    def standings(self, state: State) -> Standings:
        scores = tuple([seat.score for seat in state.seats])
        return Standings(scores, state.ends_ms if state.over else None, state.ends_ms if len(scores) > 1 else None)


def _stage(seed: int, number: int, start_ms: int, start_side: int, solo: bool) -> Stage:
    closes_ms = NEVER if solo else start_ms + PASSES * swing_of(number).pass_ms
    return Stage(number, start_ms, start_side, 2 * between(seed, _SIDE, number, 0, 1) - 1, closes_ms)


def _stage_after(seed: int, stage: Stage, at_ms: int, solo: bool) -> Stage:
    """The next stage, which takes over at a turning point so that the bob never jumps."""
    return _stage(seed, stage.number + 1, at_ms, 1 if stage.angle(at_ms) > 0 else -1, solo)


def _scheduled_end_ms(stage: Stage) -> int:
    return NEVER if stage.closes_ms == NEVER else stage.next_turn_ms(stage.closes_ms + SETTLE_MS)


def _mark(stage: Stage, move: Move[Tap]) -> Mark:
    # Each pass of the bob mirrors the one before, so the nearest crossing is always that of the tap's own pass.
    angle, error_ms = stage.angle(move.stamp), move.stamp - stage.crossing_ms(stage.pass_at(move.stamp))
    hit = abs(angle - stage.zone_side * stage.swing.centre) <= stage.swing.half_width
    return Mark(move.number, move.stamp, angle, error_ms, hit)


def _precision(mark: Mark) -> int:
    return max(0, PRECISION_POINTS - abs(mark.error_ms))


def _cleared(state: State, mark: Mark) -> State:
    """The state after a solo hit, which ends its stage. The tenth ends the game."""
    end_ms = state.stage.next_turn_ms(mark.stamp + SETTLE_MS)
    ends_ms = min(state.ends_ms, end_ms) if state.stage.number == len(STAGES) else state.ends_ms
    return replace(state, ends_ms=ends_ms, stage_ends_ms=end_ms, errors_ms=(*state.errors_ms, mark.error_ms))


def _score_stage(state: State, at_ms: int, verdicts: list[Verdict]) -> State:
    """Score a versus stage. Points wait for its end, since a score would give a player's hidden tap away."""
    if len(state.seats) == 1:
        return state
    stage, seats = state.stage, list(state.seats)
    marks = {index: mark for index, seat in enumerate(seats) for mark in seat.marks}
    zone = (stage.zone_side * stage.swing.centre, stage.swing.half_width)
    for index, mark in marks.items():
        size_ms = abs(mark.error_ms)
        unbeaten = [
            (size_ms - abs(other.error_ms), (rival, other.number))
            for rival, other in marks.items()
            if rival != index and other.hit and abs(other.error_ms) < size_ms + mark.hit
        ]
        points = OPPONENT_POINTS * (len(seats) - 1 - len(unbeaten)) + _precision(mark) if mark.hit else 0
        detail = (mark.angle, mark.error_ms, int(mark.hit), *zone)
        verdict = Verdict(f"placed{stage.number}.{index}", index, at_ms, "placed", points, detail)
        if unbeaten:
            margin_ms, winner = min(unbeaten)
            verdict = replace(verdict, margin_ms=margin_ms, moves=(winner, (index, mark.number)))
        verdicts.append(verdict)
        seats[index] = replace(seats[index], score=seats[index].score + points, marks=())
    return replace(state, seats=tuple(seats))


def _next_stage(state: State, verdicts: list[Verdict]) -> State:
    if state.stage.number == len(STAGES):
        return replace(state, stage_ends_ms=NEVER)
    stage = _stage_after(state.seed, state.stage, state.stage_ends_ms, len(state.seats) == 1)
    verdicts.append(Verdict(f"stage{stage.number}", 0, stage.start_ms, "stage", detail=(stage.number,)))
    seats = tuple(Seat(seat.score, seat.taps) for seat in state.seats)
    return replace(state, stage=stage, stage_ends_ms=_scheduled_end_ms(stage), seats=seats)

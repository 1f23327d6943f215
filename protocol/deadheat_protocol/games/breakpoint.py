"""Breakpoint: click a dot that bounces round an arena. Endless alone, a quick draw against others.

Version 2 adds the large dot, speeds the versus dot up by the round, and lets a click name a frame ahead of its stamp.
"""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from deadheat_protocol.language import tr_later
from deadheat_protocol.maths import ONE, cosine, scale, sine, with_length
from deadheat_protocol.randomness import between
from deadheat_protocol.rules import Move, Setup, Standings, Step, Verdict, events_until
from deadheat_protocol.signs import REACTING, Signs, Steady, Tireless
from deadheat_protocol.timing import MOST_LEAD_MS, NEVER, SETTLE_MS
from deadheat_protocol.traits import Traits

WIDTH, HEIGHT, RADIUS = 800, 450, 14
LARGE_RADIUS = 42
"""The dot for fingers. Its centre takes the same path as the classic dot's, so at a wall part of it is hidden."""
FINE = 1000
"""The dot's position is in thousandths of an arena unit, so its speed a millisecond is also in units a second."""

BASE_SPEED = 300
SPEED_SPREAD = 60
BOUNCE_NUDGE = 45
SHALLOWEST = 5
"""After a bounce, at least about one part in this many of the dot's speed lies along each axis."""

OLDEST_FRAME_MS = 120
GRADES = ((200, "perfect", 150), (400, "great", 100), (NEVER, "good", 50))
STREAK_BONUS = 10
HITS_A_LEVEL = 10
ROUNDS_A_LEVEL = 12
PERCENT_A_LEVEL = 20

VERSUS_MS = 60_000
DIM_MS = (700, 1400)
HELD_ROUNDS, HELD_MS = 6, 700
"""One round in six keeps the dot dim for longer. Otherwise a blind click at the usual limit would be a safe head start.
"""
LIT_MS = 700
GRACE_MS = 200
"""A click this soon after a round begins is ignored, since it was meant for the round before."""
MOST_STREAK_BONUS = 100
FIRST_BONUS = 50

_STEADY_ALONE = Steady(limit_ms=3, share=0.9, fewest=100)
_HEADING, _SPEED, _NUDGE_X, _NUDGE_Y, _DIM, _HELD = range(6)
_NEAR, _FAR_X, _FAR_Y = RADIUS * FINE, (WIDTH - RADIUS) * FINE, (HEIGHT - RADIUS) * FINE


class Click(Struct, frozen=True, array_like=True, gc=False):
    """Breakpoint's action: a click in the arena, and the age of the frame that was on screen."""

    x: Annotated[int, Meta(ge=0, le=WIDTH)]
    y: Annotated[int, Meta(ge=0, le=HEIGHT)]
    frame_age_ms: Annotated[int, Meta(ge=-MOST_LEAD_MS, le=OLDEST_FRAME_MS)]
    """Negative if the frame was drawn for a moment after the click."""


class _Version1Click(Click, frozen=True):
    """A client that has only version 1 cannot read a negative age, so none may be relayed to it."""

    frame_age_ms: Annotated[int, Meta(ge=0, le=OLDEST_FRAME_MS)]


class Leg(Struct, frozen=True, array_like=True, gc=False):
    """A straight piece of the dot's path, which meets a wall at `wall_ms`."""

    at_ms: int
    x: int
    y: int
    vx: int
    vy: int
    speed: int
    wall_ms: int

    def position(self, ms: int) -> tuple[int, int]:
        flown_ms = ms - self.at_ms
        return (
            min(_FAR_X, max(_NEAR, self.x + self.vx * flown_ms)),
            min(_FAR_Y, max(_NEAR, self.y + self.vy * flown_ms)),
        )


class Round(Struct, frozen=True, array_like=True, gc=False):
    """One round of Breakpoint. The dot is dim from `start_ms` and lit from `lit_ms`. Solo is round 0, lit for ever."""

    number: int
    start_ms: int
    lit_ms: int
    end_ms: int


class Seat(Struct, frozen=True, array_like=True, gc=False):
    score: int = 0
    streak: int = 0
    best_streak: int = 0
    hits: int = 0
    clicks: int = 0
    hit_ms: int = 0
    used_round: int = 0


class State(Struct, frozen=True, array_like=True, gc=False):
    seed: int
    ends_ms: int
    over: bool
    path: tuple[Leg, ...]
    """The dot's straight legs, oldest first, covering at least the last `OLDEST_FRAME_MS`."""
    level: int
    boosts: tuple[tuple[int, int], ...]
    """The time and level of each speed-up that is due and has not yet begun."""
    round: Round
    first: tuple[int, ...]
    """The stamp, seat and number of this round's earliest hit, once there is one."""
    seats: tuple[Seat, ...]
    version: int = 1
    radius: int = RADIUS

    @property
    def levels_by_round(self) -> bool:
        """Whether the dot speeds up every `ROUNDS_A_LEVEL` rounds, and not with the leader's hits."""
        return self.version > 1 and self.round.number > 0


class World(Struct, frozen=True, gc=False):
    path: tuple[Leg, ...]
    round: Round


def dot_at(path: Sequence[Leg], ms: int) -> tuple[int, int]:
    """The dot's centre, in thousandths of a unit."""
    for leg in reversed(path):
        if leg.at_ms <= ms:
            return leg.position(ms)
    return path[0].x, path[0].y


def speed_percent(level: int) -> int:
    return 100 + PERCENT_A_LEVEL * (level - 1)


class Breakpoint:
    """Verdicts: `perfect`, `great` and `good`, with (x, y, streak bonus, first bonus) as their detail;
    `miss` and `false_start`, with (x, y); `slow`, for a round without a click; `level`, with (level,).
    """

    id = "breakpoint"
    title = "Breakpoint"
    version = 2
    traits = Traits(
        about=tr_later("Follow a bouncing dot, and be the first to hit it when it lights."),
        solo_timing="interval",
        timed_ms=60_000,
        fixed_course_from=2,
        large_dot_from=2,
        versus_signs=REACTING,
        # Solo Breakpoint has no light to react to, so quickness proves nothing to the audit. Endurance does: after 200
        # hits the dot crosses its own width in about one frame.
        solo_signs=Signs((_STEADY_ALONE, Tireless(200, share=0.6))),
        # The large dot is three times as wide, and reaches three times that speed after 700 hits.
        large_dot_solo_signs=Signs((_STEADY_ALONE, Tireless(700, share=0.6))),
    )
    state_type = State
    action_type = Click
    earlier_action_types = MappingProxyType({1: _Version1Click})

    def start(self, setup: Setup) -> State:
        seed, solo = setup.seed, setup.seats == 1
        speed, heading = _speed(seed, 1), between(seed, _HEADING, 0, 0, 3599)
        vx, vy = scale(speed, cosine(heading, 3600), ONE), scale(speed, sine(heading, 3600), ONE)
        return State(
            seed=seed,
            ends_ms=min(setup.limit_ms or NEVER, NEVER if solo else VERSUS_MS),
            over=False,
            path=(_leg(0, WIDTH * FINE // 2, HEIGHT * FINE // 2, vx, vy, speed),),
            level=1,
            boosts=() if solo or setup.version == 1 else _boosts_by_round(seed),
            round=Round(0, 0, 0, NEVER) if solo else _round(seed, 1, 0),
            first=(),
            seats=(Seat(),) * setup.seats,
            version=setup.version,
            radius=LARGE_RADIUS if setup.options.large_dot and setup.version > 1 else RADIUS,
        )

    def advance(self, state: State, to_ms: int) -> Step[State]:
        if to_ms >= state.ends_ms:
            to_ms = state.ends_ms
            state = replace(state, over=True)
        if state.path[-1].wall_ms <= to_ms or (state.boosts and state.boosts[0][0] <= to_ms):
            state = _fly(state, to_ms)
        if state.round.end_ms > to_ms:
            return Step(state)
        verdicts: list[Verdict] = []
        for _ in events_until(to_ms):
            if state.round.end_ms > to_ms:
                break
            state = _next_round(state, verdicts)
        return Step(state, tuple(verdicts))

    def apply(self, state: State, moves: Sequence[Move[Click]]) -> Step[State]:
        seats = list(state.seats)
        verdicts: list[Verdict] = []
        if state.round.number:
            state = _quick_draw(state, seats, moves, verdicts)
        else:
            for move in moves:
                if _on_dot(state, move):
                    verdicts.append(_hit(seats, move, move.stamp - seats[0].hit_ms, NEVER, 0))
                else:
                    verdicts.append(_miss(seats, move, "miss"))
        if not verdicts:
            return Step(state)
        level = 1 + max(seat.hits for seat in seats) // HITS_A_LEVEL
        if level > state.level and not state.levels_by_round:
            stamp = moves[0].stamp
            state = replace(state, level=level, boosts=(*state.boosts, (stamp + SETTLE_MS, level)))
            verdicts.append(Verdict(f"level{level}", 0, stamp, "level", detail=(level,)))
        return Step(replace(state, seats=tuple(seats)), tuple(verdicts))

    def world(self, state: State) -> World:
        return World(state.path, state.round)

    def standings(self, state: State) -> Standings:
        scores = tuple([seat.score for seat in state.seats])
        return Standings(scores, state.ends_ms if state.over else None, state.ends_ms if len(scores) > 1 else None)


def _speed(seed: int, level: int) -> int:
    return (BASE_SPEED + between(seed, _SPEED, 0, -SPEED_SPREAD, SPEED_SPREAD)) * speed_percent(level) // 100


def _leg(at_ms: int, x: int, y: int, vx: int, vy: int, speed: int) -> Leg:
    flight_ms = min(_ms_to_wall(x, vx, _FAR_X), _ms_to_wall(y, vy, _FAR_Y))
    return Leg(at_ms, x, y, vx, vy, speed, at_ms + max(1, flight_ms))


def _ms_to_wall(position: int, velocity: int, far: int) -> int:
    if not velocity:
        return NEVER
    distance = far - position if velocity > 0 else position - _NEAR
    return -(-distance // abs(velocity))


def _fly(state: State, to_ms: int) -> State:
    """Move the dot through every bounce and change of speed up to `to_ms`."""
    seed, path, boosts = state.seed, state.path, state.boosts
    for _ in events_until(to_ms):
        if (at_ms := min(path[-1].wall_ms, boosts[0][0] if boosts else NEVER)) > to_ms:
            break
        leg = path[-1]
        x, y = leg.position(at_ms)
        vx, vy, speed = leg.vx, leg.vy, leg.speed
        if at_ms == leg.wall_ms:
            vx = _rebound(x, _FAR_X, vx + between(seed, _NUDGE_X, at_ms, -BOUNCE_NUDGE, BOUNCE_NUDGE), speed)
            vy = _rebound(y, _FAR_Y, vy + between(seed, _NUDGE_Y, at_ms, -BOUNCE_NUDGE, BOUNCE_NUDGE), speed)
        if boosts and boosts[0][0] == at_ms:
            speed, boosts = _speed(seed, boosts[0][1]), boosts[1:]
        path = (*path, _leg(at_ms, x, y, *with_length(vx, vy, speed), speed))
        while path[1].at_ms <= at_ms - OLDEST_FRAME_MS:
            path = path[1:]
    return replace(state, path=path, boosts=boosts)


def _rebound(position: int, far: int, velocity: int, speed: int) -> int:
    """One axis of the dot's velocity after a bounce: away from a wall that it touches, and never very slow."""
    size = max(abs(velocity), speed // SHALLOWEST)
    return size if position == _NEAR or (velocity >= 0 and position != far) else -size


def _round(seed: int, number: int, start_ms: int) -> Round:
    held_ms = HELD_MS if between(seed, _HELD, number, 1, HELD_ROUNDS) == 1 else 0
    lit_ms = start_ms + between(seed, _DIM, number, *DIM_MS) + held_ms
    return Round(number, start_ms, lit_ms, lit_ms + LIT_MS)


def _boosts_by_round(seed: int) -> tuple[tuple[int, int], ...]:
    boosts, this = [], _round(seed, 1, 0)
    while this.end_ms < VERSUS_MS:
        if this.number % ROUNDS_A_LEVEL == 0:
            boosts.append((this.end_ms, 1 + this.number // ROUNDS_A_LEVEL))
        this = _round(seed, this.number + 1, this.end_ms)
    return tuple(boosts)


def _next_round(state: State, verdicts: list[Verdict]) -> State:
    """Begin the next round. A seat that did not click loses its streak, or it would pay to pass up the hard shots."""
    number, end_ms = state.round.number, state.round.end_ms
    seats = list(state.seats)
    for index, seat in enumerate(seats):
        if seat.used_round != number:
            seats[index] = replace(seat, streak=0)
            verdicts.append(Verdict(f"slow{number}.{index}", index, end_ms, "slow"))
    if state.levels_by_round and number % ROUNDS_A_LEVEL == 0 and end_ms < VERSUS_MS:
        state = replace(state, level=state.level + 1)
        verdicts.append(Verdict(f"level{state.level}", 0, end_ms, "level", detail=(state.level,)))
    return replace(state, round=_round(state.seed, number + 1, end_ms), first=(), seats=tuple(seats))


def _quick_draw(state: State, seats: list[Seat], moves: Sequence[Move[Click]], verdicts: list[Verdict]) -> State:
    this, stamp = state.round, moves[0].stamp
    if stamp < this.start_ms + GRACE_MS:
        return state
    hits = []
    for move in moves:
        if seats[move.seat].used_round == this.number:
            continue
        seats[move.seat] = replace(seats[move.seat], used_round=this.number)
        if stamp - max(0, move.action.frame_age_ms) < this.lit_ms:
            verdicts.append(_miss(seats, move, "false_start"))
        elif _on_dot(state, move):
            hits.append(move)
        else:
            verdicts.append(_miss(seats, move, "miss"))
    if hits and not state.first:
        state = replace(state, first=(stamp, *hits[0].name))
    for move in hits:
        first_ms, leader = state.first[0], (state.first[1], state.first[2])
        verdict = _hit(seats, move, stamp - this.lit_ms, MOST_STREAK_BONUS, FIRST_BONUS if stamp == first_ms else 0)
        if move.name != leader:
            verdict = replace(verdict, margin_ms=stamp - first_ms, moves=(leader, move.name))
        elif len(hits) > 1:
            verdict = replace(verdict, margin_ms=0, moves=(leader, hits[1].name))
        verdicts.append(verdict)
    return state


def _on_dot(state: State, move: Move[Click]) -> bool:
    click = move.action
    seen_ms = move.stamp - click.frame_age_ms
    # A frame that was drawn ahead may show the dot after a bounce that the state has not reached.
    x, y = dot_at(_fly(state, seen_ms).path if seen_ms > move.stamp else state.path, seen_ms)
    return (click.x * FINE - x) ** 2 + (click.y * FINE - y) ** 2 <= (state.radius * FINE) ** 2


def _hit(seats: list[Seat], move: Move[Click], reaction_ms: int, most_bonus: int, first_bonus: int) -> Verdict:
    seat = seats[move.seat]
    kind, base = next((kind, points) for under_ms, kind, points in GRADES if reaction_ms < under_ms)
    streak = seat.streak + 1
    bonus = min(most_bonus, STREAK_BONUS * streak)
    points = base + bonus + first_bonus
    seats[move.seat] = replace(
        seat,
        score=seat.score + points,
        streak=streak,
        best_streak=max(seat.best_streak, streak),
        hits=seat.hits + 1,
        clicks=seat.clicks + 1,
        hit_ms=move.stamp,
    )
    detail = (move.action.x, move.action.y, bonus, first_bonus)
    return Verdict(f"{move.seat}.{move.number}", move.seat, move.stamp, kind, points, detail, True, reaction_ms)


def _miss(seats: list[Seat], move: Move[Click], kind: str) -> Verdict:
    seat = seats[move.seat]
    seats[move.seat] = replace(seat, streak=0, clicks=seat.clicks + 1)
    return Verdict(f"{move.seat}.{move.number}", move.seat, move.stamp, kind, 0, (move.action.x, move.action.y), False)

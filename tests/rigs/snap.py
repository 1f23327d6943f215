"""Snap, a whole game in one page: a lamp lights once a second, and the sooner you press, the more you score."""

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol import Standings, Step, Verdict, between

ROUND_MS = 1000
ROUNDS = 20
LAMP_STREAM = 0


class Press(Struct, frozen=True, array_like=True):
    pass


class State(Struct, frozen=True, array_like=True):
    seed: int
    ends_ms: int
    over: bool
    round: int
    pressed: tuple[int, ...]
    """By seat: the last round in which it pressed."""
    scores: tuple[int, ...]


class Snap:
    id = "snap"
    title = "Snap"
    version = 1
    state_type = State
    action_type = Press

    def start(self, setup):
        ends_ms = min(setup.limit_ms or ROUNDS * ROUND_MS, ROUNDS * ROUND_MS)
        return State(setup.seed, ends_ms, False, 0, (-1,) * setup.seats, (0,) * setup.seats)

    def advance(self, state, to_ms):
        return Step(replace(state, round=min(to_ms, state.ends_ms) // ROUND_MS, over=to_ms >= state.ends_ms))

    def apply(self, state, moves):
        pressed, scores, verdicts = list(state.pressed), list(state.scores), []
        for move in moves:
            if pressed[move.seat] == state.round:
                continue
            late_ms = move.stamp - self.world(state)
            hit = late_ms >= 0
            points = ROUND_MS - late_ms if hit else 0
            pressed[move.seat] = state.round
            scores[move.seat] += points
            name, kind = f"{move.seat}.{move.number}", "hit" if hit else "early"
            verdicts.append(Verdict(name, move.seat, move.stamp, kind, points, hit=hit, timing_ms=late_ms))
        return Step(replace(state, pressed=tuple(pressed), scores=tuple(scores)), tuple(verdicts))

    def world(self, state):
        """When this round's lamp lights."""
        return state.round * ROUND_MS + between(state.seed, LAMP_STREAM, state.round, 100, 500)

    def standings(self, state):
        return Standings(state.scores, state.ends_ms if state.over else None)


class SnapBot:
    def __init__(self, reaction_ms):
        self.reaction_ms = reaction_ms

    def think(self, world, at_ms):
        press_ms, next_round_ms = world + self.reaction_ms, (at_ms // ROUND_MS + 1) * ROUND_MS
        if at_ms < press_ms:
            return None, press_ms
        return (Press() if at_ms == press_ms else None), next_round_ms

    def pointer(self, at_ms):
        return None

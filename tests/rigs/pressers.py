"""Players whose every timing is dictated, as by a script or by a real person's trials, and replays of their matches."""

from collections import deque
from itertools import count
from random import Random

import msgspec
from msgspec.structs import replace

from deadheat_protocol.bots import make_bot
from deadheat_protocol.catalog import CATALOG
from deadheat_protocol.games.breakpoint import FINE, GRACE_MS, Click
from deadheat_protocol.games.groove import Strike
from deadheat_protocol.games.pendulum import Tap
from deadheat_protocol.match.replay import Replay, rerun, write_replay
from deadheat_protocol.match.results import Placing, Result
from deadheat_protocol.match.story import LoggedMove
from deadheat_protocol.rules import Setup
from deadheat_protocol.timing import NEVER
from deadheat_server.records import Record
from tests.rigs.bouts import play
from tests.rigs.records import player
from tests.rigs.replays import Tracked

SUSPECT, RIVAL = player("Suspect"), player("Rival", bot=True)


class Presser:
    """Presses as many milliseconds after each light, or each crossing, as `timings` says. It never aims wrong."""

    def __init__(self, timings):
        self._timings = timings
        self._occasion = self._due_ms = None

    def pointer(self, at_ms):
        return None


class BreakpointPresser(Presser):
    def think(self, world, at_ms):
        this, click = world.round, None
        if this.number != self._occasion:
            self._occasion = this.number
            self._due_ms = max(this.start_ms + GRACE_MS, this.lit_ms + next(self._timings))
        if self._due_ms <= at_ms:
            x, y = world.path[-1].position(at_ms)
            click = Click(round(x / FINE), round(y / FINE), 0)
            self._due_ms = NEVER if this.number else at_ms + max(1, next(self._timings))
        return click, min(self._due_ms, this.end_ms)


class PendulumPresser(Presser):
    def think(self, world, at_ms):
        if world.number != self._occasion:
            self._occasion, self._due_ms = world.number, world.crossing_ms(1) + next(self._timings)
        turn_ms = world.turn_ms(world.pass_at(at_ms) + 1)
        if self._due_ms > at_ms:
            return None, min(self._due_ms, turn_ms)
        self._due_ms = NEVER
        return Tap(), turn_ms


class GroovePresser(Presser):
    """A burst's later tiles follow `gap_ms` apart. A press that would come before the light lands on a dark tile."""

    def __init__(self, timings, gap_ms=110):
        super().__init__(timings)
        self._gap_ms, self._plan, self._occasion = gap_ms, deque(), -1

    def think(self, world, at_ms):
        if fresh := [tile for tile in world.tiles if tile.lit_ms > self._occasion]:
            self._occasion, timing = fresh[-1].lit_ms, next(self._timings)
            if timing < 0:
                self._plan.append((at_ms, min({*range(16)} - {tile.cell for tile in world.tiles})))
                timing = 400
            self._plan += [(tile.lit_ms + timing + n * self._gap_ms, tile.cell) for n, tile in enumerate(fresh)]
            self._plan = deque(sorted(self._plan))
        if self._plan and self._plan[0][0] <= at_ms:
            return Strike(self._plan.popleft()[1]), at_ms
        beat_ms = world.tempo.beat_ms(world.tempo.next_beat(at_ms + 1))
        return None, min(beat_ms, self._plan[0][0] if self._plan else NEVER)


PRESSERS = {"breakpoint": BreakpointPresser, "pendulum": PendulumPresser, "groove": GroovePresser}


class Idle:
    def think(self, world, at_ms):
        return None, NEVER


def normal(mean_ms, spread_ms, seed=0):
    """Endless timings in a bell curve."""
    random = Random(seed)
    return (round(random.gauss(mean_ms, spread_ms)) for _ in count())


def replay_by(game, bot, seed, *, players=(SUSPECT, RIVAL), limit_ms=0, rated=True, catalog=CATALOG):
    """The replay of a match in which `bot` has the first seat and nobody else moves."""
    rules = catalog[game]
    setup = Setup(rules.version, seed, len(players), limit_ms)
    bout = play(rules, setup, [bot, *[Idle() for _ in players[1:]]])
    moves = tuple(LoggedMove(m.stamp, m.seat, m.number, msgspec.to_builtins(m.action), 20, 40) for m in bout.moves)
    placings = tuple(
        Placing(p.id, p.name, p.bot, 1 + seat, score, 0 if seat else len(moves), 0, 40)
        for seat, (p, score) in enumerate(zip(players, bout.standings.scores, strict=True))
    )
    result = Result(f"{game}{seed}", game, rules.version, seed, rated, "finished", "2026-12-25T12:00:00Z", placings)
    return Replay(setup, result, moves)


def replays_by(game, timings, matches, first_seed=0, **options):
    """Matches that use up one stream of timings."""
    return [replay_by(game, PRESSERS[game](timings), first_seed + n, **options) for n in range(matches)]


def record_of(replay, **changes):
    """What a node would hand to the store."""
    replay = replace(replay, result=replace(replay.result, **changes))
    return Record(replay.result, rerun(replay, CATALOG).story, write_replay(replay), listed=True)


def pointer_track(game):
    """The track of a hand that plays this game."""
    hand = Tracked(make_bot(game, "medium", 0))
    rules = CATALOG[game]
    play(rules, Setup(rules.version, 0, 2), [hand, Idle()])
    return bytes(hand.track)

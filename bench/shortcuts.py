"""Bots that try to win without playing well. They have `medium`'s aim and timing, and must lose to it."""

from collections import deque

from deadheat_protocol.bots.bot import Person
from deadheat_protocol.bots.breakpoint import BreakpointBot
from deadheat_protocol.bots.pendulum import PendulumBot
from deadheat_protocol.games.breakpoint import DIM_MS
from deadheat_protocol.games.groove import CELLS, Strike
from deadheat_protocol.games.pendulum import Tap

SPAM_GAP_MS = 1000 // 15
MASH_GAP_MS = 500
"""The beat in games that have none."""
GUESS_MS = DIM_MS[1]
"""When in a Breakpoint round to guess. `--sweep` tries other moments."""


class Shortcut:
    """Works through a plan of (time, what to press), and asks `plan` for more when it is empty."""

    def __init__(self, game, seed):
        self.game, self.person = game, Person("medium", seed)
        self._hand, self._timing = BreakpointBot(self.person), PendulumBot(self.person)
        self._plan = deque()

    def think(self, world, at_ms):
        action = self._press(world, at_ms, self._plan.popleft()[1]) if self._plan else None
        if not self._plan:
            self._plan.extend((max(at_ms + 1, ms), cell) for ms, cell in self.plan(world, at_ms))
        return action, self._plan[0][0]

    def plan(self, world, at_ms):
        raise NotImplementedError

    def about(self, ms):
        """A moment as `medium` would time it."""
        return ms + self._timing.error_ms(ms)

    def next_beat_ms(self, world, at_ms):
        if self.game == "groove":
            return world.tempo.beat_ms(world.tempo.next_beat(at_ms + 150))
        return (at_ms + 150) // MASH_GAP_MS * MASH_GAP_MS + MASH_GAP_MS

    def _press(self, world, at_ms, cell):
        if cell == "wait":
            return None
        if self.game == "breakpoint":
            return self._hand.aim(world.path[-1], at_ms)
        if self.game == "pendulum":
            return Tap()
        return Strike(int(self.person.chance(9, at_ms) * CELLS) if cell == "any" else cell)


class Spammer(Shortcut):
    """Fifteen clicks a second."""

    def plan(self, world, at_ms):
        return [(at_ms + SPAM_GAP_MS, "any")]


class Masher(Shortcut):
    """Every key on every beat."""

    def plan(self, world, at_ms):
        beat_ms = self.about(self.next_beat_ms(world, at_ms))
        return [(beat_ms, cell) for cell in range({"groove": CELLS, "breakpoint": 2}.get(self.game, 1))]


class Guesser(Shortcut):
    """Acts without looking: when the dot is likeliest to have just lit, at the foot of the swing, or on the beat."""

    def __init__(self, game, seed, guess_ms=GUESS_MS):
        super().__init__(game, seed)
        self.guess_ms = guess_ms

    def plan(self, world, at_ms):
        if self.game == "groove":
            return [(self.about(self.next_beat_ms(world, at_ms)), "any")]
        if self.game == "pendulum":
            guess_ms, wait_ms = (world.turn_ms(1) + world.turn_ms(2)) // 2, world.turn_ms(world.pass_at(at_ms) + 1)
        else:
            guess_ms, wait_ms = world.round.start_ms + self.guess_ms, world.round.end_ms
        guess_ms = self.about(guess_ms)
        return [(guess_ms, "any")] if guess_ms > at_ms else [(wait_ms, "wait")]


class Hedger(BreakpointBot):
    """Breakpoint's best guesser: it reacts like `medium`, but clicks blind if the wait grows long."""

    def __init__(self, game, seed, guess_ms=GUESS_MS):
        person = Person("medium", seed)
        super().__init__(person)
        self._timing, self._guess_ms = PendulumBot(person), guess_ms

    def _plan_ms(self, world, at_ms):
        guess_ms = world.round.start_ms + self._guess_ms
        return min(super()._plan_ms(world, at_ms), guess_ms + self._timing.error_ms(guess_ms))

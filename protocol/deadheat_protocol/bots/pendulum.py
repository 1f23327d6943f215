"""A Pendulum Hit player: picks a pass, and taps near its crossing, now and then far from it."""

from deadheat_protocol.bots.bot import Person
from deadheat_protocol.games.pendulum import PASSES, Stage, Tap

TIMING_ERROR_MS = 36
LAPSES = 0.06
"""The share of a `medium` bot's taps whose timing error is three times the usual."""

_PASS, _TIMING, _LAPSE = range(3)


class PendulumBot:
    def __init__(self, person: Person) -> None:
        self._person = person

    def think(self, world: Stage, at_ms: int) -> tuple[Tap | None, int]:
        # The bot cannot see whether it hit, so it tries again every three passes until the stage changes.
        index = world.pass_at(at_ms)
        first = index - index % PASSES
        occasion = world.turn_ms(first)
        chosen = first + (self._person.chance(_PASS, occasion) < 0.6)
        tap_ms = max(occasion + 1, world.crossing_ms(chosen) + self.error_ms(occasion))
        turn_ms = world.turn_ms(index + 1)
        if at_ms >= world.closes_ms or at_ms > tap_ms:
            return None, turn_ms
        return (Tap(), turn_ms) if at_ms == tap_ms else (None, min(tap_ms, turn_ms))

    def error_ms(self, occasion: int) -> int:
        """How far from the intended moment the bot's tap falls."""
        person = self._person
        lapse = person.chance(_LAPSE, occasion) < LAPSES * person.slack
        spread_ms = TIMING_ERROR_MS * person.slack * person.slack * (3 if lapse else 1)
        return round(spread_ms * person.wobble(_TIMING, occasion))

    def pointer(self, at_ms: int) -> None:
        """This bot has no pointer, since it plays with the space bar."""

"""A Breakpoint player: follows the dot, reacts to the light, and aims worse at speed or just after a bounce."""

from deadheat_protocol.bots.bot import Person
from deadheat_protocol.games.breakpoint import BASE_SPEED, FINE, HEIGHT, WIDTH, Click, Leg, World

REACTION_MS = (120, 290)
SOLO_GAP_MS = (150, 450)
AIM_ERROR = 6.0
"""The bot's aiming error in arena units on each axis, for `medium` at the base speed."""
SURPRISE_MS = 150
"""For this long after the dot bounces, the bot's aiming error is one and a half times the usual."""
FALSE_STARTS = 0.03

_REACTION, _AIM_X, _AIM_Y, _NERVES = range(4)
_DRIFT_MS = 400


class BreakpointBot:
    def __init__(self, person: Person) -> None:
        self._person = person
        self._leg: Leg | None = None
        self._round = -1
        self._click_ms: int | None = None

    def think(self, world: World, at_ms: int) -> tuple[Click | None, int]:
        leg = self._leg = world.path[-1]
        this = world.round
        if this.number != self._round:
            self._round = this.number
            self._click_ms = self._plan_ms(world, at_ms)
        click = None
        if self._click_ms is not None and self._click_ms <= at_ms:
            click = self.aim(leg, at_ms)
            self._click_ms = None if this.number else self._plan_ms(world, at_ms)
        return click, max(at_ms + 1, min(leg.wall_ms, this.end_ms, self._click_ms or this.end_ms))

    def aim(self, leg: Leg, at_ms: int) -> Click:
        """Where a click that is meant for the dot lands."""
        person = self._person
        error = AIM_ERROR * person.slack * (1 + leg.speed / BASE_SPEED) / 2
        if at_ms - leg.at_ms < SURPRISE_MS:
            error *= 1.5
        x, y = leg.position(at_ms)
        return Click(
            min(WIDTH, max(0, round(x / FINE + error * person.wobble(_AIM_X, at_ms)))),
            min(HEIGHT, max(0, round(y / FINE + error * person.wobble(_AIM_Y, at_ms)))),
            0,
        )

    def pointer(self, at_ms: int) -> tuple[float, float] | None:
        if self._leg is None:
            return None
        x, y = self._leg.position(at_ms)
        return (x / FINE + self._drift(_AIM_X, at_ms)) / WIDTH, (y / FINE + self._drift(_AIM_Y, at_ms)) / HEIGHT

    def _plan_ms(self, world: World, at_ms: int) -> int:
        person, this = self._person, world.round
        if not this.number:
            return at_ms + person.delay_ms(_REACTION, at_ms, *SOLO_GAP_MS)
        reaction_ms = person.delay_ms(_REACTION, this.number, *REACTION_MS)
        if person.chance(_NERVES, this.number) < FALSE_STARTS * person.slack:
            return max(at_ms, this.lit_ms - reaction_ms // 2)
        return max(at_ms, this.lit_ms) + reaction_ms

    def _drift(self, axis: int, at_ms: int) -> float:
        step, part_ms = divmod(at_ms, _DRIFT_MS)
        before, after = self._person.wobble(axis, -step), self._person.wobble(axis, -step - 1)
        return 1.5 * AIM_ERROR * self._person.slack * (before + (after - before) * part_ms / _DRIFT_MS)

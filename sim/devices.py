"""A model of two equally skilled people on different devices, played straight on the rules.

The lead, each click's frame age, the calibration and the arena's size come from the client's own code. The people are
assumed: they have the `medium` bot's figures, and docs/fairness.md says which of the rest are published.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil, floor, sqrt
from random import Random
from typing import Any, Literal, NamedTuple

from deadheat_client.browser.app import LEAST_SCALE
from deadheat_client.presentation import theme
from deadheat_client.presentation.device import Device
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match import hud
from deadheat_client.presentation.screens import tap_offset
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.views.view import Press
from deadheat_protocol.bots import breakpoint as aimer
from deadheat_protocol.bots import groove as striker
from deadheat_protocol.bots import pendulum as tapper
from deadheat_protocol.catalog import CATALOG, traits_of
from deadheat_protocol.games import breakpoint as dot
from deadheat_protocol.games import groove, pendulum
from deadheat_protocol.rules import Move, Setup, Step

FRAME_MS = 1000 / 60
JITTER_MS = 7
FINGER_MM = 1.0
"""A finger's own scatter on each axis."""
MM_A_PIXEL = 0.167
"""The size of a style sheet's pixel on a phone that is 390 of them wide."""
SLOPPINESS = 0.012
"""Aim's variance grows by this much of a target's squared width."""
ANTICIPATED = 0.5
"""The share of a constant delay that a person learns to allow for. None of it applies to a reaction."""
FORM_SPREAD = 0.16

UPRIGHT, SIDEWAYS = (390, 720), (844, 340)
# The style sheet's footer: under the picture on an upright phone, and beside it on a sideways one.
_FOOTER_HEIGHT, _FOOTER_WIDTH = 44, 96


def arena_length_px(screen: tuple[int, int]) -> float:
    """The length of Breakpoint's arena on a phone's screen."""
    width, height = screen
    width, height = (width, height - _FOOTER_HEIGHT) if height > width else (width - _FOOTER_WIDTH, height)
    scale = max(LEAST_SCALE, min(width / theme.STAGE[0], height / theme.STAGE[1]))
    _, body = hud.split(Rect(0, 0, width / scale, height / scale), seated=True)
    arena = VIEWS["breakpoint"].pointing_area(body, 2)
    return max(arena.width, arena.height) * scale


@dataclass(frozen=True)
class Equipment:
    """What one person plays on. Every display refreshes 60 times a second."""

    front_end: Literal["window", "browser"]
    delay_ms: float
    """From drawing to the glass, plus from a press to its stamp. The wait for a frame comes on top."""
    touch_screen: tuple[int, int] | None = None
    calibrated: bool = False
    leads: bool = True
    """False for a client that draws the present, to compare with."""

    @cached_property
    def device(self) -> Device:
        device = Device()
        device.pointed(by_touch=self.touch_screen is not None)
        if self.front_end == "window":
            device.set_refresh_rate(round(1000 / FRAME_MS))
        else:
            for frame in range(180):
                device.note_frame(frame * FRAME_MS)
        return device

    @cached_property
    def lead_ms(self) -> int:
        return self.device.lead_ms if self.leads else 0

    @cached_property
    def finger_units(self) -> float:
        """A finger's scatter in the arena's units."""
        if self.touch_screen is None:
            return 0
        return FINGER_MM / MM_A_PIXEL * dot.WIDTH / arena_length_px(self.touch_screen)


LAPTOP = Equipment("window", 35)
PHONE = Equipment("browser", 65, UPRIGHT)


class Outcome(NamedTuple):
    """How the first of two seats did."""

    win_percent: float
    """A draw counts as half a win."""
    hit_percent: float


class _Person:
    def __init__(self, equipment: Equipment, luck: str) -> None:
        self.equipment, self.luck = equipment, Random(luck)
        self.slack = max(0.4, self.luck.gauss(1, FORM_SPREAD))
        self._phase_ms = self.luck.random() * FRAME_MS

    def frame_ms(self, ms: float, towards: Callable[[float], int]) -> float:
        """The time at which the frame before or after `ms` is drawn."""
        return self._phase_ms + towards((ms - self._phase_ms) / FRAME_MS) * FRAME_MS

    def delay_ms(self, least_ms: float, usual_ms: float) -> float:
        return least_ms + (usual_ms - least_ms) * self.slack * self.luck.gauss(1, 0.14) ** 2

    def instant_stamp(self, lit_ms: int) -> float:
        """The stamp of a press that followed a light with no reaction time at all."""
        drawn_ms = self.frame_ms(lit_ms - self.equipment.lead_ms, ceil)
        return drawn_ms + self.luck.gauss(self.equipment.delay_ms, JITTER_MS)

    def tap_error_ms(self, offset_ms: float, anticipated: float) -> float:
        lapses = self.luck.random() < tapper.LAPSES * self.slack
        spread_ms = tapper.TIMING_ERROR_MS * self.slack**2 * (3 if lapses else 1)
        late_ms = self.equipment.delay_ms + FRAME_MS / 2 - self.equipment.lead_ms - offset_ms
        return self.luck.gauss(late_ms * (1 - anticipated), sqrt(spread_ms**2 + JITTER_MS**2 + FRAME_MS**2 / 12))

    def calibrate(self) -> int:
        """Calibration gives no feedback, so nothing is anticipated while it runs."""
        return tap_offset.offset_for([self.tap_error_ms(0, 0) for _ in range(tap_offset.TAPS)])

    def click(self, path: tuple[dot.Leg, ...], radius: int, stamp: int) -> dot.Click | None:
        """A click at the dot, whose `path` reaches as far ahead as any frame has been drawn."""
        equipment, luck = self.equipment, self.luck
        by_touch = equipment.touch_screen is not None
        # A cursor is seen through the same late screen as the dot, so the delay cancels. A finger is seen at once.
        ahead_ms = (equipment.lead_ms - equipment.delay_ms) * (1 - ANTICIPATED) if by_touch else equipment.lead_ms
        aimed_ms = round(luck.gauss(stamp - FRAME_MS / 2 + ahead_ms, JITTER_MS))
        leg = next((leg for leg in reversed(path) if leg.at_ms <= aimed_ms), path[0])
        hand = aimer.AIM_ERROR * self.slack * (1 + leg.speed / dot.BASE_SPEED) / 2
        hand *= 1.5 if aimed_ms - leg.at_ms < aimer.SURPRISE_MS else 1
        spread = sqrt(hand**2 + equipment.finger_units**2 + SLOPPINESS * 4 * (radius**2 - dot.RADIUS**2))
        x, y = (luck.gauss(fine / dot.FINE, spread) for fine in dot.dot_at(path, aimed_ms))
        drawn_for_ms = round(self.frame_ms(stamp, floor)) + equipment.lead_ms
        age_ms = equipment.device.frame_age_ms(stamp, drawn_for_ms, equipment.lead_ms)
        return VIEWS["breakpoint"].action(Press(None, (x / dot.WIDTH, y / dot.HEIGHT), age_ms, by_touch))


class _Match:
    def __init__(self, game: str, seed: int, people: list[_Person]) -> None:
        self.rules = rules = CATALOG[game]
        options = traits_of(game).options(rules.version, touch=any(each.equipment.touch_screen for each in people))
        self.seed, self.people, self.state = seed, people, rules.start(Setup(rules.version, seed, 2, 0, options))
        self.hits = self.attempts = self._moves = 0

    def wait(self, to_ms: int) -> None:
        self._take(self.rules.advance(self.state, to_ms))

    def play(self, plan: dict[int, dict[int, object]]) -> None:
        """Make the actions of a plan, which holds them by stamp and then by seat."""
        for stamp in sorted(plan):
            self.wait(stamp)
            if self.state.over:
                return
            self._moves += 1
            moves = [Move(stamp, seat, self._moves, action) for seat, action in plan[stamp].items()]
            self._take(self.rules.apply(self.state, moves))

    def _take(self, step: Step[Any]) -> None:
        self.state = step.state
        for verdict in step.verdicts:
            if verdict.seat == 0 and verdict.hit is not None:
                self.hits += verdict.hit
                self.attempts += 1


@cache
def _course(seed: int) -> tuple[tuple[dot.Round, tuple[dot.Leg, ...]], ...]:
    """Each round of versus Breakpoint, with the dot's path in it. They depend on the seed alone."""
    rules, course = dot.Breakpoint(), []
    state = rules.start(Setup(rules.version, seed, 2))
    while not state.over:
        this = state.round
        legs: dict[int, dot.Leg] = {}
        for at_ms in (*range(this.lit_ms - 400, this.end_ms, dot.OLDEST_FRAME_MS), this.end_ms):
            state = rules.advance(state, at_ms).state
            legs |= {leg.at_ms: leg for leg in state.path}
        course.append((this, tuple(legs.values())))
    return tuple(course)


def _play_breakpoint(match: _Match) -> None:
    plan: dict[int, dict[int, object]] = {}
    for this, path in _course(match.seed):
        for seat, person in enumerate(match.people):
            reaction_ms = person.delay_ms(*aimer.REACTION_MS)
            stamp = round(person.instant_stamp(this.lit_ms) + reaction_ms)
            if person.luck.random() < aimer.FALSE_STARTS * person.slack:
                stamp = round(this.lit_ms - reaction_ms / 2)
            if (click := person.click(path, match.state.radius, stamp)) and stamp < this.end_ms:
                plan.setdefault(stamp, {})[seat] = click
    match.play(plan)
    match.wait(dot.VERSUS_MS)


def _play_pendulum(match: _Match) -> None:
    offsets_ms = [person.calibrate() if person.equipment.calibrated else 0 for person in match.people]
    for _ in pendulum.STAGES:
        plan: dict[int, dict[int, object]] = {}
        for seat, person in enumerate(match.people):
            stamp = match.state.stage.crossing_ms(1) + person.tap_error_ms(offsets_ms[seat], ANTICIPATED)
            plan.setdefault(round(stamp), {})[seat] = pendulum.Tap()
        match.play(plan)
        match.wait(match.state.stage_ends_ms)
    match.wait(match.state.ends_ms)


@cache
def _bursts(seed: int) -> list[list[groove.Tile]]:
    """The tiles of versus Groove Grid, by the beat on which they light. They depend on the seed alone."""
    rules, bursts = groove.Groove(), []
    state, at_ms = rules.start(Setup(rules.version, seed, 2)), 0
    while not state.over:
        at_ms = state.tempo.beat_ms(state.tempo.next_beat(at_ms + 1))
        state = rules.advance(state, at_ms).state
        if fresh := [tile for tile in state.tiles if tile.lit_ms == at_ms]:
            bursts.append(fresh)
    return bursts


def _play_groove(match: _Match) -> None:
    """A tile on a phone is many times a finger's scatter, so every device slips equally often."""
    plan: dict[int, dict[int, object]] = {}
    for seat, person in enumerate(match.people):
        free_ms = 0.0
        for tiles in _bursts(match.seed):
            stamp = max(free_ms, person.instant_stamp(tiles[0].lit_ms) + person.delay_ms(*striker.REACTION_MS))
            for tile in tiles:
                slips = person.luck.random() < striker.SLIPS * person.slack**2
                for cell in (tile.cell ^ 1, tile.cell) if slips else (tile.cell,):
                    gap_ms = person.delay_ms(*striker.GAP_MS)
                    if stamp < tile.until_ms + striker.GAP_MS[1]:
                        plan.setdefault(round(stamp), {})[seat] = groove.Strike(cell)
                        free_ms = stamp = stamp + gap_ms
    match.play(plan)
    match.wait(groove.VERSUS_MS)


GAMES = {"breakpoint": _play_breakpoint, "pendulum": _play_pendulum, "groove": _play_groove}


def duels(game: str, first: Equipment, second: Equipment, matches: int) -> Outcome:
    """Each seed is played twice, with the people changing places, so equal equipment wins exactly half."""
    wins = hits = attempts = 0.0
    for seed in range(matches // 2):
        for one, other in ("ab", "ba"):
            match = _Match(game, seed, [_Person(first, f"{seed}{one}"), _Person(second, f"{seed}{other}")])
            GAMES[game](match)
            own, theirs = match.rules.standings(match.state).scores
            wins += (own > theirs) + (own == theirs) / 2
            hits, attempts = hits + match.hits, attempts + match.attempts
    return Outcome(100 * wins / (matches // 2 * 2), 100 * hits / attempts)

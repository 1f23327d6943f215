"""Pendulum Hit's picture: the bob and its trail, the zone, and where each tap landed."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import cos, radians, sin

from msgspec.structs import replace

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation import keys as keyboard
from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views.sketch import Sketch, ease_out, fade, name_of, watching_several
from deadheat_client.presentation.views.view import EFFECT_MS, Cue, Guide, Key, Press, Scene, View
from deadheat_protocol.games.pendulum import AMPLITUDE, DEGREE, PASSES, STAGES, Mark, Stage, State, Tap
from deadheat_protocol.language import number, tr, tr_later
from deadheat_protocol.rules import Step, Verdict
from deadheat_protocol.text import figures
from deadheat_protocol.timing import NEVER

PERFECT_MS = 15
"""A hit this close is called perfect. It scores like any other."""
FLASH_MS = 600
TRAIL_MS = 180

_UPRIGHT = 520, 980
_BOB = 21
_ZONE_DEPTH = 30
_NIGHT = theme.mix(theme.BLACK, theme.NAVY, 0.75)
_TRAIL_STEP_MS = 30


class PendulumView(View[State, Tap]):
    accent = theme.GOLD
    foreseeable = True
    remembered_kinds = frozenset(["placed", "stage"])
    keys = (Key("pendulum.tap", tr_later("Tap"), keyboard.SPACE),)
    guide = Guide(
        tagline=tr_later("Watch. Wait. One tap."),
        controls=tr_later("Click, touch or press {keys}."),
        touch_controls=tr_later("Touch anywhere."),
        solo=(tr_later("Tap while the bob is in the green zone to clear the stage. There are ten."),),
        versus=(tr_later("You have one tap a stage. Make it as the bob crosses the zone's centre line."),),
        tips=(
            tr_later("Let one pass go by to learn the pace. The trail shows the speed."),
            tr_later("Go for the zone's centre line: later zones are not at the bottom of the swing."),
            tr_later("EARLY means wait a little longer next time, whichever way the bob was going."),
        ),
    )

    def paint(self, painter: Painter, rect: Rect, scene: Scene[State]) -> None:
        sketch, state = _Swing(painter, rect), scene.state
        own = () if watching_several(scene, len(state.seats)) else state.seats[scene.seat or 0].marks
        with painter.clipped(rect):
            painter.layer(rect, _backdrop)
            scene.breathe()
            sketch.part(_draw_progress, state.stage.number, tuple(_pip_colours(scene)), *_tally(scene))
            sketch.part(_draw_zone, state.stage, scene.now_ms < state.stage.closes_ms)
            scene.breathe()
            for mark in own:
                _draw_landing(sketch, scene, mark)
            _draw_bob(sketch, scene, own)
            for mark in own:
                _draw_call(sketch, scene, mark)
            _draw_placings(sketch, scene)
            if watching_several(scene, len(state.seats)):
                sketch.part(_draw_open_taps, tuple(seat.marks for seat in state.seats))

    def pointing_area(self, rect: Rect, seats: int) -> Rect:
        return rect

    def action(self, press: Press) -> Tap:
        return Tap()

    def cue(self, verdict: Verdict, seat: int | None) -> Cue | None:
        if verdict.kind == "stage":
            return "level"
        if verdict.timing_ms is None or seat not in (None, verdict.seat):
            return None
        return "miss" if not verdict.hit else "perfect" if abs(verdict.timing_ms) <= PERFECT_MS else "hit"

    def ends_ms(self, state: State) -> int | None:
        return state.ends_ms if len(state.seats) > 1 else None

    def summary(self, state: State) -> Sequence[tuple[str, str]]:
        stages = [
            (tr("Stage {number}", number=stage), figures.off_the_mark(error_ms))
            for stage, error_ms in enumerate(state.errors_ms, 1)
        ]
        return [(tr("Taps used"), str(state.seats[0].taps)), *stages]

    def for_audience(self, step: Step[State]) -> Step[State]:
        """Taps stay hidden until the stage ends, since an opponent who has yet to tap would know what to beat."""
        if len(step.state.seats) == 1:
            return step
        seats = tuple(replace(seat, marks=()) for seat in step.state.seats)
        return Step(replace(step.state, seats=seats), tuple(each for each in step.verdicts if each.timing_ms is None))

    def stages_cleared(self, state: State) -> int:
        return len(state.errors_ms)


class _Swing(Sketch):
    """Upright, the rod is longer and its angles are drawn smaller, so that the swing fills a phone."""

    def __init__(self, painter: Painter, rect: Rect) -> None:
        super().__init__(painter, rect, _UPRIGHT)
        self.pivot = self.middle, 140 if self.upright else 84
        self.length = 720 if self.upright else 440
        self.words_y = 420 if self.upright else 240
        self._narrowing = 0.3 if self.upright else 1

    def polar(self, angle: float, radius: float) -> Point:
        return _polar(self.pivot, angle * self._narrowing, radius)

    def band(self, angles: tuple[int, int], radii: tuple[int, int], colour: Colour, alpha: float = 1) -> None:
        """A piece of a ring round the pivot."""
        drawn = angles[0] * self._narrowing, angles[1] * self._narrowing
        outline = _outline(self.point(self.pivot), drawn, radii[0] * self.scale, radii[1] * self.scale)
        self.painter.polygon(outline, colour, alpha)


def _polar(pivot: Point, angle: float, radius: float) -> Point:
    turned = radians(angle / DEGREE)
    return pivot[0] + radius * sin(turned), pivot[1] + radius * cos(turned)


def _steps(start: float, end: float) -> list[float]:
    """Angles about a degree apart."""
    pieces = int(abs(end - start)) // DEGREE + 1
    return [start + (end - start) * piece / pieces for piece in range(pieces + 1)]


@lru_cache(maxsize=16)
def _outline(pivot: Point, angles: tuple[float, float], inner: float, outer: float) -> tuple[Point, ...]:
    steps = _steps(*angles)
    return *(_polar(pivot, step, inner) for step in steps), *(_polar(pivot, step, outer) for step in reversed(steps))


def _backdrop(painter: Painter) -> None:
    sketch = _Swing(painter, painter.area)
    painter.gradient(sketch.rect, theme.BLACK, theme.NAVY)
    track = [sketch.point(sketch.polar(angle, sketch.length)) for angle in _steps(-AMPLITUDE, AMPLITUDE)]
    painter.stroke(track, theme.LINE, 2 * sketch.scale)
    for angle in range(-AMPLITUDE, AMPLITUDE + 1, 5 * DEGREE // 2):
        long = angle % (15 * DEGREE) == 0
        ends = sketch.polar(angle, sketch.length + 62), sketch.polar(angle, sketch.length + (76 if long else 68))
        sketch.line(*ends, theme.mix(theme.LINE, theme.MUTED, 0.4 * long), 1 + long)
    sketch.glow(sketch.pivot, 70, theme.GOLD, 0.35)


def _draw_progress(sketch: _Swing, stage: int, pips: tuple[Colour, ...], label: str, value: int) -> None:
    sketch.text(tr("STAGE"), (24, 24), 14, theme.MUTED, "midleft")
    sketch.text(f"{stage}/{len(STAGES)}", (24, 54), 34, theme.GOLD, "midleft", glow=True)
    for index, colour in enumerate(pips):
        pip = Rect(sketch.middle - 177 + 36 * index, 96 if sketch.upright else 22, 30, 6)
        if colour == theme.RED:
            sketch.painter.shape(icons.CROSS, sketch.point(pip.center), 9 * sketch.scale, colour)
        else:
            sketch.bar(pip, colour)
    sketch.text(label, (sketch.width - 24, 24), 14, theme.MUTED, "midright")
    sketch.text(str(value), (sketch.width - 24, 54), 34, theme.CYAN, "midright", glow=True)


def _tally(scene: Scene[State]) -> tuple[str, int]:
    if len(scene.state.seats) == 1:
        return tr("TAPS"), scene.state.seats[0].taps
    return tr("PASSES LEFT"), max(0, PASSES - scene.state.stage.pass_at(max(0, scene.now_ms)))


def _pip_colours(scene: Scene[State]) -> list[Colour]:
    """A colour for each stage: green if the player hit, red if they missed or never tapped, and grey if that is not
    known.
    """
    state = scene.state
    past = [theme.GREEN] * len(state.errors_ms) if len(state.seats) == 1 else _versus_pips(scene)
    playing = [theme.GOLD] * (state.stage.number - len(past))
    return [*past, *playing, *[theme.LINE] * (len(STAGES) - state.stage.number)]


def _versus_pips(scene: Scene[State]) -> list[Colour]:
    state, verdicts = scene.state, [*scene.remembered, *scene.verdicts]
    # The last stage is the only one that can be over without another having begun.
    scored = state.stage.number - (not state.over and state.stage_ends_ms != NEVER)
    seen = {verdict.detail[0] - 1 for verdict in verdicts if verdict.kind == "stage"} | {state.stage.number}
    hits = {verdict.id for verdict in verdicts if verdict.kind == "placed" and verdict.detail[2]}
    pips = []
    for stage in range(1, scored + 1):
        if scene.seat is None or stage not in seen:
            pips.append(theme.MUTED)
        else:
            pips.append(theme.GREEN if f"placed{stage}.{scene.seat}" in hits else theme.RED)
    return pips


def _draw_zone(sketch: _Swing, stage: Stage, is_open: bool) -> None:
    centre, half = stage.zone_side * stage.swing.centre, stage.swing.half_width
    angles, inner, outer = (centre - half, centre + half), sketch.length - _ZONE_DEPTH, sketch.length + _ZONE_DEPTH
    colour = theme.GREEN if is_open else theme.dim(theme.MUTED, 0.6)
    glows = 1 + half // (3 * DEGREE)
    for index in range(glows + 1):
        sketch.glow(sketch.polar(centre + 0.85 * half * (2 * index / glows - 1), sketch.length), 90, colour, 0.2)
    sketch.band(angles, (inner, outer), colour, 0.16)
    for radius in (inner, outer):
        sketch.band(angles, (radius - 1, radius + 1), colour)
    for angle in angles:
        sketch.line(sketch.polar(angle, inner), sketch.polar(angle, outer), colour, 2)
    sketch.line(
        sketch.polar(centre, inner - 8), sketch.polar(centre, outer + 8), theme.mix(colour, theme.WHITE, 0.7), 2
    )


def _draw_bob(sketch: _Swing, scene: Scene[State], own: Sequence[Mark]) -> None:
    stage, now_ms = scene.state.stage, max(0, min(scene.now_ms, scene.state.ends_ms))
    colour = theme.CYAN
    for mark in own:
        # The flash fades in a few steps, because every shade of a glow is a sprite.
        flash = round(4 * fade(scene.now_ms - mark.stamp, FLASH_MS, FLASH_MS / 3)) / 4
        colour = theme.mix(colour, theme.GREEN if mark.hit else theme.RED, flash)
    angles = [stage.angle(max(0, now_ms - age_ms)) for age_ms in range(0, TRAIL_MS + 1, _TRAIL_STEP_MS)]
    trail = [
        sketch.polar(new + (old - new) * third / 3, sketch.length)
        for new, old in pairwise(angles)
        for third in range(3)
    ]
    for piece, at in enumerate(trail):
        sketch.glow(at, _BOB * 1.4, colour, 0.45 * fade(piece, len(trail)))
    sketch.line(sketch.pivot, trail[0], theme.mix(theme.MUTED, colour, 0.3), 3)
    sketch.disc(sketch.pivot, 11, theme.GOLD)
    sketch.disc(sketch.pivot, 6, theme.BLACK)
    sketch.orb(trail[0], _BOB, colour)


def _shown(scene: Scene[State], mark: Mark) -> float:
    """A tap stays on show until the stage ends or, after a solo miss, until the swing is finished."""
    ready_ms = scene.state.seats[scene.seat or 0].ready_ms
    return 1.0 if ready_ms == NEVER else fade(scene.now_ms - mark.stamp, ready_ms - mark.stamp, 150)


def _draw_landing(sketch: _Swing, scene: Scene[State], mark: Mark) -> None:
    """The ghost of the bob at the tap and, for a miss, the arc by which it fell short of the zone."""
    if not (alpha := _shown(scene, mark)):
        return
    stage, at, age_ms = scene.state.stage, sketch.polar(mark.angle, sketch.length), scene.now_ms - mark.stamp
    colour = theme.GREEN if mark.hit else theme.RED
    faded = theme.mix(_NIGHT, colour, alpha)
    sketch.disc(at, _BOB, faded, 2)
    sketch.line(at, sketch.polar(mark.angle, sketch.length + 52), faded, 2)
    if not mark.hit:
        centre, half = stage.zone_side * stage.swing.centre, stage.swing.half_width
        edge = max(centre - half, min(centre + half, mark.angle))
        sketch.band((edge, mark.angle), (sketch.length + 40, sketch.length + 48), colour, alpha)
    elif strength := fade(age_ms, FLASH_MS):
        sketch.disc(at, _BOB + 90 * ease_out(age_ms / FLASH_MS), theme.mix(_NIGHT, colour, strength), 3)


def _draw_call(sketch: _Swing, scene: Scene[State], mark: Mark) -> None:
    alpha = _shown(scene, mark)
    if not mark.hit:
        call, detail, colour = (
            tr("EARLY") if mark.error_ms < 0 else tr("LATE"),
            tr("by {ms} ms", ms=abs(mark.error_ms)),
            theme.RED,
        )
    elif abs(mark.error_ms) <= PERFECT_MS:
        call, detail, colour = tr("PERFECT"), figures.off_the_mark(mark.error_ms), theme.GOLD
    else:
        call, detail, colour = tr("HIT"), figures.off_the_mark(mark.error_ms), theme.GREEN
    sketch.text(call, (sketch.middle, sketch.words_y + 50), 56, colour, glow=True, alpha=alpha, width=sketch.width - 32)
    sketch.text(detail, (sketch.middle, sketch.words_y + 100), 24, colour, alpha=alpha)
    for verdict in scene.verdicts:
        if verdict.at_ms == mark.stamp and verdict.kind == "hit" and verdict.points:
            age_ms = scene.now_ms - verdict.at_ms
            y = sketch.words_y - 4 - 40 * ease_out(min(1.0, age_ms / 1000))
            sketch.text(f"+{number(verdict.points)}", (sketch.middle, y), 24, theme.TEXT, alpha=fade(age_ms, 1000, 400))


def _draw_placings(sketch: _Swing, scene: Scene[State]) -> None:
    """Everyone's tap in the stage that has just ended, against its zone. They give way to the player's next tap."""
    placings = [verdict for verdict in scene.verdicts if verdict.kind == "placed"]
    if not placings or (scene.seat is not None and scene.state.seats[scene.seat].marks):
        return
    placings = [verdict for verdict in placings if verdict.at_ms == placings[-1].at_ms]
    alpha = fade(scene.now_ms - placings[0].at_ms, EFFECT_MS, 300)
    stage, names = scene.state.stage, tuple(name_of(scene, verdict.seat) for verdict in placings)
    ended = stage.number - (stage.start_ms == placings[0].at_ms)
    sketch.part(_draw_table, ended, tuple(zip(placings, names, strict=True)), alpha)


def _draw_table(sketch: _Swing, ended: int, named: tuple[tuple[Verdict, str], ...], alpha: float) -> None:
    placings = sorted(named, key=lambda each: (-each[0].points, abs(each[0].detail[1])))
    centre, half = placings[0][0].detail[3:]
    rim = sketch.length - _ZONE_DEPTH - 14
    sketch.band((centre - half, centre + half), (rim - 76, rim), theme.GOLD, 0.12 * alpha)
    sketch.band((centre - half, centre + half), (rim - 2, rim + 1), theme.GOLD, alpha)
    sketch.line(sketch.polar(centre, rim - 76), sketch.polar(centre, rim), theme.mix(_NIGHT, theme.GOLD, alpha))
    top = sketch.words_y - 12 * len(placings)
    # The rod swings behind the table.
    table = sketch.box((sketch.middle - 212, top - 40, 424, 24 * len(placings) + 34))
    sketch.painter.wash(table, theme.PANEL, 0.88 * alpha)
    sketch.text(
        tr("STAGE {number}", number=ended), (sketch.middle - 198, top - 24), 14, theme.GOLD, "midleft", alpha=alpha
    )
    for place, (verdict, name) in reversed([*enumerate(placings)]):
        x, y = sketch.middle - 190, top + 24 * place
        angle, error_ms, hit = verdict.detail[:3]
        colour, pin = sketch.painter.seat_colour(verdict.seat), sketch.polar(angle, rim - 16 - 16 * (place % 4))
        sketch.line(pin, sketch.polar(angle, rim + 6), theme.mix(_NIGHT, colour, alpha), 2)
        sketch.seat(verdict.seat, pin, 8, alpha)
        sketch.seat(verdict.seat, (x, y), 8, alpha)
        sketch.text(name, (x + 18, y), 17, colour, "midleft", alpha=alpha, width=150)
        sketch.text(
            figures.off_the_mark(error_ms),
            (x + 304, y),
            17,
            theme.TEXT if hit else theme.RED,
            "midright",
            alpha=alpha,
            width=130,
        )
        points = f"+{number(verdict.points)}" if hit else tr("miss")
        sketch.text(points, (x + 386, y), 17, theme.GOLD if hit else theme.RED, "midright", alpha=alpha, width=76)


def _draw_open_taps(sketch: _Swing, marks_by_seat: tuple[tuple[Mark, ...], ...]) -> None:
    """A replay shows each tap as it is made."""
    for index, marks in enumerate(marks_by_seat):
        for mark in marks:
            pin, y = (
                sketch.polar(mark.angle, sketch.length + 46 + 16 * (index % 4)),
                sketch.height - 26 - 24 * (len(marks_by_seat) - 1 - index),
            )
            sketch.line(sketch.polar(mark.angle, sketch.length), pin, sketch.painter.seat_colour(index), 2)
            sketch.seat(index, pin, 8)
            sketch.seat(index, (32, y), 7)
            sketch.text(
                figures.off_the_mark(mark.error_ms), (48, y), 16, theme.GREEN if mark.hit else theme.RED, "midleft"
            )

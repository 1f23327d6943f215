"""Pendulum Hit's picture: the bob and its trail, the zone, and where each tap landed."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import cos, radians, sin

import pygame

from deadheat_client.window import paint, theme
from deadheat_client.window.theme import Colour
from deadheat_client.window.views.sketch import MIDDLE, WIDTH, Sketch, ease_out, fade, name_of, watching_several
from deadheat_client.window.views.view import EFFECT_MS, Cue, Guide, Key, Press, Scene, View
from deadheat_protocol.games.pendulum import AMPLITUDE, DEGREE, PASSES, STAGES, Mark, State, Tap
from deadheat_protocol.rules import Verdict
from deadheat_protocol.timeline import NEVER

PERFECT_MS = 15
"""A hit this close is called perfect. It scores like any other."""
FLASH_MS = 600
TRAIL_MS = 180

_PIVOT = (MIDDLE, 84)
_LENGTH = 440
_BOB = 21
_ZONE_DEPTH = 30
_NIGHT = theme.mix(theme.BLACK, theme.NAVY, 0.75)
_TRAIL_STEP_MS = 30
_SUPERSAMPLE = 2


class PendulumView(View[State, Tap]):
    accent = theme.GOLD
    keys = (Key("pendulum.tap", "Tap", pygame.KSCAN_SPACE),)
    guide = Guide(
        tagline="Watch. Wait. One tap.",
        controls="Click, touch or press the tap key.",
        solo=(
            "Tap while the bob is in the green zone to clear the stage. There are ten.",
            "A miss shows whether you were early or late, and you try again.",
            "Fewer tries and smaller errors score more.",
        ),
        versus=(
            "You have one tap a stage, on any of three passes. Nobody sees it until the stage ends.",
            "A hit scores 1,000 for each opponent who was further from the centre line, or missed.",
            "Up to 99 more for precision settles ties.",
        ),
        tips=(
            "Let one pass go by to learn the pace. The trail shows the speed.",
            "Go for the zone's centre line: later zones are not at the bottom of the swing.",
            "EARLY means wait a little longer next time, whichever way the bob was going.",
        ),
    )

    def draw(self, surface: pygame.Surface, rect: pygame.Rect, scene: Scene[State]) -> None:
        sketch, state = Sketch(surface, rect), scene.state
        own = () if watching_several(scene, len(state.seats)) else state.seats[scene.seat or 0].marks
        with sketch.clipped(rect):
            surface.blit(_backdrop(rect.size), rect)
            scene.breathe()
            _draw_progress(sketch, scene)
            _draw_zone(sketch, scene)
            scene.breathe()
            for mark in own:
                _draw_landing(sketch, scene, mark)
            _draw_bob(sketch, scene, own)
            for mark in own:
                _draw_call(sketch, scene, mark)
            _draw_placings(sketch, scene)
            if watching_several(scene, len(state.seats)):
                _draw_open_taps(sketch, state)

    def play_area(self, rect: pygame.Rect, seats: int) -> pygame.Rect:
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
        stages = [(f"Stage {number}", _signed(error_ms)) for number, error_ms in enumerate(state.errors_ms, 1)]
        return [("Taps used", str(state.seats[0].taps)), *stages]


def _signed(error_ms: int) -> str:
    return f"{abs(error_ms)} ms {'early' if error_ms < 0 else 'late'}" if error_ms else "dead on"


def _polar(angle: float, radius: float) -> tuple[float, float]:
    turned = radians(angle / DEGREE)
    return _PIVOT[0] + radius * sin(turned), _PIVOT[1] + radius * cos(turned)


def _arc(start: int, end: int, radius: float) -> list[tuple[float, float]]:
    pieces = abs(end - start) // DEGREE + 1
    return [_polar(start + (end - start) * piece / pieces, radius) for piece in range(pieces + 1)]


@lru_cache(maxsize=4)
def _backdrop(size: tuple[int, int]) -> pygame.Surface:
    image = pygame.Surface(size)
    sketch = Sketch(image, image.get_rect())
    paint.gradient(image, sketch.rect, theme.BLACK, theme.NAVY)
    track = [sketch.point(at) for at in _arc(-AMPLITUDE, AMPLITUDE, _LENGTH)]
    paint.stroke(image, track, theme.LINE, 2 * sketch.scale)
    for angle in range(-AMPLITUDE, AMPLITUDE + 1, 5 * DEGREE // 2):
        long = angle % (15 * DEGREE) == 0
        colour = theme.mix(theme.LINE, theme.MUTED, 0.4 * long)
        sketch.line(_polar(angle, _LENGTH + 62), _polar(angle, _LENGTH + (76 if long else 68)), colour, 1 + long)
    sketch.glow(_PIVOT, 70, theme.GOLD, 0.35)
    return image


@lru_cache(maxsize=16)
def _band_sprite(
    angles: tuple[int, int], radii: tuple[int, int], scale: float, colour: Colour
) -> tuple[pygame.Surface, tuple[float, float]]:
    """A smooth piece of a ring round the pivot, and its top left corner in the sketch's units."""
    outline = _arc(*angles, radii[0]) + _arc(*angles, radii[1])[::-1]
    left, top = min(x for x, _ in outline) - 2, min(y for _, y in outline) - 2
    fine = [((x - left) * scale * _SUPERSAMPLE, (y - top) * scale * _SUPERSAMPLE) for x, y in outline]
    size = [int(max(axis)) // _SUPERSAMPLE + 2 for axis in zip(*fine, strict=True)]
    large = pygame.Surface([side * _SUPERSAMPLE for side in size], pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.polygon(large, colour, fine)
    return pygame.transform.smoothscale(large, size), (left, top)


def _band(sketch: Sketch, angles: tuple[int, int], radii: tuple[int, int], colour: Colour, alpha: float = 1) -> None:
    sprite, corner = _band_sprite(angles, radii, sketch.scale, colour)
    sprite.set_alpha(round(255 * alpha))
    sketch.surface.blit(sprite, [round(side) for side in sketch.point(corner)])


def _draw_progress(sketch: Sketch, scene: Scene[State]) -> None:
    state, stage = scene.state, scene.state.stage
    sketch.text("STAGE", (24, 24), 14, theme.MUTED, "midleft")
    sketch.text(f"{stage.number}/{len(STAGES)}", (24, 54), 34, theme.GOLD, "midleft", glow=True)
    for index in range(len(STAGES)):
        done = index < max(stage.number - 1, len(state.errors_ms))
        colour = theme.GREEN if done else theme.GOLD if index == stage.number - 1 else theme.LINE
        sketch.bar((MIDDLE - 177 + 36 * index, 22, 30, 6), colour)
    if len(state.seats) == 1:
        label, value = "TAPS", str(state.seats[0].taps)
    else:
        label, value = "PASSES LEFT", str(max(0, PASSES - stage.pass_at(max(0, scene.now_ms))))
    sketch.text(label, (WIDTH - 24, 24), 14, theme.MUTED, "midright")
    sketch.text(value, (WIDTH - 24, 54), 34, theme.CYAN, "midright", glow=True)


def _draw_zone(sketch: Sketch, scene: Scene[State]) -> None:
    stage = scene.state.stage
    centre, half = stage.zone_side * stage.swing.centre, stage.swing.half_width
    angles, inner, outer = (centre - half, centre + half), _LENGTH - _ZONE_DEPTH, _LENGTH + _ZONE_DEPTH
    colour = theme.GREEN if scene.now_ms < stage.closes_ms else theme.dim(theme.MUTED, 0.6)
    glows = 1 + half // (3 * DEGREE)
    for index in range(glows + 1):
        sketch.glow(_polar(centre + 0.85 * half * (2 * index / glows - 1), _LENGTH), 90, colour, 0.2)
    _band(sketch, angles, (inner, outer), colour, 0.16)
    for radius in (inner, outer):
        _band(sketch, angles, (radius - 1, radius + 1), colour)
    for angle in angles:
        sketch.line(_polar(angle, inner), _polar(angle, outer), colour, 2)
    sketch.line(_polar(centre, inner - 8), _polar(centre, outer + 8), theme.mix(colour, theme.WHITE, 0.7), 2)


def _draw_bob(sketch: Sketch, scene: Scene[State], own: Sequence[Mark]) -> None:
    stage, now_ms = scene.state.stage, max(0, min(scene.now_ms, scene.state.ends_ms))
    colour = theme.CYAN
    for mark in own:
        # In steps, because every shade of a glow is a sprite.
        flash = round(4 * fade(scene.now_ms - mark.stamp, FLASH_MS, FLASH_MS / 3)) / 4
        colour = theme.mix(colour, theme.GREEN if mark.hit else theme.RED, flash)
    angles = [stage.angle(max(0, now_ms - age_ms)) for age_ms in range(0, TRAIL_MS + 1, _TRAIL_STEP_MS)]
    trail = [_polar(new + (old - new) * third / 3, _LENGTH) for new, old in pairwise(angles) for third in range(3)]
    for piece, at in enumerate(trail):
        sketch.glow(at, _BOB * 1.4, colour, 0.45 * fade(piece, len(trail)))
    sketch.line(_PIVOT, trail[0], theme.mix(theme.MUTED, colour, 0.3), 3)
    sketch.disc(_PIVOT, 11, theme.GOLD)
    sketch.disc(_PIVOT, 6, theme.BLACK)
    sketch.orb(trail[0], _BOB, colour)


def _shown(scene: Scene[State], mark: Mark) -> float:
    """A tap stays on show until the stage ends or, after a solo miss, until the swing is finished."""
    ready_ms = scene.state.seats[scene.seat or 0].ready_ms
    return 1.0 if ready_ms == NEVER else fade(scene.now_ms - mark.stamp, ready_ms - mark.stamp, 150)


def _draw_landing(sketch: Sketch, scene: Scene[State], mark: Mark) -> None:
    """The ghost of the bob at the tap and, for a miss, the arc by which it fell short of the zone."""
    if not (alpha := _shown(scene, mark)):
        return
    stage, at, age_ms = scene.state.stage, _polar(mark.angle, _LENGTH), scene.now_ms - mark.stamp
    colour = theme.GREEN if mark.hit else theme.RED
    faded = theme.mix(_NIGHT, colour, alpha)
    sketch.disc(at, _BOB, faded, 2)
    sketch.line(at, _polar(mark.angle, _LENGTH + 52), faded, 2)
    if not mark.hit:
        centre, half = stage.zone_side * stage.swing.centre, stage.swing.half_width
        edge = max(centre - half, min(centre + half, mark.angle))
        _band(sketch, (edge, mark.angle), (_LENGTH + 40, _LENGTH + 48), colour, alpha)
    elif strength := fade(age_ms, FLASH_MS):
        sketch.disc(at, _BOB + 90 * ease_out(age_ms / FLASH_MS), theme.mix(_NIGHT, colour, strength), 3)


def _draw_call(sketch: Sketch, scene: Scene[State], mark: Mark) -> None:
    alpha = _shown(scene, mark)
    if not mark.hit:
        call, detail, colour = "EARLY" if mark.error_ms < 0 else "LATE", f"by {abs(mark.error_ms)} ms", theme.RED
    elif abs(mark.error_ms) <= PERFECT_MS:
        call, detail, colour = "PERFECT", _signed(mark.error_ms), theme.GOLD
    else:
        call, detail, colour = "HIT", _signed(mark.error_ms), theme.GREEN
    sketch.text(call, (MIDDLE, 290), 56, colour, glow=True, alpha=alpha)
    sketch.text(detail, (MIDDLE, 340), 24, colour, alpha=alpha)
    for verdict in scene.verdicts:
        if verdict.at_ms == mark.stamp and verdict.kind == "hit" and verdict.points:
            age_ms = scene.now_ms - verdict.at_ms
            y = 236 - 40 * ease_out(min(1.0, age_ms / 1000))
            sketch.text(f"+{verdict.points:,}", (MIDDLE, y), 24, theme.TEXT, alpha=fade(age_ms, 1000, 400))


def _draw_placings(sketch: Sketch, scene: Scene[State]) -> None:
    """Everyone's tap in the stage that has just ended, against its zone. They give way to the player's next tap."""
    placings = [verdict for verdict in scene.verdicts if verdict.kind == "placed"]
    if not placings or (scene.seat is not None and scene.state.seats[scene.seat].marks):
        return
    placings = [verdict for verdict in placings if verdict.at_ms == placings[-1].at_ms]
    placings.sort(key=lambda verdict: (-verdict.points, abs(verdict.detail[1])))
    alpha = fade(scene.now_ms - placings[0].at_ms, EFFECT_MS, 300)
    centre, half = placings[0].detail[3:]
    rim = _LENGTH - _ZONE_DEPTH - 14
    _band(sketch, (centre - half, centre + half), (rim - 76, rim), theme.GOLD, 0.12 * alpha)
    _band(sketch, (centre - half, centre + half), (rim - 2, rim + 1), theme.GOLD, alpha)
    sketch.line(_polar(centre, rim - 76), _polar(centre, rim), theme.mix(_NIGHT, theme.GOLD, alpha))
    stage, top = scene.state.stage, 240 - 12 * len(placings)
    ended = stage.number - (stage.start_ms == placings[0].at_ms)
    # The rod swings behind the table.
    table = sketch.box((MIDDLE - 212, top - 40, 424, 24 * len(placings) + 34))
    paint.wash(sketch.surface, table, theme.PANEL, 0.88 * alpha)
    sketch.text(f"STAGE {ended}", (MIDDLE - 198, top - 24), 14, theme.GOLD, "midleft", alpha=alpha)
    for place, verdict in reversed([*enumerate(placings)]):
        x, y = MIDDLE - 190, top + 24 * place
        angle, error_ms, hit = verdict.detail[:3]
        colour, pin = theme.SEAT_COLOURS[verdict.seat], _polar(angle, rim - 16 - 16 * (place % 4))
        sketch.line(pin, _polar(angle, rim + 6), theme.mix(_NIGHT, colour, alpha), 2)
        sketch.seat(verdict.seat, pin, 8, alpha)
        sketch.seat(verdict.seat, (x, y), 8, alpha)
        sketch.text(name_of(scene, verdict.seat), (x + 18, y), 17, colour, "midleft", alpha=alpha, width=150)
        sketch.text(_signed(error_ms), (x + 304, y), 17, theme.TEXT if hit else theme.RED, "midright", alpha=alpha)
        points = f"+{verdict.points:,}" if hit else "miss"
        sketch.text(points, (x + 386, y), 17, theme.GOLD if hit else theme.RED, "midright", alpha=alpha)


def _draw_open_taps(sketch: Sketch, state: State) -> None:
    """A spectator sees each tap as it is made."""
    for index, seat in enumerate(state.seats):
        for mark in seat.marks:
            pin, y = _polar(mark.angle, _LENGTH + 46 + 16 * (index % 4)), 614 - 24 * (len(state.seats) - 1 - index)
            sketch.line(_polar(mark.angle, _LENGTH), pin, theme.SEAT_COLOURS[index], 2)
            sketch.seat(index, pin, 8)
            sketch.seat(index, (32, y), 7)
            sketch.text(_signed(mark.error_ms), (48, y), 16, theme.GREEN if mark.hit else theme.RED, "midleft")

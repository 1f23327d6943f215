"""Breakpoint's picture: a glowing dot in a neon arena, under the four statistics."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from deadheat_client.window import paint, text, theme
from deadheat_client.window.views.sketch import MIDDLE, Layout, Sketch, ease_out, fade, name_of, watching_several
from deadheat_client.window.views.view import Cue, Guide, Key, Press, Scene, View
from deadheat_protocol.games.breakpoint import (
    FINE,
    HEIGHT,
    OLDEST_FRAME_MS,
    RADIUS,
    WIDTH,
    Click,
    Seat,
    State,
    dot_at,
    speed_percent,
)
from deadheat_protocol.rules import Verdict
from deadheat_protocol.timeline import NEVER

MESSAGE_MS = 1500
RING_MS = 450
FLASH_MS = 200
HOVER_GROWTH = 1.15

_ZOOM = 1.25
_ARENA = _LEFT, _TOP, _ACROSS, _DOWN = (20, 64, WIDTH * _ZOOM, HEIGHT * _ZOOM)
_FLOOR = (7, 11, 26)
_DIM_DOT = (22, 52, 78)

_CALLS = {
    "perfect": ("PERFECT HIT!", theme.GOLD),
    "great": ("GREAT HIT!", theme.GREEN),
    "good": ("GOOD HIT", theme.CYAN),
    "miss": ("MISS!", theme.RED),
    "false_start": ("FALSE START!", theme.RED),
    "slow": ("TOO SLOW", theme.MUTED),
}
_CUES: dict[str, Cue] = {"perfect": "perfect", "great": "hit", "good": "hit", "miss": "miss", "false_start": "miss"}


class BreakpointView(View[State, Click]):
    accent = theme.GREEN
    cursor = pygame.SYSTEM_CURSOR_CROSSHAIR
    keys = (
        Key("breakpoint.click", "Click", pygame.KSCAN_Z),
        Key("breakpoint.other_click", "Click (second key)", pygame.KSCAN_X),
    )
    guide = Guide(
        tagline="Track the dot. Click it first.",
        controls="Aim with the pointer. Either mouse button, a touch or a click key fires.",
        solo=(
            "Hit the dot within 200 ms of your last hit for 150, within 400 ms for 100, or later for 50.",
            "Each hit in a streak adds 10 more. A miss ends the streak.",
            "Every 10 hits is a new level, and a faster dot.",
        ),
        versus=(
            "Follow the dim dot, and click when it lights. You have one click a round.",
            "The earliest hit earns 50 more. Clicking while it is dim wastes the round.",
            "The highest score after 60 seconds wins.",
        ),
        tips=(
            "Aim at the middle of the dot, not its edge.",
            "Wait where it will come off the wall, and learn how it rebounds.",
            "Stay calm: at first, being sure is worth more than being quick.",
            "Grow a streak while the dot is still slow, then chase the speed bonus.",
        ),
    )

    def draw(self, surface: pygame.Surface, rect: pygame.Rect, scene: Scene[State]) -> None:
        sketch, state = Sketch(surface, rect), scene.state
        calls = {verdict.seat: verdict for verdict in scene.verdicts if verdict.kind in _CALLS}
        own = None if watching_several(scene, len(state.seats)) else calls.get(scene.seat or 0)
        with sketch.clipped(rect):
            surface.blit(_backdrop(rect.size), rect)
            scene.breathe()
            _draw_statistics(sketch, scene)
            scene.breathe()
            with sketch.clipped(sketch.box(_ARENA)):
                if own and own.hit is not None and not scene.reduced_flashing:
                    _draw_flash(sketch, own, scene.now_ms)
                scene.breathe()
                _draw_level(sketch, scene)
                if own:
                    _draw_message(sketch, own, scene.now_ms)
                if len(state.seats) > 1:
                    _draw_round(sketch, scene, calls)
                for verdict in scene.verdicts:
                    if verdict.hit is not None:
                        _draw_click(sketch, scene, verdict)
                if scene.now_ms >= 0 or len(state.seats) > 1:
                    _draw_dot(sketch, scene)
                for seat, share in enumerate(scene.pointers):
                    if share and seat != scene.seat:
                        sketch.pointer(seat, _ARENA, share)

    def play_area(self, rect: pygame.Rect, seats: int) -> pygame.Rect:
        return Layout(rect).box(_ARENA)

    def action(self, press: Press) -> Click | None:
        if press.pointer is None or not all(0 <= share <= 1 for share in press.pointer):
            return None
        x, y = press.pointer
        return Click(round(x * WIDTH), round(y * HEIGHT), max(0, min(OLDEST_FRAME_MS, press.frame_age_ms)))

    def cue(self, verdict: Verdict, seat: int | None) -> Cue | None:
        if verdict.kind == "level":
            return "level"
        return _CUES.get(verdict.kind) if seat in (None, verdict.seat) else None

    def ends_ms(self, state: State) -> int | None:
        return None if state.ends_ms == NEVER else state.ends_ms

    def summary(self, state: State) -> Sequence[tuple[str, str]]:
        seat = state.seats[0]
        return (
            ("Level", str(state.level)),
            ("Best streak", str(seat.best_streak)),
            ("Hits", f"{seat.hits} of {seat.clicks}"),
        )


@lru_cache(maxsize=4)
def _backdrop(size: tuple[int, int]) -> pygame.Surface:
    image = pygame.Surface(size)
    sketch = Sketch(image, image.get_rect())
    arena, grid = sketch.box(_ARENA), theme.mix(_FLOOR, theme.LINE, 0.22)
    paint.gradient(image, sketch.rect, theme.BLACK, theme.NAVY)
    image.fill(_FLOOR, arena)
    for x in range(50, WIDTH, 50):
        image.fill(grid, (arena.x + arena.w * x // WIDTH, arena.y, 1, arena.h))
    for y in range(50, HEIGHT, 50):
        image.fill(grid, (arena.x, arena.y + arena.h * y // HEIGHT, arena.w, 1))
    tube = max(1, round(2 * sketch.scale))
    paint.neon_frame(image, arena.inflate(2 * tube, 2 * tube), theme.GREEN, tube, 3 * tube, 18 * sketch.scale)
    return image


def _spot(x: float, y: float) -> tuple[float, float]:
    """A place in the arena, in the sketch's units."""
    return _LEFT + x * _ZOOM, _TOP + y * _ZOOM


def _accuracy(seat: Seat) -> str:
    return f"{round(100 * seat.hits / seat.clicks) if seat.clicks else 100}%"


def _draw_statistics(sketch: Sketch, scene: Scene[State]) -> None:
    seats = scene.state.seats
    if watching_several(scene, len(seats)):
        step = (_ACROSS + 8) / len(seats)
        for index, seat in enumerate(seats):
            left = _LEFT + index * step
            sketch.panel((left, 6, step - 8, 44))
            sketch.seat(index, (left + 17, 28), 8)
            sketch.text(f"streak {seat.streak}", (left + 32, 19), 13, theme.TEXT, "midleft")
            sketch.text(f"{_accuracy(seat)} hit", (left + 32, 37), 13, theme.MUTED, "midleft")
        return
    seat, step = seats[scene.seat or 0], (_ACROSS + 12) / 4
    cards = (
        ("SCORE", f"{seat.score:,}", theme.GREEN),
        ("STREAK", str(seat.streak), theme.CYAN),
        ("BEST STREAK", str(seat.best_streak), theme.GOLD),
        ("ACCURACY", _accuracy(seat), theme.TEXT),
    )
    for index, (label, value, colour) in enumerate(cards):
        left = _LEFT + index * step
        sketch.panel((left, 6, step - 12, 44))
        sketch.text(label, (left + 14, 28), 14, theme.MUTED, "midleft")
        sketch.text(value, (left + step - 26, 28), 26, colour, "midright")


def _draw_flash(sketch: Sketch, verdict: Verdict, now_ms: int) -> None:
    if strength := fade(now_ms - verdict.at_ms, FLASH_MS):
        paint.flash(sketch.surface, sketch.box(_ARENA), theme.GREEN if verdict.hit else theme.RED, 0.16 * strength)


def _draw_level(sketch: Sketch, scene: Scene[State]) -> None:
    level = scene.state.level
    sketch.panel((_LEFT + 14, _TOP + 14, 176, 32), theme.BLACK, theme.dim(theme.GREEN, 0.6))
    sketch.text(f"LEVEL {level}", (_LEFT + 26, _TOP + 30), 16, theme.GREEN, "midleft")
    sketch.text(f"{speed_percent(level) / 100:.1f}x", (_LEFT + 178, _TOP + 30), 16, theme.CYAN, "midright")
    for verdict in scene.verdicts:
        if verdict.kind == "level":
            sketch.banner("LEVEL UP!", (MIDDLE, _TOP + _DOWN / 2), 84, theme.GOLD, scene.now_ms - verdict.at_ms)


def _contest(verdict: Verdict) -> str:
    """How a versus hit compared with the others."""
    if verdict.margin_ms:
        return f"beaten by {verdict.margin_ms} ms"
    first_bonus = verdict.detail[3]
    return f"{'FIRST' if verdict.margin_ms is None else 'DEAD HEAT'} +{first_bonus}" if first_bonus else ""


def _draw_message(sketch: Sketch, verdict: Verdict, now_ms: int) -> None:
    """The contest has a line to itself, so news of an earlier hit changes that line and moves nothing."""
    alpha = fade(now_ms - verdict.at_ms, MESSAGE_MS, 500)
    call, colour = _CALLS[verdict.kind]
    sketch.text(call, (MIDDLE, _TOP + 40), 32, colour, glow=verdict.kind == "perfect", alpha=alpha)
    if not verdict.hit:
        advice = "wait for the light" if verdict.kind == "false_start" else "streak lost"
        sketch.text(advice, (MIDDLE, _TOP + 74), 17, colour, alpha=alpha)
        return
    _, _, streak_bonus, first_bonus = verdict.detail
    earned = f"{verdict.timing_ms} ms  +{verdict.points - streak_bonus - first_bonus}  +{streak_bonus} streak"
    sketch.text(earned, (MIDDLE, _TOP + 74), 17, colour, alpha=alpha)
    if contest := _contest(verdict):
        sketch.text(contest, (MIDDLE, _TOP + 102), 20, theme.GOLD if first_bonus else theme.ORANGE, alpha=alpha)


def _draw_round(sketch: Sketch, scene: Scene[State], calls: dict[int, Verdict]) -> None:
    """Each seat's latest call, on a row of its own."""
    for seat, verdict in calls.items():
        alpha, y = fade(scene.now_ms - verdict.at_ms, MESSAGE_MS, 500), _TOP + 26 + 24 * seat
        call, colour = _CALLS[verdict.kind]
        said = f"{verdict.timing_ms} ms +{verdict.points}" if verdict.hit else call.rstrip("!").lower()
        if alpha:
            right = _LEFT + _ACROSS - 16
            sketch.seat(seat, (right - 268, y), 7, alpha)
            sketch.text(name_of(scene, seat), (right - 254, y), 15, theme.MUTED, "midleft", alpha=alpha, width=140)
            sketch.text(said, (right, y), 15, colour, "midright", alpha=alpha)
    if scene.seat is None and (hits := [verdict for verdict in calls.values() if verdict.margin_ms is not None]):
        closest = min(hits, key=lambda verdict: verdict.at_ms)
        winner = text.fit(name_of(scene, closest.moves[0][0]), 24, 300)
        said = f"{winner} by {closest.margin_ms} ms" if closest.margin_ms else "DEAD HEAT"
        alpha = fade(scene.now_ms - closest.at_ms, MESSAGE_MS, 500)
        sketch.text(said, (MIDDLE - 50, _TOP + 32), 24, theme.GOLD, alpha=alpha)


def _draw_click(sketch: Sketch, scene: Scene[State], verdict: Verdict) -> None:
    age_ms, at = scene.now_ms - verdict.at_ms, _spot(*verdict.detail[:2])
    own = verdict.seat == scene.seat or len(scene.state.seats) == 1
    if strength := fade(age_ms, RING_MS):
        colour = theme.RED if not verdict.hit else theme.GREEN if own else theme.SEAT_COLOURS[verdict.seat]
        radius = 10 + (56 if own else 34) * ease_out(age_ms / RING_MS)
        sketch.disc(at, radius, theme.mix(_FLOOR, colour, strength), 3 if own else 2)
    if not own and (strength := fade(age_ms, 2 * RING_MS, RING_MS)):
        sketch.seat(verdict.seat, at, 7, strength)


def _draw_dot(sketch: Sketch, scene: Scene[State]) -> None:
    state = scene.state
    now_ms = max(0, min(scene.now_ms, state.ends_ms))
    x, y = (fine / FINE for fine in dot_at(state.path, now_ms))
    hovered = scene.hover and (scene.hover[0] * WIDTH - x) ** 2 + (scene.hover[1] * HEIGHT - y) ** 2 <= RADIUS**2
    at, radius = _spot(x, y), RADIUS * _ZOOM * (HOVER_GROWTH if hovered else 1)
    if now_ms < state.round.lit_ms:
        sketch.disc(at, radius, theme.mix(_DIM_DOT, theme.MUTED, 0.6))
        sketch.disc(at, radius * 0.86, _DIM_DOT)
        return
    for age_ms in range(20, OLDEST_FRAME_MS, 20):
        behind = _spot(*(fine / FINE for fine in dot_at(state.path, now_ms - age_ms)))
        sketch.glow(behind, RADIUS * 2, theme.CYAN, 0.5 * fade(age_ms, OLDEST_FRAME_MS))
    sketch.orb(at, radius, theme.CYAN)

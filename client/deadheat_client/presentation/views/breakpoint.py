"""Breakpoint's picture: a glowing dot in a neon arena, under the four statistics."""

from collections.abc import Sequence

from deadheat_client.presentation import keys as keyboard
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.lines import fit
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.views.sketch import Layout, Sketch, ease_out, fade, name_of, watching_several
from deadheat_client.presentation.views.view import Cue, Guide, Key, Press, Scene, Share, View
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
_UPRIGHT = 600, 1124
_ARENA = Rect(20, 64, WIDTH * _ZOOM, HEIGHT * _ZOOM)
_TURNED_ARENA = Rect(19, 104, HEIGHT * _ZOOM, WIDTH * _ZOOM)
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
    aims = True
    keys = (
        Key("breakpoint.click", "Click", keyboard.at("Z")),
        Key("breakpoint.other_click", "Click (second key)", keyboard.at("X")),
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

    def paint(self, painter: Painter, rect: Rect, scene: Scene[State]) -> None:
        sketch, state = Sketch(painter, rect, _UPRIGHT), scene.state
        calls = {verdict.seat: verdict for verdict in scene.verdicts if verdict.kind in _CALLS}
        own = None if watching_several(scene, len(state.seats)) else calls.get(scene.seat or 0)
        with painter.clipped(rect):
            painter.layer(rect, _backdrop)
            scene.breathe()
            _draw_statistics(sketch, scene)
            scene.breathe()
            with painter.clipped(sketch.box(_arena(sketch))):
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
                        sketch.pointer(seat, _arena(sketch), (share[1], share[0]) if sketch.upright else share)

    def pointing_area(self, rect: Rect, seats: int) -> Rect:
        layout = Layout(rect, _UPRIGHT)
        return layout.box(_arena(layout))

    def share_at(self, rect: Rect, seats: int, position: Point) -> Share:
        across, down = super().share_at(rect, seats, position)
        return (down, across) if rect.upright else (across, down)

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


def _backdrop(painter: Painter) -> None:
    sketch = Sketch(painter, painter.area, _UPRIGHT)
    (left, top, across, down), grid = sketch.box(_arena(sketch)), theme.mix(_FLOOR, theme.LINE, 0.22)
    width, height = (HEIGHT, WIDTH) if sketch.upright else (WIDTH, HEIGHT)
    painter.gradient(sketch.rect, theme.BLACK, theme.NAVY)
    painter.fill((left, top, across, down), _FLOOR)
    for x in range(50, width, 50):
        painter.fill((left + across * x // width, top, 1, down), grid)
    for y in range(50, height, 50):
        painter.fill((left, top + down * y // height, across, 1), grid)
    tube = max(1, round(2 * sketch.scale))
    around = Rect(left, top, across, down).inflate(2 * tube, 2 * tube)
    painter.neon_frame(around, theme.GREEN, tube, 3 * tube, 18 * sketch.scale)


def _arena(layout: Layout) -> Rect:
    return _TURNED_ARENA if layout.upright else _ARENA


def _spot(sketch: Sketch, x: float, y: float) -> Point:
    """A place in the arena, in the sketch's units. Upright, the arena's x runs down and its y across."""
    if sketch.upright:
        return _TURNED_ARENA.x + y * _ZOOM, _TURNED_ARENA.y + x * _ZOOM
    return _ARENA.x + x * _ZOOM, _ARENA.y + y * _ZOOM


def _accuracy(seat: Seat) -> str:
    return f"{round(100 * seat.hits / seat.clicks) if seat.clicks else 100}%"


def _draw_statistics(sketch: Sketch, scene: Scene[State]) -> None:
    seats, arena = scene.state.seats, _arena(sketch)
    if watching_several(scene, len(seats)):
        a_row = min(len(seats), 4) if sketch.upright else len(seats)
        step = (arena.width + 8) / a_row
        for index, seat in enumerate(seats):
            left, top = arena.x + index % a_row * step, 6 + index // a_row * 46
            sketch.panel((left, top, step - 8, 44))
            sketch.seat(index, (left + 17, top + 22), 8)
            sketch.text(f"streak {seat.streak}", (left + 32, top + 13), 13, theme.TEXT, "midleft")
            sketch.text(f"{_accuracy(seat)} hit", (left + 32, top + 31), 13, theme.MUTED, "midleft")
        return
    seat, step = seats[scene.seat or 0], (arena.width + 12) / 4
    cards = (
        ("SCORE", f"{seat.score:,}", theme.GREEN),
        ("STREAK", str(seat.streak), theme.CYAN),
        ("BEST STREAK", str(seat.best_streak), theme.GOLD),
        ("ACCURACY", _accuracy(seat), theme.TEXT),
    )
    for index, (label, value, colour) in enumerate(cards):
        card = Rect(arena.x + index * step, 6, step - 12, arena.y - 20)
        sketch.panel(card)
        if sketch.upright:
            sketch.text(label, (card.centerx, 28), 17, theme.MUTED)
            sketch.text(value, (card.centerx, 62), 30, colour)
        else:
            sketch.text(label, (card.x + 14, 28), 14, theme.MUTED, "midleft")
            sketch.text(value, (card.right - 14, 28), 26, colour, "midright")


def _draw_flash(sketch: Sketch, verdict: Verdict, now_ms: int) -> None:
    if strength := fade(now_ms - verdict.at_ms, FLASH_MS):
        sketch.painter.flash(sketch.box(_arena(sketch)), theme.GREEN if verdict.hit else theme.RED, 0.16 * strength)


def _draw_level(sketch: Sketch, scene: Scene[State]) -> None:
    level, arena = scene.state.level, _arena(sketch)
    sketch.panel((arena.x + 14, arena.y + 14, 176, 32), theme.BLACK, theme.dim(theme.GREEN, 0.6))
    sketch.text(f"LEVEL {level}", (arena.x + 26, arena.y + 30), 16, theme.GREEN, "midleft")
    sketch.text(f"{speed_percent(level) / 100:.1f}x", (arena.x + 178, arena.y + 30), 16, theme.CYAN, "midright")
    for verdict in scene.verdicts:
        if verdict.kind == "level":
            sketch.banner("LEVEL UP!", arena.center, 84, theme.GOLD, scene.now_ms - verdict.at_ms)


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
    x, top = sketch.middle, _arena(sketch).y + 50 * sketch.upright
    sketch.text(call, (x, top + 40), 32, colour, glow=verdict.kind == "perfect", alpha=alpha)
    if not verdict.hit:
        advice = "wait for the light" if verdict.kind == "false_start" else "streak lost"
        sketch.text(advice, (x, top + 74), 17, colour, alpha=alpha)
        return
    _, _, streak_bonus, first_bonus = verdict.detail
    earned = f"{verdict.timing_ms} ms  +{verdict.points - streak_bonus - first_bonus}  +{streak_bonus} streak"
    sketch.text(earned, (x, top + 74), 17, colour, alpha=alpha)
    if contest := _contest(verdict):
        sketch.text(contest, (x, top + 102), 20, theme.GOLD if first_bonus else theme.ORANGE, alpha=alpha)


def _draw_round(sketch: Sketch, scene: Scene[State], calls: dict[int, Verdict]) -> None:
    """Each seat's latest call, on a row of its own."""
    arena = _arena(sketch)
    top = arena.bottom - 28 - 24 * len(scene.state.seats) if sketch.upright else arena.y
    for seat, verdict in calls.items():
        alpha, y = fade(scene.now_ms - verdict.at_ms, MESSAGE_MS, 500), top + 26 + 24 * seat
        call, colour = _CALLS[verdict.kind]
        said = f"{verdict.timing_ms} ms +{verdict.points}" if verdict.hit else call.rstrip("!").lower()
        if alpha:
            right = arena.right - 16
            sketch.seat(seat, (right - 268, y), 7, alpha)
            sketch.text(name_of(scene, seat), (right - 254, y), 15, theme.MUTED, "midleft", alpha=alpha, width=140)
            sketch.text(said, (right, y), 15, colour, "midright", alpha=alpha)
    if scene.seat is None and (hits := [verdict for verdict in calls.values() if verdict.margin_ms is not None]):
        closest = min(hits, key=lambda verdict: verdict.at_ms)
        winner = fit(sketch.painter.text_width, name_of(scene, closest.moves[0][0]), 24, 300)
        said = f"{winner} by {closest.margin_ms} ms" if closest.margin_ms else "DEAD HEAT"
        alpha = fade(scene.now_ms - closest.at_ms, MESSAGE_MS, 500)
        sketch.text(
            said,
            (arena.centerx, arena.y + 80) if sketch.upright else (arena.centerx - 50, arena.y + 32),
            24,
            theme.GOLD,
            alpha=alpha,
        )


def _draw_click(sketch: Sketch, scene: Scene[State], verdict: Verdict) -> None:
    age_ms, at = scene.now_ms - verdict.at_ms, _spot(sketch, *verdict.detail[:2])
    own = verdict.seat == scene.seat or len(scene.state.seats) == 1
    if strength := fade(age_ms, RING_MS):
        colour = theme.RED if not verdict.hit else theme.GREEN if own else sketch.painter.seat_colour(verdict.seat)
        radius = 10 + (56 if own else 34) * ease_out(age_ms / RING_MS)
        sketch.disc(at, radius, theme.mix(_FLOOR, colour, strength), 3 if own else 2)
    if not own and (strength := fade(age_ms, 2 * RING_MS, RING_MS)):
        sketch.seat(verdict.seat, at, 7, strength)


def _draw_dot(sketch: Sketch, scene: Scene[State]) -> None:
    state = scene.state
    now_ms = max(0, min(scene.now_ms, state.ends_ms))
    x, y = (fine / FINE for fine in dot_at(state.path, now_ms))
    hovered = scene.hover and (scene.hover[0] * WIDTH - x) ** 2 + (scene.hover[1] * HEIGHT - y) ** 2 <= RADIUS**2
    at, radius = _spot(sketch, x, y), RADIUS * _ZOOM * (HOVER_GROWTH if hovered else 1)
    if now_ms < state.round.lit_ms:
        sketch.disc(at, radius, theme.mix(_DIM_DOT, theme.MUTED, 0.6))
        sketch.disc(at, radius * 0.86, _DIM_DOT)
        return
    for age_ms in range(20, OLDEST_FRAME_MS, 20):
        behind = _spot(sketch, *(fine / FINE for fine in dot_at(state.path, now_ms - age_ms)))
        sketch.glow(behind, RADIUS * 2, theme.CYAN, 0.5 * fade(age_ms, OLDEST_FRAME_MS))
    sketch.orb(at, radius, theme.CYAN)

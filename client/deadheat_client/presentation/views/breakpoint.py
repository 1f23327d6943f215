"""Breakpoint's picture: a glowing dot in a neon arena. Every word is outside it, so that nothing hides the dot."""

from collections.abc import Sequence

from deadheat_client.presentation import keys as keyboard
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Point, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.views.breakpoint_words import draw_words
from deadheat_client.presentation.views.sketch import Layout, Sketch, ease_out, fade, watching_several
from deadheat_client.presentation.views.view import Cue, Guide, Key, Press, Scene, Share, View
from deadheat_protocol.games.breakpoint import (
    FINE,
    HEIGHT,
    LARGE_RADIUS,
    OLDEST_FRAME_MS,
    RADIUS,
    WIDTH,
    Click,
    State,
    dot_at,
)
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.rules import Verdict
from deadheat_protocol.timing import MOST_LEAD_MS, NEVER

RING_MS = 450
FLASH_MS = 200
HOVER_GROWTH = 1.15

_ZOOM = 1.22
_UPRIGHT = 580, 1152
_ARENA = Rect(32, 62, WIDTH * _ZOOM, HEIGHT * _ZOOM)
_TURNED_ARENA = Rect(15.5, 118, HEIGHT * _ZOOM, WIDTH * _ZOOM)
_FLOOR = (7, 11, 26)
_DIM_DOT = (22, 52, 78)

_CUES: dict[str, Cue] = {"perfect": "perfect", "great": "hit", "good": "hit", "miss": "miss", "false_start": "miss"}


class BreakpointView(View[State, Click]):
    accent = theme.GREEN
    aims = True
    keys = (
        Key("breakpoint.click", tr_later("Click"), keyboard.at("Z")),
        Key("breakpoint.other_click", tr_later("Click (second key)"), keyboard.at("X")),
    )
    guide = Guide(
        tagline=tr_later("Track the dot. Click it first."),
        controls=tr_later("Aim with the pointer. Click, touch or press {keys}."),
        touch_controls=tr_later("Touch the dot."),
        solo=(tr_later("Hit the dot within 200 ms of your last hit for 150, within 400 ms for 100, or later for 50."),),
        versus=(tr_later("Wait for the dot to light, then hit it first. You have one click a round."),),
        tips=(
            tr_later("Aim at the middle of the dot, not its edge."),
            tr_later("Wait where it will come off the wall, and learn how it rebounds."),
            tr_later("Stay calm: at first, being sure is worth more than being quick."),
            tr_later("Grow a streak while the dot is still slow, then chase the speed bonus."),
        ),
    )

    def paint(self, painter: Painter, rect: Rect, scene: Scene[State]) -> None:
        sketch, state = Sketch(painter, rect, _UPRIGHT), scene.state
        several = watching_several(scene, len(state.seats))
        clicks = [verdict for verdict in scene.verdicts if verdict.hit is not None]
        own = [] if several else [verdict for verdict in clicks if verdict.seat == (scene.seat or 0)]
        with painter.clipped(rect):
            painter.layer(rect, _backdrop)
            scene.breathe()
            draw_words(sketch, _arena(sketch), scene)
            scene.breathe()
            with painter.clipped(sketch.box(_arena(sketch))):
                if own and not scene.reduced_flashing:
                    _draw_flash(sketch, own[-1], scene.now_ms)
                scene.breathe()
                for verdict in own:
                    _draw_ring(sketch, verdict, scene.now_ms)
                if scene.now_ms >= 0 or len(state.seats) > 1:
                    _draw_dot(sketch, scene)
                # Only spectators see everyone's clicks. To a player they would be more things that light up.
                for verdict in clicks if several else ():
                    _draw_click(sketch, verdict, scene.now_ms)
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
        if press.pointer is None:
            return None
        # The large dot reaches past a wall, so a finger that lands just outside counts as at the wall.
        x, y, margin = (
            press.pointer[0] * WIDTH,
            press.pointer[1] * HEIGHT,
            LARGE_RADIUS - RADIUS if press.by_touch else 0,
        )
        if not (-margin <= x <= WIDTH + margin and -margin <= y <= HEIGHT + margin):
            return None
        age_ms = max(-MOST_LEAD_MS, min(OLDEST_FRAME_MS, press.frame_age_ms))
        return Click(round(max(0, min(WIDTH, x))), round(max(0, min(HEIGHT, y))), age_ms)

    def may_lead(self, state: State) -> bool:
        return state.version > 1

    def cue(self, verdict: Verdict, seat: int | None) -> Cue | None:
        if verdict.kind == "level":
            return "level"
        return _CUES.get(verdict.kind) if seat in (None, verdict.seat) else None

    def ends_ms(self, state: State) -> int | None:
        return None if state.ends_ms == NEVER else state.ends_ms

    def summary(self, state: State) -> Sequence[tuple[str, str]]:
        seat = state.seats[0]
        return (
            (tr("Level"), str(state.level)),
            (tr("Best streak"), str(seat.best_streak)),
            (tr("Hits"), tr("{hits} of {clicks}", hits=seat.hits, clicks=seat.clicks)),
        )

    def aimed_at(self, rect: Rect, scene: Scene[State]) -> Sequence[Point]:
        """The dot and the clicks themselves. A touch leaves no track, and a pointer's samples trail a quick hand."""
        layout, state = Layout(rect, _UPRIGHT), scene.state
        hits = [verdict for verdict in scene.verdicts if verdict.hit and verdict.at_ms >= state.round.lit_ms]
        rivals = {f"{seat}.{number}" for verdict in hits[-1:] for seat, number in verdict.moves}
        places = [verdict.detail[:2] for verdict in hits if verdict is hits[-1] or verdict.id in rivals]
        return [layout.point(_spot(layout, *place)) for place in (_dot(scene), *places)]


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


def _spot(layout: Layout, x: float, y: float) -> Point:
    """A place in the arena, in the layout's units. Upright, the arena's x runs down and its y across."""
    if layout.upright:
        return _TURNED_ARENA.x + y * _ZOOM, _TURNED_ARENA.y + x * _ZOOM
    return _ARENA.x + x * _ZOOM, _ARENA.y + y * _ZOOM


def _draw_flash(sketch: Sketch, verdict: Verdict, now_ms: int) -> None:
    if strength := fade(now_ms - verdict.at_ms, FLASH_MS):
        sketch.painter.flash(sketch.box(_arena(sketch)), theme.GREEN if verdict.hit else theme.RED, 0.16 * strength)


def _draw_ring(sketch: Sketch, verdict: Verdict, now_ms: int) -> None:
    age_ms = now_ms - verdict.at_ms
    if strength := fade(age_ms, RING_MS):
        colour = theme.mix(_FLOOR, theme.GREEN if verdict.hit else theme.RED, strength)
        sketch.disc(_spot(sketch, *verdict.detail[:2]), 10 + 56 * ease_out(age_ms / RING_MS), colour, 3)


def _draw_click(sketch: Sketch, verdict: Verdict, now_ms: int) -> None:
    """The seat's shape, on a dark one that sets it off from the dot."""
    if alpha := fade(now_ms - verdict.at_ms, 2 * RING_MS, RING_MS):
        at = _spot(sketch, *verdict.detail[:2])
        sketch.painter.seat(verdict.seat, sketch.point(at), 8 * sketch.scale, theme.BLACK, alpha)
        sketch.seat(verdict.seat, at, 5, alpha)


def _dot_ms(scene: Scene[State]) -> int:
    return max(0, min(scene.now_ms, scene.state.ends_ms))


def _dot(scene: Scene[State]) -> Point:
    x, y = dot_at(scene.state.path, _dot_ms(scene))
    return x / FINE, y / FINE


def _draw_dot(sketch: Sketch, scene: Scene[State]) -> None:
    state, now_ms, (x, y) = scene.state, _dot_ms(scene), _dot(scene)
    hovered = scene.hover and (scene.hover[0] * WIDTH - x) ** 2 + (scene.hover[1] * HEIGHT - y) ** 2 <= state.radius**2
    at, radius = _spot(sketch, x, y), state.radius * _ZOOM * (HOVER_GROWTH if hovered else 1)
    if now_ms < state.round.lit_ms:
        sketch.disc(at, radius, theme.mix(_DIM_DOT, theme.MUTED, 0.6))
        sketch.disc(at, radius * 0.86, _DIM_DOT)
        return
    for age_ms in range(20, OLDEST_FRAME_MS, 20):
        behind = _spot(sketch, *(fine / FINE for fine in dot_at(state.path, now_ms - age_ms)))
        sketch.glow(behind, RADIUS + state.radius, theme.CYAN, 0.5 * fade(age_ms, OLDEST_FRAME_MS))
    sketch.orb(at, radius, theme.CYAN)

"""One Groove Grid board at any size: its tiles, timer bars, particles and floating scores."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, sin, tau

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Box, Point, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views.sketch import Sketch, ease_out, fade
from deadheat_protocol.games.groove import CELLS, LIVES, SIDE, State, Tile
from deadheat_protocol.language import tr
from deadheat_protocol.rules import Verdict

NEONS = (theme.CYAN, theme.MAGENTA, theme.CHARTREUSE, theme.ORANGE, theme.VIOLET)

BURST_MS = 450
SCORE_MS = 750
FAULT_MS = 350

_IDLE = (19, 19, 31)
_IDLE_EDGE = (42, 42, 66)
_GAP = 0.1
"""The space between tiles, as a share of the distance from one to the next."""
_HALO = 0.3
_ROOM_FOR_SCORES, _ROOM_FOR_SPARKS = 54, 72
"""Below these steps between tiles they would be specks, which cost as much as the real thing."""
_GOLDEN_TURN = 0.381966


class BoardPicture:
    """A seat's board in a square of a sketch, at one moment."""

    def __init__(self, sketch: Sketch, box: Box, state: State, seat: int, now_ms: int) -> None:
        self._sketch, self._box, self._seat, self._now_ms = sketch, box, seat, now_ms
        self._board = state.boards[seat]
        self._solo = len(state.boards) == 1
        self._lit = {tile.cell: tile for tile in state.tiles if self._board.awaits(tile)}
        self._step = box[2] / SIDE
        self._side = self._step * (1 - _GAP)

    def draw(self, verdicts: Sequence[Verdict], hints: tuple[str, ...] = ()) -> None:
        sketch = self._sketch
        area = sketch.box(self._box)
        sketch.painter.layer(area, _idle_board, hints, blend="cutout")
        for tile in self._lit.values():
            self._draw_tile(tile, area)
            if hints:
                face = _face(area.width, tile.cell).move(area.x, area.y)
                _draw_hint(sketch.painter, face, hints[tile.cell], theme.BLACK)
        seat, oldest_ms = self._seat, self._now_ms - SCORE_MS
        for verdict in verdicts:
            if verdict.seat == seat and verdict.at_ms > oldest_ms and verdict.hit is not None:
                self._draw_effect(verdict)
        if not self._board.lives and not self._solo:
            self._draw_sitting_out(area)

    def _centre(self, cell: int) -> tuple[float, float]:
        row, column = divmod(cell, SIDE)
        return self._box[0] + (column + 0.5) * self._step, self._box[1] + (row + 0.5) * self._step

    def _draw_tile(self, tile: Tile, area: Rect) -> None:
        painter, colour = self._sketch.painter, NEONS[tile.colour]
        x, y, side, _ = _face(area.width, tile.cell)
        x, y, reach = x + area.x, y + area.y, max(1, round(side * _HALO))
        painter.layer((x - reach, y - reach, side + 2 * reach, side + 2 * reach), _lit_tile, reach, colour, blend="add")
        width, height = int(side * 0.8), int(max(2, side * 0.08))
        left, top = x + side // 2 - width // 2, y + side - side // 10 - height
        painter.fill((left, top, width, height), theme.dim(colour, 0.3))
        left_share = fade(self._now_ms - tile.lit_ms, tile.until_ms - tile.lit_ms)
        painter.fill((left, top, round(width * left_share), height), theme.WHITE)

    def _draw_effect(self, verdict: Verdict) -> None:
        sketch, age_ms, step = self._sketch, self._now_ms - verdict.at_ms, self._step
        x, y = self._centre(verdict.detail[0])
        colour = NEONS[verdict.detail[1]] if verdict.hit else theme.RED
        if verdict.hit:
            self._draw_burst(verdict, (x, y), colour)
        elif strength := fade(age_ms, FAULT_MS):
            side = self._side
            sketch.panel((x - side / 2, y - side / 2, side, side), None, theme.mix(_IDLE, colour, round(strength, 1)))
            sketch.glow((x, y), step * 0.7, colour, 0.7 * strength)
            if verdict.kind == "expired":
                sketch.painter.shape(icons.CROSS, sketch.point((x, y)), side * sketch.scale / 4, colour, strength)
        if verdict.points and step >= _ROOM_FOR_SCORES:
            at, alpha = (x, y - step * (0.05 + 0.33 * ease_out(age_ms / SCORE_MS))), fade(age_ms, SCORE_MS, 350)
            sketch.text(f"{verdict.points:+}", at, step * 0.25, theme.mix(colour, theme.WHITE, 0.45), alpha=alpha)

    def _draw_burst(self, verdict: Verdict, at: tuple[float, float], colour: Colour) -> None:
        sketch, age_ms = self._sketch, self._now_ms - verdict.at_ms
        if not (strength := fade(age_ms, BURST_MS)):
            return
        sketch.glow(at, self._step * 0.7, colour, strength * strength)
        if self._step < _ROOM_FOR_SPARKS:
            return
        (x, y), step_px = sketch.point(at), self._step * sketch.scale
        reach, size = step_px * ease_out(age_ms / BURST_MS), max(1, round(step_px * 0.06 * strength))
        spark = theme.mix(colour, theme.WHITE, strength * strength)
        for index in range(6 + int(self._step) // 10):
            # Scattered by the stamp, so that a replay shows the same sparks.
            angle, far = tau * (index + verdict.at_ms) * _GOLDEN_TURN, reach * (0.45 + (index * 7 % 10) / 13)
            sketch.painter.fill((x + far * cos(angle), y + far * sin(angle), size, size), spark)

    def _draw_sitting_out(self, area: Rect) -> None:
        left, top, side, _ = self._box
        seconds = max(1, -((self._now_ms - self._board.back_ms) // 1000))
        self._sketch.painter.wash(area, theme.CANVAS, 0.7)
        self._sketch.text(tr("OUT"), (left + side / 2, top + side * 0.42), side * 0.2, theme.RED, glow=True, width=side)
        self._sketch.text(
            tr("back in {seconds}", seconds=seconds),
            (left + side / 2, top + side * 0.62),
            max(14, side * 0.06),
            width=side,
        )


def draw_hearts(painter: Painter, midright: Point, lives: int, radius_px: float) -> None:
    left = int(midright[0]) - round(radius_px * (2.4 * LIVES - 0.4)) - 1
    for life in range(LIVES):
        centre = left + radius_px * (1 + 2.4 * life), int(midright[1])
        painter.shape(icons.HEART, centre, radius_px, theme.RED if life < lives else _IDLE_EDGE)


def _draw_hint(painter: Painter, face: Rect, hint: str, colour: Colour) -> None:
    size, centre = face.width * (0.27 if len(hint) < 3 else 0.15), (int(face.centerx), int(face.centery))
    painter.text(hint, centre, size, colour, "center", bold=True, max_width=face.width)


@lru_cache(maxsize=4 * CELLS)
def _face(board_px: float, cell: int) -> Rect:
    row, column = divmod(cell, SIDE)
    step = board_px / SIDE
    side = max(2, round(step * (1 - _GAP)))
    return Rect(round((column + _GAP / 2) * step), round((row + _GAP / 2) * step), side, side)


def _idle_board(painter: Painter, hints: tuple[str, ...]) -> None:
    for cell in range(CELLS):
        face = _face(painter.area.width, cell)
        painter.panel(face, _IDLE, _IDLE_EDGE, face.width * 0.12, face.width / 80)
        if hints:
            _draw_hint(painter, face, hints[cell], theme.dim(theme.MUTED, 0.75))


def _lit_tile(painter: Painter, reach: int, colour: Colour) -> None:
    """A tile and its halo, as light."""
    face = painter.area.inflate(-2 * reach, -2 * reach)
    side, corner = face.width, face.width * 0.12
    painter.panel(face, theme.dim(colour, 0.72), theme.mix(colour, theme.WHITE, 0.4), corner, side / 40)
    painter.halo(face, colour, reach, corner)
    painter.glow(face.center, side * 0.6, theme.WHITE, 0.25)

"""Groove Grid's picture: neon boards on a dark canvas that rings with the beat."""

from collections.abc import Sequence
from itertools import pairwise

from deadheat_client.presentation import keys as keyboard
from deadheat_client.presentation import theme
from deadheat_client.presentation.geometry import Box, Rect
from deadheat_client.presentation.painter import Painter
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views.groove_board import NEONS, BoardPicture, draw_hearts
from deadheat_client.presentation.views.sketch import (
    HEIGHT,
    MIDDLE,
    SMALLEST_TEXT_PX,
    WIDTH,
    Layout,
    Sketch,
    ease_out,
    fade,
    name_of,
    watching_several,
)
from deadheat_client.presentation.views.view import Beat, Cue, Guide, Key, Press, Scene, View
from deadheat_protocol.games.groove import BEATS_A_BAR, MOST_COMBO, SIDE, State, Strike, Tempo
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.rules import Step, Verdict
from deadheat_protocol.text import figures
from deadheat_protocol.timing import SETTLE_MS

RING_MS = 900

_UPRIGHT = 540, 900
_OWN = Rect(MIDDLE - 256, 58, 512, 512)
_OWN_UPRIGHT = Rect(14, 320, 512, 512)
"""Low, where the thumbs are."""
_KEY_CAPS = "1234QWERASDFZXCV"
_KEYS = tuple(
    Key(
        f"groove.{cell}",
        tr_later("Row {row}, tile {tile}"),
        keyboard.at(cap),
        {"row": cell // SIDE + 1, "tile": cell % SIDE + 1},
    )
    for cell, cap in enumerate(_KEY_CAPS)
)
_CELL_OF_KEY = {key.name: cell for cell, key in enumerate(_KEYS)}
_CUES: dict[str, Cue] = {"hit": "hit", "wrong": "miss", "expired": "life"}


class GrooveView(View[State, Strike]):
    accent = theme.MAGENTA
    keys = _KEYS
    shows_settled = True
    guide = Guide(
        tagline=tr_later("Sixteen tiles. One beat. Keep up."),
        controls=tr_later("Click or touch a tile, or press the key that is printed on it."),
        touch_controls=tr_later("Touch a tile. Use both thumbs."),
        solo=(tr_later("Tiles light on the beat. Hit each one before its bar runs out."),),
        versus=(tr_later("Hit each lit tile before its bar runs out. An unlit one costs your combo."),),
        tips=(
            tr_later("Rest a hand on the keys: they are laid out like the grid, and beat the mouse in a burst."),
            tr_later("Listen to the drums, and look at the middle of the grid to see all of it."),
            tr_later("Never guess. The combo is worth more than any one tile."),
        ),
    )

    def paint(self, painter: Painter, rect: Rect, scene: Scene[State]) -> None:
        sketch, state = Sketch(painter, rect, _UPRIGHT), scene.state
        with painter.clipped(rect):
            painter.layer(rect, _backdrop)
            scene.breathe()
            if scene.now_ms >= 0 and not scene.reduced_flashing:
                _draw_rings(sketch, self.beats(state, scene.now_ms - RING_MS + 1, scene.now_ms + 1), scene)
            if watching_several(scene, len(state.boards)):
                _draw_tempo(sketch, scene, sketch.middle - 140, 30)
                for seat, box in enumerate(_gallery(sketch, len(state.boards))):
                    _draw_other(sketch, scene, box, seat, Step(state, tuple(scene.verdicts)), scene.now_ms)
            else:
                _draw_tempo(sketch, scene, _own(sketch).x + 6, _own(sketch).y - 28)
                _draw_opponents(sketch, scene)
                _draw_own(sketch, scene)

    def pointing_area(self, rect: Rect, seats: int) -> Rect:
        layout = Layout(rect, _UPRIGHT)
        return layout.box(_own(layout))

    def action(self, press: Press) -> Strike | None:
        if press.key is not None:
            return Strike(_CELL_OF_KEY[press.key])
        if press.pointer is None or not all(0 <= share < 1 for share in press.pointer):
            return None
        column, row = (int(share * SIDE) for share in press.pointer)
        return Strike(row * SIDE + column)

    def cue(self, verdict: Verdict, seat: int | None) -> Cue | None:
        if verdict.kind == "level":
            return "level"
        if seat not in (None, verdict.seat):
            return None
        return "perfect" if verdict.hit and verdict.detail[2] == MOST_COMBO else _CUES.get(verdict.kind)

    def ends_ms(self, state: State) -> int | None:
        return state.ends_ms if len(state.boards) > 1 else None

    def summary(self, state: State) -> Sequence[tuple[str, str]]:
        lines = [
            (tr("Level"), tr("{level} ({bpm} BPM)", level=state.level, bpm=state.tempo.bpm)),
            (tr("Tiles hit"), str(state.boards[0].hits)),
        ]
        return [*lines, (tr("Lasted"), figures.seconds(state.ends_ms, 1))] if state.over else lines

    def beats(self, state: State, from_ms: int, to_ms: int) -> Sequence[Beat]:
        beats = []
        for level, (start_ms, end_ms) in enumerate(pairwise((*state.starts_ms, state.ends_ms)), 1):
            tempo = Tempo(level, start_ms)
            for beat in range(tempo.next_beat(from_ms), tempo.next_beat(min(to_ms, end_ms, state.ends_ms))):
                at_ms = tempo.beat_ms(beat)
                beats.append(Beat(at_ms, tempo.beat_ms(beat + 1) - at_ms, beat % BEATS_A_BAR))
        return beats


def _backdrop(painter: Painter) -> None:
    width, height, scale = int(painter.area.width), int(painter.area.height), Layout(painter.area, _UPRIGHT).scale
    painter.fill(painter.area, theme.CANVAS)
    step, side = max(6, round(32 * scale)), max(1, round(2 * scale))
    for y in range(height // 2 % step, height, step):
        for x in range(width // 2 % step, width, step):
            painter.fill((x, y, side, side), (32, 32, 50))


def _own(layout: Layout) -> Rect:
    return _OWN_UPRIGHT if layout.upright else _OWN


def _draw_rings(sketch: Sketch, beats: Sequence[Beat], scene: Scene[State]) -> None:
    for beat in beats:
        age_ms, strong = scene.now_ms - beat.at_ms, beat.in_bar == 0
        strength = fade(age_ms, RING_MS) * (0.8 if strong else 0.5)
        colour = theme.mix(theme.CANVAS, NEONS[(scene.state.level - 1) % len(NEONS)], strength)
        radius, width = (120 + 520 * ease_out(age_ms / RING_MS)) * sketch.scale, (2 + strong) * sketch.scale
        # The ring is not smoothed: at this size that would cost more than the rest of the picture.
        sketch.painter.disc(sketch.rect.center, radius, colour, width, smooth=False)


def _draw_tempo(sketch: Sketch, scene: Scene[State], left: float, y: float) -> None:
    tempo = scene.state.tempo
    colour = NEONS[(tempo.level - 1) % len(NEONS)]
    risen = [fade(scene.now_ms - verdict.at_ms, SETTLE_MS) for verdict in scene.verdicts if verdict.kind == "level"]
    for strength in risen:
        sketch.glow((left + 50, y), 150, colour, strength)
    playing = (tempo.next_beat(scene.now_ms + 1) - 1) % BEATS_A_BAR if scene.now_ms >= 0 else None
    sketch.part(_draw_level, left, y, tempo.level, tempo.bpm, colour, playing)


def _draw_level(
    sketch: Sketch, left: float, y: float, level: int, bpm: int, colour: Colour, playing: int | None
) -> None:
    sketch.text(tr("LEVEL {level}", level=level), (left, y), 24, colour, "midleft", glow=True, width=114)
    sketch.text(tr("{bpm} BPM", bpm=bpm), (left + 120, y + 1), 16, theme.MUTED, "midleft", width=86)
    for in_bar in range(BEATS_A_BAR):
        sketch.disc((left + 216 + 20 * in_bar, y + 1), 5, colour if in_bar == playing else theme.LINE)


def _draw_own(sketch: Sketch, scene: Scene[State]) -> None:
    scene.breathe()
    seat = scene.seat or 0
    sketch.part(_draw_combo_and_lives, scene.state.boards[seat].combo, scene.state.boards[seat].lives)
    hints = () if scene.by_touch else tuple(map(scene.key_labels.get, _CELL_OF_KEY, _KEY_CAPS))
    BoardPicture(sketch, _own(sketch), scene.state, seat, scene.now_ms).draw(scene.verdicts, hints)


def _draw_combo_and_lives(sketch: Sketch, combo: int, lives: int) -> None:
    own = _own(sketch)
    for life in range(lives):
        sketch.glow((own.right - 87 + 33.6 * life, own.y - 27), 36, theme.RED, 0.5)
    draw_hearts(sketch.painter, sketch.point((own.right - 6, own.y - 27)), lives, 14 * sketch.scale)
    colour = theme.GOLD if combo == MOST_COMBO else theme.CYAN if combo else theme.MUTED
    sketch.text(
        tr("COMBO ×{combo}", combo=combo),
        (own.x + 6, own.bottom + 32),
        28,
        colour,
        "midleft",
        glow=combo > 0,
        width=180,
    )
    for pip in range(MOST_COMBO):
        sketch.bar((own.x + 192 + 40 * pip, own.bottom + 27, 34, 10), colour if pip < combo else theme.PANEL)


def _draw_opponents(sketch: Sketch, scene: Scene[State]) -> None:
    """Small boards, a second behind, so that they never show a correction."""
    if scene.settled is None:
        return
    others = [seat for seat in range(len(scene.state.boards)) if seat != scene.seat]
    boxes = _above(sketch, len(others)) if sketch.upright else _down_both_sides(len(others))
    for seat, box in zip(others, boxes, strict=True):
        _draw_other(sketch, scene, box, seat, scene.settled, scene.now_ms - SETTLE_MS)


def _down_both_sides(count: int) -> list[Box]:
    rows = (count + 1) // 2
    side = min(200, (HEIGHT - 16) / max(rows, 1) - 34)
    top = (HEIGHT - rows * (side + 34)) / 2 + 28
    return [
        ((132 if index % 2 else WIDTH - 132) - side / 2, top + index // 2 * (side + 34), side, side)
        for index in range(count)
    ]


def _above(layout: Layout, count: int) -> list[Box]:
    return _grid(Rect(0, 0, layout.width, _OWN_UPRIGHT.y - 48), count, 1 if count <= 3 else 2)


def _gallery(layout: Layout, seats: int) -> list[Box]:
    across, down = (1 if seats <= 3 else 2), (seats if seats <= 2 else (seats + 1) // 2)
    return _grid(Rect(0, 56, layout.width, layout.height - 60), seats, down if layout.upright else across)


def _grid(area: Rect, count: int, rows: int) -> list[Box]:
    """Boards of one size, with room for a heading over each."""
    columns = max(1, -(-count // rows))
    side = min(area.width / columns - 32, area.height / rows - 44)
    boxes = []
    for index in range(count):
        row, column = divmod(index, columns)
        left = area.centerx + (column - min(columns, count - row * columns) / 2) * (side + 32) + 16
        boxes.append((left, area.centery + (row - rows / 2) * (side + 44) + 34, side, side))
    return boxes


def _draw_other(sketch: Sketch, scene: Scene[State], box: Box, seat: int, step: Step[State], now_ms: int) -> None:
    """A board under a line with its player's shape, name, combo and lives."""
    scene.breathe()
    BoardPicture(sketch, box, step.state, seat, now_ms).draw(step.verdicts)
    board = step.state.boards[seat]
    sketch.part(_draw_heading, box, seat, name_of(scene, seat), board.combo, board.lives)
    if scene.seat is None and seat < len(scene.pointers) and (share := scene.pointers[seat]):
        sketch.pointer(seat, box, share)


def _draw_heading(sketch: Sketch, box: Box, seat: int, name: str, combo: int, lives: int) -> None:
    left, top, side, _ = box
    size = min(22, max(13, side / 14))
    # A small board's heading is wider than the board, to leave room for a name.
    width_px, size_px = round((max(side + 32 if sketch.upright else 200, side) - 8) * sketch.scale), size * sketch.scale
    if size_px >= SMALLEST_TEXT_PX:
        (x, y), height_px = sketch.point((left + side / 2, top - size * 0.8)), round(1.6 * size_px)
        place = int(x) - width_px // 2, int(y) - height_px // 2, width_px, height_px
        sketch.painter.layer(place, _heading, seat, name, combo, lives, size_px, blend="over")


def _heading(painter: Painter, seat: int, name: str, combo: int, lives: int, size: float) -> None:
    width, y = painter.area.width, painter.area.height // 2
    painter.seat(seat, (size / 2, y), size / 2)
    painter.text(name, (size * 1.4, y), size, painter.seat_colour(seat), "midleft", max_width=width - size * 6.4)
    painter.text(f"×{combo}", (width - size * 3.4, y), size, theme.MUTED, "midright")
    draw_hearts(painter, (width, y), lives, size * 0.44)

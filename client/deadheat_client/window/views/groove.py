"""Groove Grid's picture: neon boards on a dark canvas that rings with the beat."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import pygame

from deadheat_client.window import paint, text, theme
from deadheat_client.window.views.groove_board import NEONS, BoardPicture, hearts
from deadheat_client.window.views.sketch import (
    HEIGHT,
    MIDDLE,
    SMALLEST_TEXT_PX,
    WIDTH,
    Box,
    Layout,
    Sketch,
    ease_out,
    fade,
    name_of,
    watching_several,
)
from deadheat_client.window.views.view import Beat, Cue, Guide, Key, Press, Scene, View
from deadheat_protocol.games.groove import BEATS_A_BAR, MOST_COMBO, SIDE, State, Strike, Tempo
from deadheat_protocol.rules import Step, Verdict
from deadheat_protocol.timing import SETTLE_MS

RING_MS = 900

_OWN: Box = (MIDDLE - 256, 58, 512, 512)
_KEY_CAPS = "1234QWERASDFZXCV"
_KEYS = tuple(
    Key(f"groove.{cell}", f"Row {cell // SIDE + 1}, tile {cell % SIDE + 1}", getattr(pygame, f"KSCAN_{cap}"))
    for cell, cap in enumerate(_KEY_CAPS)
)
_CELL_OF_KEY = {key.name: cell for cell, key in enumerate(_KEYS)}
_CUES: dict[str, Cue] = {"hit": "hit", "wrong": "miss", "expired": "life"}


class GrooveView(View[State, Strike]):
    accent = theme.MAGENTA
    keys = _KEYS
    shows_settled = True
    guide = Guide(
        tagline="Sixteen tiles. One beat. Keep up.",
        controls="Click or touch a tile, or press the key that is printed on it.",
        solo=(
            "Tiles light on the beat. Hit each one before its bar runs out.",
            "A hit scores 100 times your combo, which grows to 8. An unlit tile costs 30 and the combo.",
            "A tile that runs out costs one of three lives. The tempo rises with your score.",
        ),
        versus=(
            "Everyone gets the same tiles for 75 seconds, faster every 12.",
            "A quick hit earns extra for what is left of its bar.",
            "Lose three lives and you sit out two bars, then come back.",
        ),
        tips=(
            "Rest a hand on the keys: they are laid out like the grid, and beat the mouse in a burst.",
            "Listen to the drums, and look at the middle of the grid to see all of it.",
            "Never guess. The combo is worth more than any one tile.",
        ),
    )

    def draw(self, surface: pygame.Surface, rect: pygame.Rect, scene: Scene[State]) -> None:
        sketch, state = Sketch(surface, rect), scene.state
        with sketch.clipped(rect):
            surface.blit(_backdrop(rect.size), rect)
            scene.breathe()
            if scene.now_ms >= 0 and not scene.reduced_flashing:
                _draw_rings(sketch, self.beats(state, scene.now_ms - RING_MS + 1, scene.now_ms + 1), scene)
            if watching_several(scene, len(state.boards)):
                _draw_tempo(sketch, scene, MIDDLE - 140)
                for seat, box in enumerate(_gallery(len(state.boards))):
                    _draw_other(sketch, scene, box, seat, Step(state, tuple(scene.verdicts)), scene.now_ms)
            else:
                _draw_tempo(sketch, scene, _OWN[0] + 6)
                _draw_opponents(sketch, scene)
                _draw_own(sketch, scene)

    def play_area(self, rect: pygame.Rect, seats: int) -> pygame.Rect:
        return Layout(rect).box(_OWN)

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
        lines = [("Level", f"{state.level} ({state.tempo.bpm} BPM)"), ("Tiles hit", str(state.boards[0].hits))]
        return [*lines, ("Lasted", f"{state.ends_ms / 1000:.1f} s")] if state.over else lines

    def beats(self, state: State, from_ms: int, to_ms: int) -> Sequence[Beat]:
        beats = []
        for level, (start_ms, end_ms) in enumerate(pairwise((*state.starts_ms, state.ends_ms)), 1):
            tempo = Tempo(level, start_ms)
            for beat in range(tempo.next_beat(from_ms), tempo.next_beat(min(to_ms, end_ms, state.ends_ms))):
                at_ms = tempo.beat_ms(beat)
                beats.append(Beat(at_ms, tempo.beat_ms(beat + 1) - at_ms, beat % BEATS_A_BAR))
        return beats


@lru_cache(maxsize=4)
def _backdrop(size: tuple[int, int]) -> pygame.Surface:
    image = pygame.Surface(size)
    image.fill(theme.CANVAS)
    scale = Layout(image.get_rect()).scale
    step, side = max(6, round(32 * scale)), max(1, round(2 * scale))
    for y in range(size[1] // 2 % step, size[1], step):
        for x in range(size[0] // 2 % step, size[0], step):
            image.fill((32, 32, 50), (x, y, side, side))
    return image


def _draw_rings(sketch: Sketch, beats: Sequence[Beat], scene: Scene[State]) -> None:
    for beat in beats:
        age_ms, strong = scene.now_ms - beat.at_ms, beat.in_bar == 0
        strength = fade(age_ms, RING_MS) * (0.8 if strong else 0.5)
        colour = theme.mix(theme.CANVAS, NEONS[(scene.state.level - 1) % len(NEONS)], strength)
        radius, width = (120 + 520 * ease_out(age_ms / RING_MS)) * sketch.scale, (2 + strong) * sketch.scale
        # Not smoothed: at this size that would cost more than the rest of the picture.
        pygame.draw.circle(sketch.surface, colour, sketch.rect.center, radius, max(1, round(width)))


def _draw_tempo(sketch: Sketch, scene: Scene[State], left: float) -> None:
    tempo = scene.state.tempo
    colour = NEONS[(tempo.level - 1) % len(NEONS)]
    risen = [fade(scene.now_ms - verdict.at_ms, SETTLE_MS) for verdict in scene.verdicts if verdict.kind == "level"]
    for strength in risen:
        sketch.glow((left + 50, 30), 150, colour, strength)
    sketch.text(f"LEVEL {tempo.level}", (left, 30), 24, colour, "midleft", glow=True)
    sketch.text(f"{tempo.bpm} BPM", (left + 120, 31), 16, theme.MUTED, "midleft")
    playing = (tempo.next_beat(scene.now_ms + 1) - 1) % BEATS_A_BAR if scene.now_ms >= 0 else None
    for in_bar in range(BEATS_A_BAR):
        sketch.disc((left + 216 + 20 * in_bar, 31), 5, colour if in_bar == playing else theme.LINE)


def _draw_own(sketch: Sketch, scene: Scene[State]) -> None:
    scene.breathe()
    seat = scene.seat or 0
    combo, lives = scene.state.boards[seat].combo, scene.state.boards[seat].lives
    image = hearts(lives, 14 * sketch.scale)
    for life in range(lives):
        sketch.glow((_OWN[0] + _OWN[2] - 87 + 33.6 * life, 31), 36, theme.RED, 0.5)
    sketch.surface.blit(image, image.get_rect(midright=sketch.point((_OWN[0] + _OWN[2] - 6, 31))))
    colour = theme.GOLD if combo == MOST_COMBO else theme.CYAN if combo else theme.MUTED
    sketch.text(f"COMBO ×{combo}", (_OWN[0] + 6, 602), 28, colour, "midleft", glow=combo > 0)
    for pip in range(MOST_COMBO):
        sketch.bar((_OWN[0] + 192 + 40 * pip, 597, 34, 10), colour if pip < combo else theme.PANEL)
    hints = tuple(map(scene.key_labels.get, _CELL_OF_KEY, _KEY_CAPS))
    BoardPicture(sketch, _OWN, scene.state, seat, scene.now_ms).draw(scene.verdicts, hints)


def _draw_opponents(sketch: Sketch, scene: Scene[State]) -> None:
    """Small boards down both sides, a second behind, so that they never show a correction."""
    if scene.settled is None:
        return
    others = [seat for seat in range(len(scene.state.boards)) if seat != scene.seat]
    rows = (len(others) + 1) // 2
    side = min(200, (HEIGHT - 16) / max(rows, 1) - 34)
    for index, seat in enumerate(others):
        middle = WIDTH - 132 if index % 2 == 0 else 132
        top = (HEIGHT - rows * (side + 34)) / 2 + index // 2 * (side + 34) + 28
        _draw_other(sketch, scene, (middle - side / 2, top, side, side), seat, scene.settled, scene.now_ms - SETTLE_MS)


def _gallery(seats: int) -> list[Box]:
    """Boards of one size, in one row or two."""
    rows = 1 if seats <= 3 else 2
    columns = -(-seats // rows)
    side = min(WIDTH / columns - 32, (HEIGHT - 60) / rows - 44)
    boxes = []
    for seat in range(seats):
        row, column = divmod(seat, columns)
        left = MIDDLE + (column - min(columns, seats - row * columns) / 2) * (side + 32) + 16
        top = 56 + (HEIGHT - 60 - rows * (side + 44)) / 2 + row * (side + 44) + 34
        boxes.append((left, top, side, side))
    return boxes


def _draw_other(sketch: Sketch, scene: Scene[State], box: Box, seat: int, step: Step[State], now_ms: int) -> None:
    """A board under a line with its player's shape, name, combo and lives."""
    left, top, side, _ = box
    scene.breathe()
    BoardPicture(sketch, box, step.state, seat, now_ms).draw(step.verdicts)
    board, size = step.state.boards[seat], min(22, max(13, side / 14))
    # A small board's heading is wider than the board, to leave room for a name.
    width_px, size_px = round((max(200, side) - 8) * sketch.scale), size * sketch.scale
    if size_px >= SMALLEST_TEXT_PX:
        heading = _heading(seat, name_of(scene, seat), board.combo, board.lives, width_px, size_px)
        sketch.surface.blit(heading, heading.get_rect(center=sketch.point((left + side / 2, top - size * 0.8))))
    if scene.seat is None and seat < len(scene.pointers) and (share := scene.pointers[seat]):
        sketch.pointer(seat, box, share)


@lru_cache(maxsize=128)
def _heading(seat: int, name: str, combo: int, lives: int, width: int, size: float) -> pygame.Surface:
    image = pygame.Surface((width, round(1.6 * size)), pygame.SRCALPHA)
    y, row = image.get_height() // 2, hearts(lives, size * 0.44)
    paint.seat_shape(image, seat, (size / 2, y), size / 2)
    text.draw(image, name, (size * 1.4, y), size, theme.SEAT_COLOURS[seat], "midleft", max_width=width - size * 6.4)
    text.draw(image, f"×{combo}", (width - size * 3.4, y), size, theme.MUTED, "midright")
    image.blit(row, row.get_rect(midright=(width, y)))
    return image

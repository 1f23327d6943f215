"""A canvas that notes a frame's marks, and repaints only where they differ from the last frame's."""

from collections.abc import Callable, Hashable
from typing import Any

import pygame

from deadheat_client.window.canvas import Canvas, Draw, Pixels, circle, line
from deadheat_client.window.tiles import Tiles

_Mark = tuple[int, Draw, Pixels, Pixels, tuple[Any, ...]]
"""One drawing operation: the tiles that it touches, its function, its box, its clip and its arguments."""

# pygame smooths these differently where a clip cuts them, so they are never painted in pieces.
_INDIVISIBLE = (circle, line)
_TILES_BETWEEN_BREATHS = 400


class _Part:
    """Marks that stay or change together."""

    __slots__ = ("marks", "place", "tiles")

    def __init__(self, marks: list[_Mark], tiles: int) -> None:
        self.marks, self.tiles, self.place = marks, tiles, 0


class Repaint(Canvas):
    """One frame, described whole. Nothing reaches the surface before `finish`."""

    def __init__(self, surface: pygame.Surface, shown: "Repaint | None" = None) -> None:
        """`shown` is the finished frame that the surface holds, if that is known. A frame can be used as `shown` only
        once.
        """
        super().__init__(surface)
        if shown and shown.size != self.size:
            shown = None
        self._tiles: Tiles = shown._tiles if shown else Tiles(self.size)
        self._before: dict[Hashable, _Part] = shown._now if shown else {}
        self._changed: int = shown._repeated if shown else self._tiles.all
        self._now: dict[Hashable, _Part] = {}
        self._parts: list[_Part] = []
        self._open: _Part | None = None
        self._repeated: int = 0
        """The tiles of parts that came more than once, which the next frame cannot tell apart."""
        self._last_kept = -1
        self._clip: Pixels = 0, 0, *self.size

    def clip(self) -> Pixels:
        return self._clip

    def set_clip(self, box: Pixels) -> None:
        self._clip = box

    def mark(self, draw: Draw, box: Pixels, *details: Any) -> None:
        facts, whole = (draw, box, self._clip, details), self._open
        if whole or not self._kept(facts):
            tiles = self._tiles.under(box, self._clip)
            if draw is circle:
                tiles &= self._tiles.near_circle(*details[:4])
            elif draw is line:
                tiles &= self._tiles.near_line(*details[:5])
            if whole:
                whole.marks.append((tiles, *facts))
                whole.tiles |= tiles
            else:
                self._changed |= tiles
                self._add(facts, _Part([(tiles, *facts)], tiles))

    def part(self, facts: Hashable, draw: Callable[[], None]) -> None:
        if self._open:
            draw()
        elif not self._kept(facts := (facts, self._clip)):
            self._open = part = _Part([], 0)
            try:
                draw()
            finally:
                self._open = None
            self._changed |= part.tiles
            self._add(facts, part)

    def finish(self, breathe: Callable[[], None] = lambda: None) -> list[pygame.Rect]:
        """Paint what has changed, and return where. `breathe` is called between the larger steps."""
        changed, surface, work = self._all_that_changed(), self._surface, 0
        rects, set_clip = self._tiles.rects(changed), surface.set_clip
        for part in self._parts:
            for tiles, draw, box, clip, details in part.marks if part.tiles & changed else ():
                if (touched := tiles & changed) == 0:
                    continue
                if touched == tiles:
                    set_clip(clip)
                    draw(surface, box, *details)
                else:
                    visible = pygame.Rect(box).clip(clip)
                    for rect in visible.collideobjectsall(rects):
                        set_clip(visible.clip(rect))
                        draw(surface, box, *details)
                if (work := work + touched.bit_count()) > _TILES_BETWEEN_BREATHS:
                    work = 0
                    breathe()
        set_clip(None)
        return rects

    def _kept(self, facts: Hashable) -> bool:
        """Take a part over from the last frame, unless it is new or has come in front of another."""
        part = self._before.pop(facts, None)
        if part is None or part.place < self._last_kept:
            return False
        self._last_kept = part.place
        self._add(facts, part)
        return True

    def _add(self, facts: Hashable, part: _Part) -> None:
        if self._now.setdefault(facts, part) is not part:
            self._repeated |= part.tiles
        part.place = len(self._parts)
        self._parts.append(part)

    def _all_that_changed(self) -> int:
        changed = self._changed
        for gone in self._before.values():
            changed |= gone.tiles
        indivisible = [mark[0] for part in self._parts for mark in part.marks if mark[1] in _INDIVISIBLE]
        while cut := [tiles for tiles in indivisible if 0 != tiles & changed != tiles]:
            for tiles in cut:
                changed |= tiles
        return changed

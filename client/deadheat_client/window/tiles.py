"""Parts of the window as sets of square tiles. A set is an integer with a bit for each tile, row by row."""

from functools import lru_cache
from math import ceil, floor, sqrt

import pygame

from deadheat_client.window.canvas import Pixels, around_line

# Small tiles spare pixels, and large ones spare calls.
_SIDE = 32


class Tiles:
    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._columns, rows = -(-size[0] // _SIDE), -(-size[1] // _SIDE)
        self._first_column = [0]
        """The set of tiles in the first column, for each number of rows."""
        for row in range(rows):
            self._first_column.append(self._first_column[-1] | 1 << row * self._columns)
        self._disc = lru_cache(maxsize=1024)(self._find_disc)
        self._runs = lru_cache(maxsize=4096)(self._find_runs)
        self.all = (1 << rows * self._columns) - 1

    def under(self, box: Pixels, clip: Pixels) -> int:
        """The tiles that a box touches, inside a clip that lies in the window."""
        x, y, width, height = pygame.Rect(box).clip(clip)
        if not (width and height):
            return 0
        left, top = x // _SIDE, y // _SIDE
        columns, rows = (x + width - 1) // _SIDE + 1 - left, (y + height - 1) // _SIDE + 1 - top
        return ((1 << columns) - 1) * self._first_column[rows] << top * self._columns + left

    def near_circle(self, x: int, y: int, radius: int, width: int) -> int:
        """A set that includes every tile that a circle touches. The circle is filled, unless it has a width."""
        if radius < 2 * _SIDE:
            return self.all
        inside = self._disc(x, y, (radius - width - 2) // 4 * 4, True) if width else 0
        return self._disc(x, y, (radius + 6) // 4 * 4, False) & ~inside

    def near_line(self, x: float, y: float, to_x: float, to_y: float, width: int) -> int:
        """A set that includes every tile that a line touches."""
        across, down = to_x - x, to_y - y
        pieces = int(min(abs(across), abs(down), self._size[1]) // (2 * _SIDE))
        if pieces < 2:
            return self.all
        tiles, window = 0, (0, 0, *self._size)
        for piece in range(pieces):
            start, end = ((x + across * at / pieces, y + down * at / pieces) for at in (piece, piece + 1))
            tiles |= self.under(around_line(start, end, width), window)
        return tiles

    def rects(self, tiles: int) -> list[pygame.Rect]:
        """The same area as rectangles that do not overlap."""
        columns, height = self._columns, self._size[1]
        rects: list[pygame.Rect] = []
        above: dict[tuple[int, int], pygame.Rect] = {}
        whole_row = (1 << columns) - 1
        for y in range(0, height, _SIDE):
            here, tall = {}, min(_SIDE, height - y)
            for run in self._runs(tiles & whole_row):
                if rect := above.get(run):
                    rect.height += tall
                else:
                    rects.append(rect := pygame.Rect(run[0], y, run[1], tall))
                here[run] = rect
            above, tiles = here, tiles >> columns
        return rects

    def _find_runs(self, row: int) -> list[tuple[int, int]]:
        """The left edge and the width, in pixels, of each stretch of tiles in a row."""
        runs = []
        while row:
            lowest = row & -row
            # Adding its lowest bit carries a stretch into the bit after it.
            after = (row + lowest) & ~row
            left, right = (lowest.bit_length() - 1) * _SIDE, (after.bit_length() - 1) * _SIDE
            runs.append((left, min(right, self._size[0]) - left))
            row -= after - lowest
        return runs

    def _find_disc(self, x: int, y: int, radius: int, wholly: bool) -> int:
        """The tiles that lie in a circle, wholly or in part."""
        tiles = 0
        for row in range(len(self._first_column) - 1):
            middle = abs((row + 0.5) * _SIDE - y)
            down = middle + _SIDE / 2 if wholly else max(middle - _SIDE / 2, 0)
            if down < radius:
                half = sqrt(radius * radius - down * down)
                start, end = (x - half) / _SIDE, (x + half) / _SIDE
                left, right = (ceil(start), floor(end)) if wholly else (floor(start), ceil(end))
                if (left := max(left, 0)) < (right := min(right, self._columns)):
                    tiles |= (1 << right) - (1 << left) << row * self._columns
        return tiles

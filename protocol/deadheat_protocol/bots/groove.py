"""A Groove Grid player: takes a moment to read each burst, then strikes its tiles one by one, with slips."""

from collections import deque

from deadheat_protocol.bots.bot import Person
from deadheat_protocol.games.groove import CELLS, SIDE, Strike, Tile, World

REACTION_MS = (180, 400)
GAP_MS = (50, 140)
SLIPS = 0.035
"""The share of a `medium` bot's strikes that land on the next cell first."""

_REACTION, _GAP, _SLIP = range(3)
_GLIDE_MS = 120


class GrooveBot:
    def __init__(self, person: Person) -> None:
        self._person = person
        self._seen_ms = -1
        self._plan: deque[tuple[int, int]] = deque()
        self._last_cell = SIDE + 1

    def think(self, world: World, at_ms: int) -> tuple[Strike | None, int]:
        if fresh := [tile for tile in world.tiles if tile.lit_ms > self._seen_ms]:
            self._read(fresh, at_ms)
        self._seen_ms = at_ms
        strike = None
        if self._plan and self._plan[0][0] <= at_ms:
            self._last_cell = self._plan.popleft()[1]
            strike = Strike(self._last_cell)
        next_ms = world.tempo.beat_ms(world.tempo.next_beat(at_ms + 1))
        return strike, max(at_ms + 1, min(next_ms, self._plan[0][0] if self._plan else next_ms))

    def pointer(self, at_ms: int) -> tuple[float, float]:
        strike_ms, cell = self._plan[0] if self._plan else (at_ms, self._last_cell)
        to_go = min(1.0, max(0.0, (strike_ms - at_ms) / _GLIDE_MS))
        (row, column), (from_row, from_column) = divmod(cell, SIDE), divmod(self._last_cell, SIDE)
        return (column + (from_column - column) * to_go + 0.5) / SIDE, (row + (from_row - row) * to_go + 0.5) / SIDE

    def _read(self, tiles: list[Tile], at_ms: int) -> None:
        """Plan the strikes on a burst of tiles, giving up on tiles that will plainly be gone."""
        person = self._person
        strike_ms = at_ms + person.delay_ms(_REACTION, at_ms, *REACTION_MS)
        if self._plan:
            strike_ms = max(strike_ms, self._plan[-1][0] + GAP_MS[1])
        for tile in sorted(tiles, key=lambda tile: tile.cell):
            occasion = tile.lit_ms * CELLS + tile.cell
            slips = person.chance(_SLIP, occasion) < SLIPS * person.slack * person.slack
            for cell in (tile.cell ^ 1, tile.cell) if slips else (tile.cell,):
                if strike_ms < tile.until_ms + GAP_MS[1]:
                    self._plan.append((strike_ms, cell))
                    strike_ms += person.delay_ms(_GAP, strike_ms, *GAP_MS)

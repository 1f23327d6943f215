"""The rankings at any moment, from the order that a store last brought up to date.

Absence moves a rating from the established part of the order to the provisional part. A store makes that move in its
upkeep, and undoes it if the clock turns out to have been wrong. Reading moves nothing: it allows for the few players
who are, at the moment asked about, in the wrong part.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from deadheat_server.store.ratings.standings import PROVISIONAL_STEP

PROVISIONAL_FROM = PROVISIONAL_STEP // 2
"""Every provisional sort key is above this, and every established one below."""


class Entry(NamedTuple):
    """A player's position in the rankings' order, and whatever the store needs to make their line of the rankings."""

    sort_key: int
    id: str
    line: Any = None

    def in_other_part(self) -> "Entry":
        step = PROVISIONAL_STEP if self.sort_key < PROVISIONAL_FROM else -PROVISIONAL_STEP
        return self._replace(sort_key=self.sort_key + step)


class Misplaced:
    """The players whom the stored order has as established when they are now provisional, or the other way round."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._stored = sorted(entries)
        self._true = sorted(entry.in_other_part() for entry in self._stored)
        self._ids = {entry.id for entry in self._stored}

    def __len__(self) -> int:
        return len(self._stored)

    def true_key(self, entry: Entry) -> int:
        return (entry.in_other_part() if entry.id in self._ids else entry).sort_key

    def truly_above(self, sort_key: int, player_id: str, stored_above: int) -> int:
        """How many players truly rank above a position, given how many the stored order has above it."""
        position = sort_key, player_id
        return stored_above + bisect_left(self._true, position) - bisect_left(self._stored, position)

    def page(self, window: Sequence[Entry], total: int, offset: int, limit: int) -> list[Entry]:
        """A page of the rankings' true order. `window` is that page of the stored order, with `len(self)` more on
        either side.
        """
        if not window:
            return []
        start, first, last = max(0, offset - len(self)), window[0], window[-1]
        from_top, to_bottom = start == 0, start + len(window) == total
        arriving = [entry for entry in self._true if (from_top or entry > first) and (to_bottom or entry < last)]
        merged = sorted([entry for entry in window if entry.id not in self._ids] + arriving)
        skipped = offset - (0 if from_top else self.truly_above(first.sort_key, first.id, start))
        return merged[skipped : skipped + limit]

"""What the drum machine is to play."""

from collections.abc import Iterable

from msgspec import Struct

from deadheat_client.presentation.sound.recipes import Drum
from deadheat_client.presentation.views.view import Beat

MAX_OFFSET_MS = 500
OFFSETS_MS = range(-MAX_OFFSET_MS, MAX_OFFSET_MS + 1, 5)

Stroke = tuple[float, Drum]


class Rhythm(Struct, frozen=True):
    """The strokes around the present, in match time, and the local time at which match time is 0."""

    zero_ms: float
    strokes: tuple[Stroke, ...]


def strokes_of(beats: Iterable[Beat]) -> tuple[Stroke, ...]:
    """A kick on every beat, a snare on the second and fourth, and hats between, the last of the bar open."""
    strokes: list[Stroke] = []
    for beat in beats:
        strokes.append((beat.at_ms, "kick"))
        if beat.in_bar % 2:
            strokes.append((beat.at_ms, "snare"))
        strokes.append((beat.at_ms + beat.length_ms / 2, "open hat" if beat.in_bar == 3 else "closed hat"))
    return tuple(strokes)

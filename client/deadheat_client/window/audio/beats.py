"""What the drum machine is to play. Nothing here needs numpy, which is slow to import."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from deadheat_client.window.views.view import Beat

RATE_HZ = 48_000
BUFFER_SAMPLES = 512
MAX_OFFSET_MS = 500

Drum = Literal["kick", "snare", "closed hat", "open hat"]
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

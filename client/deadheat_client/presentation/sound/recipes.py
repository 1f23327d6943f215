"""Every sound in the game, as tones, noise and envelopes. numpy renders them in the window, WebAudio in the browser."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Drum = Literal["kick", "snare", "closed hat", "open hat"]

_C5_HZ = 523.25
_BELL = 1, 0.3, 0.2


class Voice(Struct, frozen=True, kw_only=True):
    """One tone of a sound. It decays exponentially, and falls to nothing in its last millisecond so that it does not
    click.
    """

    gain: float
    seconds: float
    decay_s: float
    """The time in which it falls to 1/e."""
    start_s: float = 0


class Tone(Voice, frozen=True, kw_only=True, tag="tone"):
    hz: float
    glide: tuple[float, float] | None = None
    """A pitch to start from, and the time in which its distance from `hz` falls to 1/e."""
    harmonics: tuple[float, ...] = (1,)
    """The strength of the sine at once, twice and so on the pitch."""
    drive: float = 0
    """If it is not 0, the wave is clipped softly, as tanh(drive × wave)."""


class Noise(Voice, frozen=True, kw_only=True, tag="noise"):
    """White noise with nothing below `above_hz`, scaled to a peak of 1."""

    above_hz: float


class Recipe(Struct, frozen=True):
    """The sum of its voices."""

    voices: tuple[Tone | Noise, ...]
    peak: float | None = None
    """The sum is scaled to reach just this, if it is given."""


def _tune(semitones: Iterable[int], step_s: float, decay_s: float, peak: float = 0.34) -> Recipe:
    """Bell-like notes one after another, counted in semitones from C5."""
    pitches = (_C5_HZ * 2 ** (semitone / 12) for semitone in semitones)
    notes = (
        Tone(hz=hz, harmonics=_BELL, gain=1, seconds=5 * decay_s, decay_s=decay_s, start_s=index * step_s)
        for index, hz in enumerate(pitches)
    )
    return Recipe(tuple(notes), peak)


# The drums' levels are low enough not to clip when the kick and the snare fall together.
DRUMS: dict[Drum, Recipe] = {
    "kick": Recipe((Tone(hz=48, glide=(190, 0.028), gain=0.58, seconds=0.24, decay_s=0.085),)),
    "snare": Recipe(
        (
            Noise(above_hz=1400, gain=0.2, seconds=0.17, decay_s=0.045),
            Tone(hz=185, glide=(260, 0.02), gain=0.12, seconds=0.17, decay_s=0.035),
        )
    ),
    "closed hat": Recipe((Noise(above_hz=7000, gain=0.16, seconds=0.05, decay_s=0.012),)),
    "open hat": Recipe((Noise(above_hz=6000, gain=0.14, seconds=0.24, decay_s=0.08),)),
}

EFFECTS: dict[str, Recipe] = {
    "select": _tune([7], 0.0, 0.02, peak=0.17),
    "hit": _tune([7, 12], 0.035, 0.04),
    "perfect": _tune([12, 16, 19, 24], 0.03, 0.05),
    "miss": Recipe((Tone(hz=85, glide=(210, 0.07), drive=4, gain=0.3, seconds=0.22, decay_s=0.07),)),
    "life": Recipe((Tone(hz=55, glide=(330, 0.16), drive=6, gain=0.34, seconds=0.5, decay_s=0.16),)),
    "level": _tune([0, 4, 7, 12, 16, 19], 0.055, 0.08),
    "tick": _tune([-3], 0.0, 0.05),
    "go": _tune([9], 0.0, 0.14),
    "found": _tune([7, 12, 7, 12, 19], 0.11, 0.11),
    "win": _tune([0, 4, 7, 12, 7, 12, 16], 0.095, 0.16),
    "draw": _tune([0, 7, 0, 7], 0.14, 0.13),
    "lose": _tune([-5, -6, -9, -12], 0.17, 0.15),
}

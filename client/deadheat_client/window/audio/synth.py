"""Sound recipes, rendered as samples."""

import numpy as np
from numpy.typing import NDArray

from deadheat_client.presentation.sound.recipes import DRUMS, EFFECTS, Drum, Noise, Recipe, Tone
from deadheat_client.window.audio.format import RATE_HZ

Wave = NDArray[np.float64]
"""Mono samples from -1 to 1."""

_EDGE_SAMPLES = RATE_HZ // 1000


def drums() -> dict[Drum, Wave]:
    return {name: render(recipe) for name, recipe in DRUMS.items()}


def effects() -> dict[str, Wave]:
    return {name: render(recipe) for name, recipe in EFFECTS.items()}


def render(recipe: Recipe) -> Wave:
    parts = [(round(voice.start_s * RATE_HZ), _voice(voice)) for voice in recipe.voices]
    wave = np.zeros(max(first + len(part) for first, part in parts))
    for first, part in parts:
        wave[first : first + len(part)] += part
    return wave if recipe.peak is None else np.asarray(recipe.peak * wave / np.abs(wave).max(), np.float64)


def stereo_bytes(wave: Wave) -> bytes:
    """A wave in the mixer's format."""
    return (np.clip(wave, -1, 1) * 32767).astype(np.int16).repeat(2).tobytes()


def _voice(voice: Tone | Noise) -> Wave:
    count = round(voice.seconds * RATE_HZ)
    times = np.arange(count, dtype=np.float64) / RATE_HZ
    envelope = np.exp(-times / voice.decay_s) * np.minimum(1, np.arange(count, 0, -1) / _EDGE_SAMPLES)
    wave = _tone(voice, times) if isinstance(voice, Tone) else _noise(voice, count)
    return np.asarray(voice.gain * envelope * wave, np.float64)


def _tone(tone: Tone, times: Wave) -> Wave:
    turns = tone.hz * times
    if tone.glide:
        from_hz, glide_s = tone.glide
        turns += (from_hz - tone.hz) * glide_s * (1 - np.exp(-times / glide_s))
    wave = sum(strength * np.sin(2 * np.pi * number * turns) for number, strength in enumerate(tone.harmonics, 1))
    return np.asarray(np.tanh(tone.drive * wave) if tone.drive else wave, np.float64)


def _noise(noise: Noise, count: int) -> Wave:
    spectrum = np.fft.rfft(np.random.default_rng(count).uniform(-1, 1, count))
    spectrum[: round(noise.above_hz * noise.seconds)] = 0
    wave = np.fft.irfft(spectrum, count)
    return np.asarray(wave / np.abs(wave).max(), np.float64)

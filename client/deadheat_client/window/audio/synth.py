"""Every sound in the game, built from sines and noise."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from deadheat_client.window.audio.beats import RATE_HZ, Drum

Wave = NDArray[np.float64]
"""Mono samples from -1 to 1."""

_C5_HZ = 523.25
_EDGE_SAMPLES = 48


def drums() -> dict[Drum, Wave]:
    """The kit, at levels that do not clip when kick and snare fall together."""
    return {
        "kick": 0.58 * _fade(_sweep(190, 48, 0.028, 0.24), 0.085),
        "snare": 0.20 * _fade(_hiss(0.17, 1400), 0.045) + 0.12 * _fade(_sweep(260, 185, 0.02, 0.17), 0.035),
        "closed hat": 0.16 * _fade(_hiss(0.05, 7000), 0.012),
        "open hat": 0.14 * _fade(_hiss(0.24, 6000), 0.08),
    }


def effects() -> dict[str, Wave]:
    return {
        "select": 0.5 * _tune([7], 0.0, 0.02),
        "hit": _tune([7, 12], 0.035, 0.04),
        "perfect": _tune([12, 16, 19, 24], 0.03, 0.05),
        "miss": 0.3 * _fade(np.tanh(4 * _sweep(210, 85, 0.07, 0.22)), 0.07),
        "life": 0.34 * _fade(np.tanh(6 * _sweep(330, 55, 0.16, 0.5)), 0.16),
        "level": _tune([0, 4, 7, 12, 16, 19], 0.055, 0.08),
        "tick": _tune([-3], 0.0, 0.05),
        "go": _tune([9], 0.0, 0.14),
        "found": _tune([7, 12, 7, 12, 19], 0.11, 0.11),
        "win": _tune([0, 4, 7, 12, 7, 12, 16], 0.095, 0.16),
        "draw": _tune([0, 7, 0, 7], 0.14, 0.13),
        "lose": _tune([-5, -6, -9, -12], 0.17, 0.15),
    }


def stereo_bytes(wave: Wave) -> bytes:
    """A wave in the mixer's format."""
    return (np.clip(wave, -1, 1) * 32767).astype(np.int16).repeat(2).tobytes()


def _times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE_HZ), dtype=np.float64) / RATE_HZ


def _sweep(from_hz: float, to_hz: float, glide_seconds: float, seconds: float) -> Wave:
    pitch = to_hz + (from_hz - to_hz) * np.exp(-_times(seconds) / glide_seconds)
    return np.sin(2 * np.pi * np.cumsum(pitch) / RATE_HZ)


def _hiss(seconds: float, above_hz: float) -> Wave:
    count = len(_times(seconds))
    spectrum = np.fft.rfft(np.random.default_rng(count).uniform(-1, 1, count))
    spectrum[: round(above_hz * seconds)] = 0
    wave = np.fft.irfft(spectrum, count)
    return np.asarray(wave / np.abs(wave).max(), np.float64)


def _fade(wave: Wave, decay_seconds: float) -> Wave:
    """An exponential decay, brought to zero at the end so that the speaker does not click."""
    left = np.arange(len(wave), 0, -1)
    envelope = np.exp(-np.arange(len(wave)) / (decay_seconds * RATE_HZ)) * np.minimum(1, left / _EDGE_SAMPLES)
    return np.asarray(wave * envelope, np.float64)


def _tune(semitones: Iterable[int], step_seconds: float, decay_seconds: float) -> Wave:
    """Bell-like notes one after another, counted in semitones from C5."""
    times = _times(5 * decay_seconds)
    step = round(step_seconds * RATE_HZ)
    notes = list(semitones)
    wave = np.zeros(step * len(notes) + len(times))
    for index, semitone in enumerate(notes):
        phase = 2 * np.pi * _C5_HZ * 2 ** (semitone / 12) * times
        tone = np.sin(phase) + 0.3 * np.sin(2 * phase) + 0.2 * np.sin(3 * phase)
        wave[index * step : index * step + len(times)] += _fade(tone, decay_seconds)
    return np.asarray(0.34 * wave / np.abs(wave).max(), np.float64)

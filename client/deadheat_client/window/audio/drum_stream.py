"""The drum machine: a gapless stream of short pieces, each rendered from the match clock.

A sound that is started at a chosen time snaps to the mixer's buffer. Pieces joined by `Channel.queue`
are exact to the sample, so all that is left to know is when the stream's first sample was played.
"""

from collections import deque
from collections.abc import Callable

import numpy as np
import pygame

from deadheat_client.presentation.sound.rhythm import Rhythm
from deadheat_client.window.audio import synth
from deadheat_client.window.audio.format import BUFFER_SAMPLES, RATE_HZ

PIECE_SAMPLES = 8 * BUFFER_SAMPLES
SAMPLE_MS = 1000 / RATE_HZ
PIECE_MS = PIECE_SAMPLES * SAMPLE_MS

# How many observations of the stream's start are kept: two seconds' worth. That is enough for one to be prompt, and too
# few for a sound card to drift.
_SIGHTINGS = 24
_JUMP_MS = 60


class DrumMachine:
    """Keeps one mixer channel fed. `feed` must be called at least once a piece, and is more exact if oftener."""

    def __init__(self, channel: pygame.mixer.Channel, clock_ms: Callable[[], float]) -> None:
        self._channel = channel
        self._clock_ms = clock_ms
        self._kit = synth.drums()
        self._ringing = np.zeros(PIECE_SAMPLES + max(map(len, self._kit.values())))
        self._silence = pygame.mixer.Sound(buffer=synth.stereo_bytes(np.zeros(1)))
        # Held until well after they have played, so that the mixer's thread is never the one to free them.
        self._recent: deque[pygame.mixer.Sound] = deque(maxlen=4)
        self._pieces = 0
        self._origins_ms: deque[float] = deque(maxlen=_SIGHTINGS)
        self._struck_until_ms: float | None = None

    def feed(self, rhythm: Rhythm, offset_ms: int, gain: float) -> None:
        """Queue the next piece if there is room. Sound that reaches the ear `offset_ms` late is sent that early."""
        # Do not ask `get_busy`, which is false for a moment between any two pieces.
        if not self._pieces or self._channel.get_sound() is None:
            self.stop()
            origin_ms = self._clock_ms()
            self._channel.play(self._render(rhythm, origin_ms + offset_ms, gain))
        elif self._channel.get_queue() is None:
            # The newest piece has begun. We can notice that late but never early, so the earliest estimate is the best.
            self._origins_ms.append(self._clock_ms() - (self._pieces - 1) * PIECE_MS)
            origin_ms = min(self._origins_ms)
        else:
            return
        self._channel.queue(self._render(rhythm, origin_ms + offset_ms, gain))

    def stop(self) -> None:
        if self._pieces:
            # Stopping a channel starts what is queued on it. Playing something else drops both.
            self._channel.play(self._silence)
        self._pieces = 0
        self._ringing[:] = 0
        self._origins_ms.clear()
        self._struck_until_ms = None

    def _render(self, rhythm: Rhythm, origin_ms: float, gain: float) -> pygame.mixer.Sound:
        # What is mixed now leaves the sound card one buffer later.
        start_ms = origin_ms + BUFFER_SAMPLES * SAMPLE_MS + self._pieces * PIECE_MS - rhythm.zero_ms
        # Going on from the last piece strikes each drum once, however the two clocks are corrected.
        from_ms = self._struck_until_ms
        if from_ms is None or abs(from_ms - start_ms) > _JUMP_MS:
            from_ms = start_ms
        self._struck_until_ms = start_ms + PIECE_MS
        for at_ms, drum in rhythm.strokes:
            if from_ms <= at_ms < self._struck_until_ms:
                wave, first = self._kit[drum], max(0, round((at_ms - start_ms) / SAMPLE_MS))
                self._ringing[first : first + len(wave)] += wave
        self._recent.append(pygame.mixer.Sound(buffer=synth.stereo_bytes(gain * self._ringing[:PIECE_SAMPLES])))
        self._ringing = np.concatenate([self._ringing[PIECE_SAMPLES:], np.zeros(PIECE_SAMPLES)])
        self._pieces += 1
        return self._recent[-1]

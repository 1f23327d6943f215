"""The window's one way to make a sound."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from deadheat_client.clock import local_ms
from deadheat_client.presentation.sound.rhythm import Rhythm
from deadheat_client.profile import Profile
from deadheat_client.window.audio.format import BUFFER_SAMPLES, RATE_HZ

_CHANNELS = 16
_FEED_SECONDS = 0.002
_RETRY_SECONDS = 2


class Sound:
    """Effects and drums at the profile's volume. With no sound device it is silent, and keeps looking for one."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._effects: dict[str, pygame.mixer.Sound] = {}
        self._rhythm: Rhythm | None = None
        self._wanted = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)
        self._muted: bool | None = None
        self.available = _open_mixer()
        self._lost = False
        self._mixer_lock = threading.Lock()
        self._thread.start()

    @property
    def muted(self) -> bool:
        return self._profile.preferences.muted if self._muted is None else self._muted

    def mute_this_window(self) -> None:
        """Go silent, and leave the profile alone until `follow_profile`: a player's window may share it."""
        self._muted = True

    def follow_profile(self) -> None:
        self._muted = None

    def toggle_mute(self) -> None:
        if self._muted is None:
            self._profile.update(muted=not self.muted)
        else:
            self._muted = not self._muted

    def play(self, name: str) -> None:
        with self._mixer_lock:
            effect, gain = self._effects.get(name), self._gain()
            if effect and gain:
                effect.set_volume(gain)
                effect.play()

    def drum(self, rhythm: Rhythm | None) -> None:
        """Say what the drums play for the next second, or stop them."""
        self._rhythm = rhythm
        if rhythm:
            self._wanted.set()

    def reopen(self) -> None:
        """Open the sound device again after it has gone, as when the sound server restarts or headphones
        are unplugged.
        """
        self._lost = True
        self._wanted.set()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._wanted.set()
            self._thread.join()

    def _gain(self) -> float:
        # The volume is squared, because loudness is heard on a curve.
        return 0.0 if self.muted else (self._profile.preferences.volume / 100) ** 2

    def _run(self) -> None:
        while True:
            if self.available:
                self._serve()
                with self._mixer_lock:
                    self._effects, self.available = {}, False
                pygame.mixer.quit()
            self._wanted.clear()
            retry_at = time.monotonic() + _RETRY_SECONDS
            while not self._closed and (left := retry_at - time.monotonic()) > 0:
                self._wanted.wait(left)
                self._wanted.clear()
            if self._closed:
                return
            self._lost = False
            self.available = _open_mixer()

    def _serve(self) -> None:
        """Feed the drums until the device is lost or the window closes."""
        # Imported on this thread, so that the menu does not wait for numpy.
        from deadheat_client.window.audio import drum_stream, synth  # noqa: PLC0415

        self._effects = {
            name: pygame.mixer.Sound(buffer=synth.stereo_bytes(wave)) for name, wave in synth.effects().items()
        }
        machine = drum_stream.DrumMachine(pygame.mixer.Channel(0), local_ms)
        while True:
            self._wanted.clear()
            if self._closed or self._lost:
                return
            if rhythm := self._rhythm:
                machine.feed(rhythm, self._profile.preferences.audio_offset_ms, self._gain())
                time.sleep(_FEED_SECONDS)
            else:
                machine.stop()
                self._wanted.wait()


def _open_mixer() -> bool:
    try:
        with _alsa_silenced():
            pygame.mixer.init(RATE_HZ, -16, 2, BUFFER_SAMPLES, allowedchanges=0)
    except (pygame.error, NotImplementedError):
        return False
    pygame.mixer.set_num_channels(_CHANNELS)
    pygame.mixer.set_reserved(1)
    return True


@contextmanager
def _alsa_silenced() -> Iterator[None]:
    """With no sound card, Linux's sound library writes a screenful straight to standard error."""
    if not sys.platform.startswith("linux") or sys.__stderr__ is None:
        yield
        return
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)

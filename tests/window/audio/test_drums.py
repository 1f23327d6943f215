"""What the real mixer plays, recorded by SDL's disk driver.

The driver keeps no particular pace, so its file is a small pipe and the test is the sound card: it takes the
samples a little at a time, and the program's clock is how many it has taken. The machine's load then has no say.
"""

import os
import select
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pygame
import pytest

from deadheat_client import clock
from deadheat_client.presentation.match.frame import frame_at
from deadheat_client.presentation.match.sources import SoloSource
from deadheat_client.presentation.sound.soundtrack import rhythm_of
from deadheat_client.profile import Profile
from deadheat_client.window.audio import Sound, synth
from deadheat_client.window.audio.format import RATE_HZ
from deadheat_protocol import CATALOG, Setup
from deadheat_protocol.match.results import Player
from deadheat_protocol.match.timeline import Timeline
from tests.rigs.processes import PATIENCE_S, wait_until

pytestmark = pytest.mark.linux

GROOVE = CATALOG["groove"]
PLAYER = Player("a", "Ada", False)
TEMPOS = (96, 120, 144, 168, 192)
PIPE_BYTES = 4096
BYTES_A_SAMPLE = 4


def spin_until(condition, what):
    """Without the pause of `wait_until`, since it is called thousands of times."""
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.0001)


def mixer_thread():
    return next((task for task in Path("/proc/self/task").iterdir() if "SDLAudio" in (task / "comm").read_text()), None)


class Card:
    def __init__(self, pipe, sound):
        self.sound, self.drift_ppm = sound, 0
        self._pipe, self._taken = pipe, bytearray()
        self._mixer = wait_until(mixer_thread, "the mixer's thread")
        self.now_ms = 0.0
        spin_until(self._mixer_waits, "the mixer to fill the pipe")

    def ms_of(self, sample):
        return sample * 1000 / RATE_HZ * (1 + self.drift_ppm / 1e6)

    def play(self, ms, frame_of):
        until_ms, channel = self.now_ms + ms, pygame.mixer.Channel(0)
        while self.now_ms < until_ms:
            self.now_ms = self.ms_of(len(self._taken) // BYTES_A_SAMPLE)
            rhythm = rhythm_of(frame_of(self.now_ms), self.now_ms)
            self._taken += os.read(self._pipe, PIPE_BYTES)
            # The mixer and then the sound thread get their turns, as they would in real time.
            spin_until(self._mixer_waits, "the mixer to fill the pipe")
            self.sound.drum(rhythm)
            spin_until(lambda wanted=bool(rhythm): bool(channel.get_queue()) == wanted, "the drum machine")

    def _mixer_waits(self):
        return select.select([self._pipe], [], [], 0)[0] and "pipe" in (self._mixer / "wchan").read_text()

    def samples(self):
        return np.frombuffer(bytes(self._taken), np.int16)[::2] / 32767

    def kicks_ms(self):
        """Wherever the recording has the kick's shape, found with no knowledge of where it should be."""
        samples, kick = self.samples(), synth.drums()["kick"]
        size = 1 << (len(samples) + len(kick)).bit_length()
        likeness = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(kick, size).conj())[: len(samples)]
        strong = np.flatnonzero(likeness > 0.7 * likeness.max())
        clusters = np.split(strong, np.flatnonzero(np.diff(strong) > RATE_HZ // 10) + 1)
        return np.array([self.ms_of(cluster[likeness[cluster].argmax()]) for cluster in clusters])


@pytest.fixture
def profile():
    return Profile()


@pytest.fixture
def card(tmp_path, monkeypatch, profile):
    import fcntl  # noqa: PLC0415

    os.mkfifo(path := tmp_path / "card")
    pipe = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path))
    monkeypatch.setenv("SDL_DISKAUDIODELAY", "0")
    with closing(Sound(profile)) as sound:
        card = Card(pipe, sound)
        monkeypatch.setattr(clock, "perf_counter_ns", lambda: round(card.now_ms * 1e6))
        yield card
        os.close(pipe)


def versus(starts_at_ms):
    timeline = Timeline(GROOVE, Setup(GROOVE.version, 1, 2))

    def frame_of(now_ms):
        at_ms = round(now_ms - starts_at_ms)
        timeline.seal(at_ms // 500 * 500)
        return frame_at(timeline, at_ms, [PLAYER, PLAYER])

    return timeline, frame_of


@pytest.mark.parametrize("drift_ppm", [0, 200])
def test_every_kick_is_within_2_ms_of_the_beat_grid_across_all_four_tempo_changes(card, drift_ppm):
    card.drift_ppm = drift_ppm
    timeline, frame_of = versus(3000)
    starts_ms = timeline.sealed.state.starts_ms
    ends_ms = (*starts_ms[1:], starts_ms[-1] + 2400)
    grid_ms = [
        at_ms
        for bpm, start_ms, end_ms in zip(TEMPOS, starts_ms, ends_ms, strict=True)
        for beat in range(100)
        if (at_ms := start_ms + beat * 60_000 // bpm) < end_ms
    ]
    card.play(3000 + grid_ms[-1] + 280, frame_of)
    kicks_ms = card.kicks_ms()
    assert len(kicks_ms) == len(grid_ms) > 100
    assert np.abs(kicks_ms - kicks_ms[0] - grid_ms).max() <= 2


@pytest.mark.parametrize("offset_ms", [200, 500, -500])
def test_the_audio_offset_sends_the_drums_that_much_earlier(card, profile, offset_ms):
    card.play(4400, versus(2000)[1])
    before = len(card.kicks_ms())
    profile.update(audio_offset_ms=offset_ms)
    card.play(6000, versus(8000)[1])
    kicks_ms = card.kicks_ms()
    assert kicks_ms[before] - kicks_ms[0] == pytest.approx(6000 - offset_ms, abs=2)


def test_a_pause_is_silent_and_the_drums_come_back_on_the_beat(card):
    solo = SoloSource(GROOVE, PLAYER, seed=1)
    solo.start(0, countdown_ms=2000)
    card.play(3000, solo.frame)
    solo.pause(paused_at := card.now_ms)
    card.play(777, solo.frame)
    solo.resume(resumed_at := card.now_ms + 2000)
    card.play(3800, solo.frame)
    kicks_ms, lost_ms = card.kicks_ms(), resumed_at - paused_at
    assert kicks_ms - kicks_ms[0] == pytest.approx([0, 625, 1250 + lost_ms, 1875 + lost_ms, 2500 + lost_ms], abs=2)
    assert not card.samples()[round((paused_at + 150) * 48) : round(resumed_at * 48)].any()


def test_volume_scales_what_is_played_and_mute_silences_it(card, profile):
    peaks = []
    for volume, muted in ((100, False), (50, False), (100, True)):
        profile.update(volume=volume, muted=muted)
        frame_of = versus(card.now_ms + 1500)[1]
        card.play(1000, frame_of)
        first = len(card.samples())
        card.play(2000, frame_of)
        peaks.append(np.abs(card.samples()[first:]).max())
    assert 0.5 < peaks[0] < 1
    assert peaks[1:] == pytest.approx([peaks[0] / 4, 0], abs=0.01)

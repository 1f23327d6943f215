"""What one frame of the whole match screen costs at 1280 × 720, in each game's busiest scenes, without a GPU.

Run as `python -m bench.frames`, on Linux with Xvfb. Bots play each match, and the stretch with most verdicts is shown
in a real window, sealed and predicted as a live match is. A frame is the simulation, the sound cues and all drawing.
Beside it are the CPU time, which leaves out what a shared host took away, and the hand-over to the X server.
"""

import argparse
import os
import statistics
import tempfile
import time
from bisect import bisect
from contextlib import closing
from pathlib import Path

from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.profile import Profile
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.display import Display
from deadheat_protocol import CATALOG
from deadheat_protocol.timeline import Timeline
from deadheat_protocol.timing import REWIND_MS, SETTLE_MS
from tests.rigs.replays import TRIPS_MS, replay_of
from tests.rigs.window import desktop, x_server

TARGET_MS = 4.0
FRAME_MS = 1000 / 120
SNAPSHOT_MS = 250
LEAD_IN_MS = 3000
LONGEST_MS = 90_000

SCENES = {"solo": (1, 0), "8 seats, playing": (8, 0), "8 seats, watching": (8, None)}


class AsIfLive(Source):
    """Local time is the match time on show, which for a spectator is behind the server's."""

    def __init__(self, recording: Recording, seat: int | None) -> None:
        self._replay, self._seat = recording.replay, seat
        self._timeline = Timeline(recording.run.timeline.rules, self._replay.setup)
        for move in recording.run.timeline.moves_after(0):
            self._timeline.add(move)

    def seal(self, now_ms: float) -> None:
        """The network thread's work, which is no part of a frame."""
        server_ms = int(now_ms) + SETTLE_MS * (self._seat is None)
        for at_ms in range(self._timeline.sealed.at_ms, server_ms - REWIND_MS, SNAPSHOT_MS):
            self._timeline.seal(at_ms)

    def frame(self, now: float) -> Frame:
        tracks = self._replay.pointers if self._seat is None else ()
        players, connection = self._replay.result.players, Conditions(TRIPS_MS, spectators=3)
        return frame_at(self._timeline, int(now), players, self._seat, tracks=tracks, connection=connection)


def busiest_from_ms(recording: Recording, length_ms: int) -> int:
    end_ms = recording.run.outcome.end_ms
    times = [verdict.at_ms for verdict in recording.run.timeline.at(end_ms, since_ms=0).verdicts]
    starts = range(0, max(end_ms - length_ms, 1), SNAPSHOT_MS)
    return max(starts, key=lambda start: (bisect(times, start + length_ms) - bisect(times, start), start))


def measure(app: App, game: str, seats: int, seat: int | None, length_ms: int) -> list[tuple[float, ...]]:
    """For each frame, in ms: how long it took, its CPU time, and how long handing it over took."""
    recording = Recording.of(replay_of(game, seats, limit_ms=LONGEST_MS))
    source, screen = AsIfLive(recording, seat), MatchModel(app)
    screen.show(source)
    app.push(screen)
    from_ms = busiest_from_ms(recording, length_ms)
    now_ms, costs = float(from_ms - LEAD_IN_MS), []
    while now_ms < from_ms + length_ms:
        source.seal(now_ms)
        began, used = time.perf_counter(), time.thread_time()
        screen.update(now_ms)
        app.draw(app.display.surface, now_ms)
        drawn, used = time.perf_counter(), time.thread_time() - used
        app.display.flip()
        if now_ms >= from_ms:
            costs.append((1000 * (drawn - began), 1000 * used, 1000 * (time.perf_counter() - drawn)))
        now_ms += FRAME_MS
    screen.close()
    return costs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=12, help="of match time, for each scene")
    parser.add_argument("--game", choices=CATALOG, action="append")
    options = parser.parse_args()
    worst_ms = 0.0
    with tempfile.TemporaryDirectory() as folder, x_server((1280, 720)) as name:
        os.environ.update(desktop(name))
        profile = Profile(Path(folder))
        with closing(Display()) as display, closing(Sound(profile)) as sound:
            app = App(display, profile, sound)
            title = "ms a frame at {} × {}".format(*display.surface.get_size())
            print(f"{title:32}median    99%   most  CPU 99%  hand-over")
            for game in options.game or CATALOG:
                for scene, (seats, seat) in SCENES.items():
                    costs = measure(app, game, seats, seat, 1000 * options.seconds)
                    frames_ms, cpu_ms, flips_ms = zip(*costs, strict=True)
                    p99_ms, cpu_p99_ms = (statistics.quantiles(each, n=100)[-1] for each in (frames_ms, cpu_ms))
                    worst_ms = max(worst_ms, p99_ms)
                    figures = f"{statistics.median(frames_ms):6.2f} {p99_ms:6.2f} {max(frames_ms):6.2f}"
                    print(f"{game:12}{scene:20}{figures} {cpu_p99_ms:8.2f} {statistics.median(flips_ms):10.2f}")
    print(f"worst 99th percentile: {worst_ms:.2f} ms (target {TARGET_MS:.0f} ms)")
    return 0 if worst_ms <= TARGET_MS else 1


if __name__ == "__main__":
    raise SystemExit(main())

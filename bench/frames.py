"""What one frame of the whole match screen costs in each game's busiest scenes, beside the release's, without a GPU.

Run as `python -m bench.frames`, on Linux with Xvfb. Bots play each match, and the stretch with most verdicts is shown
in a real window, sealed and predicted as a live match is. A frame is the simulation, the sound cues and all drawing.
Its cost is CPU time, which leaves out what a shared host took away. The hand-over to the X server is timed apart.
The release's own copy of this benchmark, from the history, measures the release, and the two take turns.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from bisect import bisect
from pathlib import Path

from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.window.app import App
from deadheat_protocol import CATALOG
from deadheat_protocol.timeline import Timeline
from deadheat_protocol.timing import REWIND_MS, SETTLE_MS
from tests.rigs.release import COMMIT, ROOT
from tests.rigs.replays import TRIPS_MS, replay_of
from tests.rigs.window import desktop, x_server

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


def costs_in(tree: Path, display: str, size: tuple[int, int], game: str, seconds: int) -> dict[str, list[list[float]]]:
    """By scene, what `measure` gives in a process that runs that tree's code."""
    paths = os.pathsep.join(str(tree / part) for part in ("", "client", "protocol", "server"))
    command = [sys.executable, "-P", ROOT / "bench" / "frames_child.py", game, str(seconds), *map(str, size)]
    output = subprocess.check_output(command, env=os.environ | desktop(display) | {"PYTHONPATH": paths})
    return json.loads(output.splitlines()[-1])


def figures(rounds: list[list[list[float]]]) -> list[float]:
    """The mean CPU time, its 99th percentile and the mean hand-over, each the median of the rounds."""
    each = [
        (statistics.mean(cpu), statistics.quantiles(cpu, n=100)[-1], statistics.mean(flips))
        for _, cpu, flips in (zip(*costs, strict=True) for costs in rounds)
    ]
    return [statistics.median(column) for column in zip(*each, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=6, help="of match time, for each scene")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--game", choices=CATALOG, action="append")
    options = parser.parse_args()
    totals = {"today": [0.0, 0.0], "release": [0.0, 0.0]}
    with tempfile.TemporaryDirectory() as folder, x_server(options.size) as display:
        subprocess.run(["git", "archive", "-o", Path(folder, "release.tar"), COMMIT], cwd=ROOT, check=True)
        shutil.unpack_archive(Path(folder, "release.tar"), Path(folder, "release"))
        trees = {"today": ROOT, "release": Path(folder, "release")}
        title = "ms a frame at {} × {}".format(*options.size)
        print(f"{title:32}    CPU    99%   flip | the same, released   | CPU ratio")
        for game in options.game or CATALOG:
            turns = [
                (name, costs_in(trees[name], display, options.size, game, options.seconds))
                for name in [*trees] * options.rounds
            ]
            for scene in SCENES:
                found = {name: figures([costs[scene] for whose, costs in turns if whose == name]) for name in trees}
                for name, (cpu_ms, _, flip_ms) in found.items():
                    totals[name] = [totals[name][0] + cpu_ms, totals[name][1] + cpu_ms + flip_ms]
                columns = " |".join("".join(f"{ms:7.2f}" for ms in found[name]) for name in trees)
                print(f"{game:12}{scene:20}{columns} | {found['today'][0] / found['release'][0]:.2f}", flush=True)
    drawing, whole = (today / release for today, release in zip(*totals.values(), strict=True))
    print(f"all scenes, against the release: {drawing:.2f} of its CPU (target 1), and {whole:.2f} with the hand-over")
    return 0 if drawing <= 1 else 1


if __name__ == "__main__":
    raise SystemExit(main())

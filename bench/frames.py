"""What one frame of the whole match screen costs in each game's busiest scenes, beside the release's, without a GPU.

Run as `python -m bench.frames`, on Linux with Xvfb. Bots play each match, and the stretch with most verdicts is shown
in a real window, sealed and predicted as a live match is. A frame is the simulation, the sound cues and all drawing.
Its cost is CPU time, which leaves out what a shared host took away. The hand-over's is the window's and the X server's.
The release comes from the history, with its own copy of the scenes, and the two take turns.
A target is for the mean of all nine scenes at one size, as a share of the release's: the median of the rounds.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from bisect import bisect
from pathlib import Path

from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_protocol import CATALOG
from deadheat_protocol.timeline import Timeline
from deadheat_protocol.timing import REWIND_MS, SETTLE_MS
from tests.rigs.processes import children_of
from tests.rigs.release import COMMIT, ROOT
from tests.rigs.replays import TRIPS_MS
from tests.rigs.window import desktop, x_server

FRAME_MS = 1000 / 120
SNAPSHOT_MS = 250
LEAD_IN_MS = 3000
LONGEST_MS = 90_000

SCENES = {"solo": (1, 0), "8 seats, playing": (8, 0), "8 seats, watching": (8, None)}
TARGETS = {"1280x720": 1.0, "1920x1080": 0.5, "3840x2160": 0.5}
"""By size, the most that a frame with its hand-over may cost, as a share of the release's."""

Turn = dict[str, list[list[float]]]
"""By scene, for each frame, the CPU time of making it and of handing it over, in ms."""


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


def turn_in(tree: Path, display: str, size: list[int], games: list[str], length_ms: int, hz: int = 0) -> Turn:
    """Measured in a new process, which runs that tree's code. With `hz`, frames come at that rate in real time."""
    paths = os.pathsep.join(str(tree / part) for part in ("", "client", "protocol", "server"))
    (x_server_pid,) = children_of(os.getpid())
    numbers = map(str, (x_server_pid, hz, length_ms, *size))
    command = [sys.executable, "-P", ROOT / "bench" / "frames_child.py", " ".join(games), *numbers]
    output = subprocess.check_output(command, env=os.environ | desktop(display) | {"PYTHONPATH": paths})
    return json.loads(output.splitlines()[-1])


def figures(turn: Turn, scenes: list[str]) -> list[float]:
    """The means of making a frame, of handing it over and of both, then the 99th percentile of both."""
    costs = [cost for scene in scenes for cost in turn[scene]]
    both = [*map(sum, costs)]
    return [*map(statistics.mean, (*zip(*costs, strict=True), both)), statistics.quantiles(both, n=100)[-1]]


def report(title: str, rounds: list[list[Turn]], scenes: list[str]) -> float:
    """Print the medians of the rounds, and return that of today's share of the release's cost."""
    today, release = ([figures(turn, scenes) for turn in turns] for turns in zip(*rounds, strict=True))
    share = statistics.median(ours[2] / theirs[2] for ours, theirs in zip(today, release, strict=True))
    medians = ([statistics.median(column) for column in zip(*each, strict=True)] for each in (today, release))
    print(f"{title:32}", *("".join(f"{ms:7.2f}" for ms in each) + " |" for each in medians), f"{share:.2f}")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.5, help="of match time, for each scene")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--size", choices=TARGETS, action="append")
    parser.add_argument("--game", choices=CATALOG, action="append")
    options = parser.parse_args()
    games, length_ms, missed = options.game or [*CATALOG], round(1000 * options.seconds), False
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "archive", "-o", Path(folder, "release.tar"), COMMIT], cwd=ROOT, check=True)
        shutil.unpack_archive(Path(folder, "release.tar"), release := Path(folder, "release"))
        for name in options.size or TARGETS:
            size = [*map(int, name.split("x"))]
            with x_server(size) as display:
                rounds = [
                    [turn_in(tree, display, size, games, length_ms) for tree in (ROOT, release)]
                    for _ in range(options.rounds)
                ]
            print(
                f"{f'CPU ms a frame at {name}':32}    make   hand   both    99% |  the same, in the release    | share"
            )
            scenes = [*rounds[0][0]]
            for scene in scenes:
                report(scene, rounds, [scene])
            share = report("all scenes", rounds, scenes)
            print(f"{name}: {share:.2f} of the release's CPU with the hand-over (target {TARGETS[name]})\n", flush=True)
            missed |= share > TARGETS[name]
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())

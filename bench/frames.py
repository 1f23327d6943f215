"""What one frame of the whole match screen costs in each game's busiest scenes, without a GPU.

Run as `python -m bench.frames`, on Linux with Xvfb. Bots play each match, and the stretch with most verdicts is shown
in a real window, sealed and predicted as a live match is. A frame is the simulation, the sound cues and all drawing.
Its cost is CPU time, which leaves out what a shared host took away. The hand-over's is the window's and the X server's.
With `--against`, that commit takes turns with today's code, and each figure is the median of the rounds.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from bisect import bisect
from pathlib import Path

from bench.against import add_against, environment_of, trees
from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_protocol import CATALOG
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.timing import REWIND_MS, SETTLE_MS
from tests.rigs.processes import children_of
from tests.rigs.replays import TRIPS_MS
from tests.rigs.window import desktop, x_server

FRAME_MS = 1000 / 120
SNAPSHOT_MS = 800
LEAD_IN_MS = 3000
LONGEST_MS = 90_000

SCENES = {"solo": (1, 0), "8 seats, playing": (8, 0), "8 seats, watching": (8, None)}
SIZES = "1280x720", "1920x1080", "3840x2160"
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
    (x_server_pid,) = children_of(os.getpid())
    numbers = map(str, (x_server_pid, hz, length_ms, *size))
    command = [sys.executable, "-P", tree / "bench" / "frames_child.py", " ".join(games), *numbers]
    output = subprocess.check_output(command, env=os.environ | desktop(display) | environment_of(tree))
    return json.loads(output.splitlines()[-1])


def figures(turn: Turn, scenes: list[str]) -> list[float]:
    """The means of making a frame, of handing it over and of both, then the 99th percentile of both."""
    costs = [cost for scene in scenes for cost in turn[scene]]
    both = [*map(sum, costs)]
    return [*map(statistics.mean, (*zip(*costs, strict=True), both)), statistics.quantiles(both, n=100)[-1]]


def report(title: str, rounds: list[list[Turn]], scenes: list[str]) -> None:
    """Print each tree's medians of the rounds and, if there are two trees, today's share of the other's cost."""
    by_tree = [[figures(turn, scenes) for turn in turns] for turns in zip(*rounds, strict=True)]
    medians = ([statistics.median(column) for column in zip(*each, strict=True)] for each in by_tree)
    shares = [
        statistics.median(ours[2] / theirs[2] for ours, theirs in zip(by_tree[0], other, strict=True))
        for other in by_tree[1:]
    ]
    print(
        f"{title:32}", *("".join(f"{ms:7.2f}" for ms in each) + " |" for each in medians), *(f"{s:.2f}" for s in shares)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.5, help="of match time, for each scene")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument("--game", choices=CATALOG, action="append")
    add_against(parser)
    options = parser.parse_args()
    games, length_ms = options.game or [*CATALOG], round(1000 * options.seconds)
    with trees(options.against) as found:
        for name in options.size or SIZES:
            size = [*map(int, name.split("x"))]
            with x_server(size) as display:
                rounds = [
                    [turn_in(tree, display, size, games, length_ms) for tree in found.values()]
                    for _ in range(options.rounds)
                ]
            other = f"  the same, in {options.against:14} | share" if options.against else ""
            print(f"{f'CPU ms a frame at {name}':32}    make   hand   both    99% |{other}")
            scenes = [*rounds[0][0]]
            for scene in scenes:
                report(scene, rounds, [scene])
            report("all scenes", rounds, scenes)
            print(flush=True)


if __name__ == "__main__":
    main()

"""What a frame costs in the browser, beside the window's.

Run as `python -m bench.browser`, on Linux with Chromium and Xvfb. Chromium has no GPU, so its main thread also does the
painting. CPU is that thread's own time, as Chromium counts it.

The frames are the scenes of `bench.frames` at 1280 × 720. The browser's figure is all that its main thread did while a
scene ran in real time, divided by the frames that it painted. The window's is as `bench.frames` has it: making the
frame, and handing it to the X server. It too runs in real time, at 60 frames a second, because a frame that follows a
rest finds the caches cold. Its cost when run flat out is shown beside that.
"""

import argparse
import inspect
import statistics
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from bench import frames
from bundler.tools import ROOT
from deadheat_client.presentation.match.recording import Recording
from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import write_replay
from tests.rigs.browser import Tab, launch_chromium, origin_of
from tests.rigs.processes import ServerProcess
from tests.rigs.replays import TRIPS_MS, replay_of
from tests.rigs.window import x_server

MOST_OF_WINDOW_CPU = 2.0
SIZE, HZ = (1280, 720), 60

SCENE = f"""
from deadheat_client.presentation.match.frame import Conditions, Frame, frame_at
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import Source
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_protocol.match.replay import read_replay
from deadheat_protocol.match.timeline import Timeline
from deadheat_protocol.timing import REWIND_MS, SETTLE_MS

SNAPSHOT_MS, TRIPS_MS = {frames.SNAPSHOT_MS}, {TRIPS_MS}
{inspect.getsource(frames.AsIfLive)}

class Scene(MatchModel):
    frames = 0

    def update(self, now_ms):
        source.seal(now_ms - zero_ms)
        super().update(now_ms - zero_ms)

    def paint(self, *arguments):
        self.frames += 1
        return super().paint(*arguments)

source = AsIfLive(Recording.of(read_replay(bytes.fromhex(replay))), seat)
source.seal(from_ms)
zero_ms = app.platform.now_ms() - from_ms
app.navigator.pop_to(app.navigator.models[0])
app.navigator.push(scene := Scene(app.navigator))
scene.show(source)
"""


def main_thread_ms(tools):
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def begin_scene(tab, game, seats, seat, seconds):
    """Show a match of bots, and return when its busiest stretch begins."""
    replay = replay_of(game, seats, limit_ms=frames.LONGEST_MS)
    lead_in_ms = frames.LEAD_IN_MS
    from_ms = frames.busiest_from_ms(Recording.of(replay), 1000 * seconds) - lead_in_ms
    tab.ask("exec(code, globals())", code=SCENE, replay=write_replay(replay).hex(), seat=seat, from_ms=from_ms)
    tab.page.wait_for_timeout(lead_in_ms)


def frame_cpu_ms(tab, tools, seconds):
    painted = "deadheat.app.navigator.top.frames"
    frames_before, before_ms = tab.page.evaluate(painted), main_thread_ms(tools)
    tab.page.wait_for_timeout(1000 * seconds)
    return (main_thread_ms(tools) - before_ms) / (tab.page.evaluate(painted) - frames_before)


def frame_costs(chromium, origin, window, flat_out, games, seconds):
    """`window` and `flat_out` are turns of `bench.frames`. Returns whether the target was met."""
    print(f"{'mean CPU ms a frame':32}{'browser':>8}{'window':>8}{'ratio':>7}{'window flat out':>17}")
    rows = []

    def show(title, browser_ms, window_ms, flat_out_ms):
        print(
            f"{title:32}{browser_ms:8.2f}{window_ms:8.2f}{browser_ms / window_ms:7.2f}{flat_out_ms:17.2f}", flush=True
        )

    with chromium.new_context(viewport={"width": SIZE[0], "height": SIZE[1]}) as device:
        tab = Tab(device, origin).open()
        tools = device.new_cdp_session(tab.page)
        tools.send("Performance.enable")
        for game in games:
            for scene, (seats, seat) in frames.SCENES.items():
                title = f"{game}, {scene}"
                windows_ms = [frames.figures(turn, [title])[2] for turn in (window, flat_out)]
                begin_scene(tab, game, seats, seat, seconds)
                rows.append((frame_cpu_ms(tab, tools, seconds), *windows_ms))
                show(title, *rows[-1])
    show("all scenes", *map(statistics.mean, zip(*rows, strict=True)))
    worst = max(browser_ms / window_ms for browser_ms, window_ms, _ in rows)
    print(f"the worst ratio is {worst:.2f} (target {MOST_OF_WINDOW_CPU})")
    return worst <= MOST_OF_WINDOW_CPU


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=3, help="of match time, for each scene")
    parser.add_argument("--game", choices=CATALOG, action="append")
    options = parser.parse_args()
    games = options.game or [*CATALOG]
    with redirect_stdout(None), x_server(SIZE) as display:
        turns = [frames.turn_in(ROOT, display, [*SIZE], games, 1000 * options.seconds, hz) for hz in (HZ, 0)]
    with tempfile.TemporaryDirectory() as folder, launch_chromium(optimising=True) as chromium:
        server = ServerProcess("--data-dir", Path(folder), env={"DEADHEAT_NO_DISCOVERY": "1"})
        try:
            paints = frame_costs(chromium, origin_of(server), *turns, games, options.seconds)
        finally:
            with redirect_stdout(None):
                server.__exit__()
    return 0 if paints else 1


if __name__ == "__main__":
    raise SystemExit(main())

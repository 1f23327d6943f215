"""What the browser client costs: bytes and CPU to its first frame, and CPU for each frame beside the window's.

Run as `python -m bench.browser`, on Linux with Chromium and Xvfb. Chromium has no GPU, so its main thread also does the
painting. CPU is that thread's own time, as Chromium counts it.

- The stock runtime is the same page, given Pyodide's whole standard library and our Python as source.
- The frames are the scenes of `bench.frames` at 1280 × 720. The browser's figure is all that its main thread did while
  a scene ran in real time, divided by the frames that it painted. The window's is as `bench.frames` has it: making
  the frame, and handing it to the X server. It too runs in real time, at 60 frames a second, because a frame that
  follows a rest finds the caches cold. Its cost when run flat out is shown beside that.
"""

import argparse
import gzip
import inspect
import io
import json
import statistics
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from zipfile import ZipFile

from bench import frames
from bundler.bundle import BUNDLE, MANIFEST
from bundler.tools import ROOT, javascript_packages, python_packages
from deadheat_client.presentation.match.recording import Recording
from deadheat_protocol import CATALOG
from deadheat_protocol.match.replay import write_replay
from tests.rigs.browser import Tab, launch_chromium, origin_of
from tests.rigs.processes import ServerProcess
from tests.rigs.replays import TRIPS_MS, replay_of
from tests.rigs.window import x_server

FIRST_VISIT_BYTES, RETURN_VISIT_BYTES = 6_500_000, 50_000
MOST_OF_STOCK_CPU, MOST_OF_WINDOW_CPU = 0.5, 2.0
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


class Meter:
    """A tab's bytes on the wire, and its main thread's CPU time."""

    def __init__(self, tab):
        self.bytes = 0
        self._tools = tab.page.context.new_cdp_session(tab.page)
        self._tools.on("Network.loadingFinished", self._count)
        self._tools.send("Network.enable")
        self._tools.send("Performance.enable")

    def cpu_ms(self):
        metrics = self._tools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    def _count(self, event):
        self.bytes += event["encodedDataLength"]


def stock_archives():
    """By the start of its name in the bundle, each archive as it would be with nothing trimmed or compiled."""
    ours = gzip.decompress((BUNDLE / f"{json.loads(MANIFEST.read_bytes())['files']['packages.zip']}.gz").read_bytes())
    roots, sources = [ROOT / "protocol", ROOT / "client", python_packages()], io.BytesIO()
    with ZipFile(sources, "w") as archive:
        for name in ZipFile(io.BytesIO(ours)).namelist():
            source = name.replace(".pyc", ".py")
            archive.write(next(root / source for root in roots if (root / source).exists()), source)
    stdlib = javascript_packages() / "node_modules" / "pyodide" / "python_stdlib.zip"
    return {"stdlib": stdlib.read_bytes(), "packages": sources.getvalue()}


def visit(device, origin, archives=None):
    """Bytes and CPU ms until the lobby is on screen, and the ms at which the server's page, then the lobby, showed."""
    tab = Tab(device, origin)
    meter, page = Meter(tab), tab.page
    for name, content in (archives or {}).items():
        page.route(f"**/{name}.*.zip", lambda route, _, content=content: route.fulfill(body=content))
    page.goto(f"{origin}/play")
    tab.button("Find a match").wait_for()
    lobby_ms = page.evaluate("new Promise(done => requestAnimationFrame(() => done(performance.now())))")
    cpu_ms = meter.cpu_ms()
    page_ms = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
    page.close()
    return meter.bytes, cpu_ms, page_ms, lobby_ms


def start_up(chromium, origin, rounds):
    """Returns whether the targets were met."""
    archives, visits = stock_archives(), {"first visit": [], "return visit": [], "stock runtime": []}
    for _ in range(rounds):
        with chromium.new_context() as device:
            visits["first visit"].append(visit(device, origin))
            visits["return visit"].append(visit(device, origin))
        with chromium.new_context() as device:
            visits["stock runtime"].append(visit(device, origin, archives))
    print(f"{'to the lobby':16}{'bytes':>11}{'CPU ms':>9}{'page at ms':>12}{'lobby at ms':>13}")
    first, again, stock = medians = [[*map(statistics.median, zip(*each, strict=True))] for each in visits.values()]
    for kind, (size, cpu_ms, page_ms, lobby_ms) in zip(visits, medians, strict=True):
        shown = "" if kind == "stock runtime" else f"{size:,.0f}"
        print(f"{kind:16}{shown:>11}{cpu_ms:9.0f}{page_ms:12.0f}{lobby_ms:13.0f}")
    print(f"start-up CPU is {first[1] / stock[1]:.2f} of the stock runtime's (target {MOST_OF_STOCK_CPU})\n")
    return first[0] <= FIRST_VISIT_BYTES and again[0] < RETURN_VISIT_BYTES and first[1] <= MOST_OF_STOCK_CPU * stock[1]


def frame_cpu_ms(tab, meter, game, seats, seat, seconds):
    replay = replay_of(game, seats, limit_ms=frames.LONGEST_MS)
    lead_in_ms = frames.LEAD_IN_MS
    from_ms = frames.busiest_from_ms(Recording.of(replay), 1000 * seconds) - lead_in_ms
    tab.ask("exec(code, globals())", code=SCENE, replay=write_replay(replay).hex(), seat=seat, from_ms=from_ms)
    tab.page.wait_for_timeout(lead_in_ms)
    painted = "deadheat.app.navigator.top.frames"
    frames_before, before_ms = tab.page.evaluate(painted), meter.cpu_ms()
    tab.page.wait_for_timeout(1000 * seconds)
    return (meter.cpu_ms() - before_ms) / (tab.page.evaluate(painted) - frames_before)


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
        meter = Meter(tab)
        for game in games:
            for scene, (seats, seat) in frames.SCENES.items():
                title = f"{game}, {scene}"
                windows_ms = [frames.figures(turn, [title])[2] for turn in (window, flat_out)]
                rows.append((frame_cpu_ms(tab, meter, game, seats, seat, seconds), *windows_ms))
                show(title, *rows[-1])
    show("all scenes", *map(statistics.mean, zip(*rows, strict=True)))
    worst = max(browser_ms / window_ms for browser_ms, window_ms, _ in rows)
    print(f"the worst ratio is {worst:.2f} (target {MOST_OF_WINDOW_CPU})")
    return worst <= MOST_OF_WINDOW_CPU


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3, help="of start-ups, whose medians are shown")
    parser.add_argument("--seconds", type=int, default=3, help="of match time, for each scene")
    parser.add_argument("--game", choices=CATALOG, action="append")
    options = parser.parse_args()
    games = options.game or [*CATALOG]
    with redirect_stdout(None), x_server(SIZE) as display:
        turns = [frames.turn_in(ROOT, display, [*SIZE], games, 1000 * options.seconds, hz) for hz in (HZ, 0)]
    with tempfile.TemporaryDirectory() as folder, launch_chromium(optimising=True) as chromium:
        server = ServerProcess("--data-dir", Path(folder), env={"DEADHEAT_NO_DISCOVERY": "1"})
        try:
            starts = not options.rounds or start_up(chromium, origin_of(server), options.rounds)
            paints = frame_costs(chromium, origin_of(server), *turns, games, options.seconds)
        finally:
            with redirect_stdout(None):
                server.__exit__()
    return 0 if starts and paints else 1


if __name__ == "__main__":
    raise SystemExit(main())

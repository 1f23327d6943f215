"""Each game's frame times on a modelled slow phone, in a duel and with eight seats.

Run as `python -m bench.phone_frames`, on Linux with Chromium. The page is 390 × 844 with three device pixels to one,
and the CPU is slowed four times. A scene is the busiest stretch of a match of bots, in real time. A frame's script is
the page's animation callback: the simulation, the layout and the canvas's commands. Its whole runs on until the main
thread is free again, and so adds the painting of those commands, which a phone's GPU would do.
"""

import argparse
import statistics
from contextlib import redirect_stdout

from bench.browser import begin_scene
from deadheat_protocol import CATALOG
from tests.rigs.browser import Tab, launch_chromium, new_device, origin_of
from tests.rigs.processes import ServerProcess

FRAME_MS = 16
TIME_FRAMES = """{
    window.frameTimes = [];
    const request = requestAnimationFrame, afterPainting = new MessageChannel();
    afterPainting.port1.onmessage = ({ data: [began, script] }) => frameTimes.push([script, performance.now() - began]);
    window.requestAnimationFrame = (callback) => request((time) => {
        const began = performance.now();
        callback(time);
        afterPainting.port2.postMessage([began, performance.now() - began]);
    });
}"""


def frame_times(tab, game, seats, seconds):
    """The ms of each frame's script, and of each whole frame."""
    begin_scene(tab, game, seats, 0, seconds)
    tab.page.evaluate("frameTimes.length = 0")
    tab.page.wait_for_timeout(1000 * seconds)
    return [*zip(*tab.page.evaluate("frameTimes"), strict=True)]


def summary(times_ms):
    quick = sum(ms < FRAME_MS for ms in times_ms) / len(times_ms)
    return f"{statistics.median(times_ms):9.1f}{statistics.quantiles(times_ms, n=20)[-1]:7.1f}{quick:9.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=8, help="of match time, for each scene")
    parser.add_argument("--game", choices=CATALOG, action="append")
    parser.add_argument("--seats", type=int, nargs="+", default=[2, 8])
    options = parser.parse_args()
    rows = [f"{'ms':20}{'frames':>7}" + "".join(f"{part:>9}{'95%':>7}{'< 16 ms':>9}" for part in ("script", "whole"))]
    with redirect_stdout(None), ServerProcess() as server, launch_chromium(optimising=True) as chromium:
        for game in options.game or CATALOG:
            with new_device(chromium, device_scale_factor=3) as device:
                device.add_init_script(TIME_FRAMES)
                tab = Tab(device, origin_of(server)).open()
                device.new_cdp_session(tab.page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
                for seats in options.seats:
                    scripts, wholes = frame_times(tab, game, seats, options.seconds)
                    rows.append(f"{f'{game}, {seats} seats':20}{len(scripts):7}{summary(scripts)}{summary(wholes)}")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()

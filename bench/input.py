"""How long after a click the real window stamps it.

Run as `python -m bench.input`, on Linux with Xvfb. This process injects clicks through the XTest extension, at random
moments, into a duel of Breakpoint at 1280 × 720, against a bot on a real server. This process reads the monotonic clock
just before it sends the click, and the window as it stamps it. So the X server's own delay is in the figure.
"""

import argparse
import ctypes
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from deadheat_client.clock import local_ms
from deadheat_client.profile import Preferences
from tests.rigs.processes import ServerProcess, start_client, wait_until
from tests.rigs.window import Window

TARGET_MS = 2.0
GAP_S = (0.05, 0.13)
MOST_CLICKS = 450
"""So many fit in the minute that a duel lasts."""

# Keeps the time that each press is stamped with, before it is cut to a whole millisecond.
NOTE_STAMPS = """vars(source := app.top.source).update(
    stamps=(stamps := []),
    press=lambda action, now, press=source.press, stamps=stamps: (press(action, now), stamps.append(now)))"""


class Mouse:
    def __init__(self, x11: ctypes.CDLL, connection: ctypes.c_void_p) -> None:
        self._x11, self._xtest, self._connection = x11, ctypes.CDLL("libXtst.so.6"), connection

    def button(self, *, down: bool) -> None:
        self._xtest.XTestFakeButtonEvent(self._connection, 1, down, ctypes.c_ulong(0))
        self._x11.XFlush(self._connection)


@contextmanager
def mouse_on(display: str) -> Iterator[Mouse]:
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    if not connection:
        raise SystemExit(f"cannot open the display {display}")
    try:
        yield Mouse(x11, connection)
    finally:
        x11.XCloseDisplay(connection)


def measure(window: Window, clicks: int) -> list[float]:
    window.wait_screen("OfferScreen")
    window.press("Return")
    window.wait_screen("GhostVersusScreen")
    wait_until(lambda: window.ask("app.top.in_play and app.top.frame.now_ms > 0"), "the match to start")
    window.ask(NOTE_STAMPS)
    gaps, sent_ms = random.Random(1), []
    with mouse_on(window.display) as mouse:
        for _ in range(clicks):
            time.sleep(gaps.uniform(*GAP_S))
            sent_ms.append(local_ms())
            mouse.button(down=True)
            time.sleep(0.02)
            mouse.button(down=False)
    wait_until(lambda: window.ask("len(app.top.source.stamps)") == clicks, "every click to be stamped", 10)
    return [stamp - sent for sent, stamp in zip(sent_ms, window.ask("app.top.source.stamps"), strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=400)
    parser.add_argument("--frame-cap", type=int, default=Preferences().frame_cap)
    options = parser.parse_args()
    if not 2 <= options.clicks <= MOST_CLICKS:
        parser.error(f"--clicks must be from 2 to {MOST_CLICKS}")
    with (
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(None),
        ServerProcess("--data-dir", f"{folder}/server") as server,
        start_client("bot", server.url, "--game", "breakpoint"),
        Window("join", server.url, "--game", "breakpoint", "--profile", f"{folder}/profile") as window,
    ):
        window.ask(f"app.profile.update(frame_cap={options.frame_cap})")
        delays_ms = measure(window, options.clicks)
    p95_ms = statistics.quantiles(delays_ms, n=20)[-1]
    print(
        f"click to stamp in a duel, {len(delays_ms)} clicks at {options.frame_cap} frames a second: median "
        f"{statistics.median(delays_ms):.2f} ms, 95% {p95_ms:.2f} ms, most {max(delays_ms):.2f} ms "
        f"(target {TARGET_MS:.0f} ms at 95%)"
    )
    return 0 if p95_ms <= TARGET_MS else 1


if __name__ == "__main__":
    raise SystemExit(main())

"""How soon the window shows its menu, and how much of a core the menu then uses while nobody touches it.

Run as `python -m bench.startup`, on Linux with Xvfb. The installed command is timed from outside, from its start
until the X server's own picture has the menu in it.
"""

import argparse
import mmap
import statistics
import struct
import sysconfig
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from bench.pinned import cpu_s
from deadheat_client.presentation import theme
from tests.rigs.processes import Process
from tests.rigs.window import desktop, x_server

COMMAND = Path(sysconfig.get_path("scripts"), "deadheat")
TARGET_S, TARGET_SHARE = 1.0, 0.10
GIVE_UP_S = 30

# The ring around "Play a bot", which has the focus.
MENU_PIXEL = bytes(reversed(theme.GREEN))


def shows_menu(picture: mmap.mmap) -> bool:
    """Whether the row of the main buttons has their green in it. The picture is an XWD file of 32-bit pixels."""
    header = struct.unpack_from(">25I", picture)
    height, row_bytes = header[5], header[12]
    start = len(picture) - (height - height * 3 // 4) * row_bytes
    return picture.find(MENU_PIXEL, start, start + row_bytes) >= 0


def measure(home: Path, idle_s: float) -> tuple[float, float]:
    """Seconds to the menu, and the share of a core that it uses when idle."""
    with tempfile.TemporaryDirectory() as folder, x_server(flags=("-fbdir", folder)) as display:
        with Path(folder, "Xvfb_screen0").open("rb") as file:
            picture = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        # pip compiles a package as it installs it. A checkout is compiled here, by a first run that is not counted.
        cached = {"PYTHONDONTWRITEBYTECODE": None, "PYTHONPYCACHEPREFIX": home / "bytecode"}
        started = time.perf_counter()
        window = Process(COMMAND, "--profile", home / "profile", env=desktop(display) | cached)
        try:
            while not shows_menu(picture):
                if not window.running or time.perf_counter() - started > GIVE_UP_S:
                    raise SystemExit(f"the menu did not appear\n{window.stderr}")
                time.sleep(0.002)
            menu_s = time.perf_counter() - started
            # Sounds are synthesized in the background during the first moments.
            time.sleep(1)
            before_s = cpu_s(window.process.pid)
            time.sleep(idle_s)
            return menu_s, (cpu_s(window.process.pid) - before_s) / idle_s
        finally:
            window.kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--idle-seconds", type=float, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(None):
        measure(Path(folder), idle_s=0.1)
        runs = [measure(Path(folder), options.idle_seconds) for _ in range(options.runs)]
    times, shares = zip(*runs, strict=True)
    menu_s, share = statistics.median(times), statistics.median(shares)
    print(f"command to menu: median {menu_s:.2f} s, slowest {max(times):.2f} s (target {TARGET_S:.0f} s)")
    print(f"idle menu: median {share:.1%} of a core, most {max(shares):.1%} (target under {TARGET_SHARE:.0%})")
    return 0 if menu_s <= TARGET_S and share < TARGET_SHARE else 1


if __name__ == "__main__":
    raise SystemExit(main())

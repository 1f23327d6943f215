"""One turn of `bench.frames`, in whichever tree is on the path. It uses only names that the release has too."""

import ctypes
import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bench import frames
from deadheat_client.profile import Profile
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.display import Display


class MeteredDisplay(Display):
    """Notes the CPU time of each hand-over: this thread's, and the X server's since the last one."""

    def __init__(self, x_server_pid: int) -> None:
        super().__init__()
        self._x_clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(x_server_pid, ctypes.byref(self._x_clock)):
            raise SystemExit("cannot read the X server's CPU time")
        self._x_used_s = 0.0
        self.flips_ms: list[float] = []

    def flip(self) -> None:
        began_s = time.thread_time()
        super().flip()
        own_s, x_used_s = time.thread_time() - began_s, time.clock_gettime(self._x_clock.value)
        self.flips_ms.append(1000 * (own_s + x_used_s - self._x_used_s))
        self._x_used_s = x_used_s


def costs(app: App, display: MeteredDisplay, game: str, scene: str, length_ms: int) -> list[tuple[float, float]]:
    """For each frame, the CPU time of making it and of handing it over, in ms."""
    made_ms = [cpu_ms for _, cpu_ms, _ in frames.measure(app, game, *frames.SCENES[scene], length_ms)]
    return list(zip(made_ms, display.flips_ms[-len(made_ms) :], strict=True))


if __name__ == "__main__":
    games, (x_server_pid, frames.LEAD_IN_MS, length_ms, *size) = sys.argv[1].split(), map(int, sys.argv[2:])
    with tempfile.TemporaryDirectory() as folder, closing(MeteredDisplay(x_server_pid)) as display:
        # There is no window manager to make it fill the screen.
        display._window.position, display._window.size = (0, 0), size
        while [*display.surface.get_size()] != size:
            display.events()
        with closing(Sound(profile := Profile(Path(folder)))) as sound:
            app, scenes = App(display, profile, sound), [(game, scene) for game in games for scene in frames.SCENES]
            print(json.dumps({", ".join(each): costs(app, display, *each, length_ms) for each in scenes}))

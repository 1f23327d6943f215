"""One turn of `bench.frames`, in whichever tree is on the path. Both trees' frames are timed by this one loop."""

import ctypes
import json
import sys
import tempfile
import time
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from bench import frames
from deadheat_client.profile import Profile
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.display import Display
from tests.rigs.replays import replay_of

# The folder has had two names, and this runs in earlier trees too.
_FOLDER = "screens" if find_spec("deadheat_client.presentation.screens") else "models"
MatchModel = import_module(f"deadheat_client.presentation.{_FOLDER}.match.match").MatchModel

# The frames before a scene are not counted. They make the sprites that a match would have made by then.
LEAD_IN_FRAME_MS = 70


class MeteredDisplay(Display):
    """Notes the CPU time of a hand-over: this thread's, and the X server's since the last one."""

    def __init__(self, x_server_pid: int) -> None:
        super().__init__()
        self._x_clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(x_server_pid, ctypes.byref(self._x_clock)):
            raise SystemExit("cannot read the X server's CPU time")
        self.own_s = self.x_server_s = self._x_total_s = 0.0

    def flip(self) -> None:
        began_s = time.thread_time()
        super().flip()
        self.own_s, x_total_s = time.thread_time() - began_s, time.clock_gettime(self._x_clock.value)
        self.x_server_s, self._x_total_s = x_total_s - self._x_total_s, x_total_s


def costs(
    app: App, display: MeteredDisplay, game: str, scene: str, length_ms: int, hz: int
) -> list[tuple[float, float]]:
    """For each frame, the CPU time of making it and of handing it over, in ms."""
    seats, seat = frames.SCENES[scene]
    recording = frames.Recording.of(replay_of(game, seats, limit_ms=frames.LONGEST_MS))
    source, match = frames.AsIfLive(recording, seat), MatchModel(app)
    match.show(source)
    app.push(match)
    from_ms, found = frames.busiest_from_ms(recording, length_ms), []
    lead_in = range(from_ms - frames.LEAD_IN_MS, from_ms, LEAD_IN_FRAME_MS)
    frame_ms = 1000 / hz if hz else frames.FRAME_MS
    for now_ms in *lead_in, *(from_ms + frame * frame_ms for frame in range(round(length_ms / frame_ms))):
        if hz:
            time.sleep(-time.monotonic() % (1 / hz))
        source.seal(now_ms)
        began_s = time.thread_time()
        match.update(now_ms)
        app._show()
        made_s = time.thread_time() - began_s - display.own_s
        found.append((1000 * made_s, 1000 * (display.own_s + display.x_server_s)))
    match.close()
    return found[len(lead_in) :]


if __name__ == "__main__":
    games, (x_server_pid, hz, length_ms, *size) = sys.argv[1].split(), map(int, sys.argv[2:])
    with tempfile.TemporaryDirectory() as folder, closing(MeteredDisplay(x_server_pid)) as display:
        # There is no window manager to make it fill the screen.
        display._window.position, display._window.size = (0, 0), size
        while [*display.surface.get_size()] != size:
            display.events()
        with closing(Sound(profile := Profile(Path(folder)))) as sound:
            app, scenes = App(display, profile, sound), [(game, scene) for game in games for scene in frames.SCENES]
            print(json.dumps({", ".join(each): costs(app, display, *each, length_ms, hz) for each in scenes}))

"""One turn of `bench.frames`, in whichever tree is on the path. It uses only names that the release has too."""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from bench.frames import SCENES, measure
from deadheat_client.profile import Profile
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.display import Display

if __name__ == "__main__":
    game, (seconds, *size) = sys.argv[1], map(int, sys.argv[2:])
    with tempfile.TemporaryDirectory() as folder, closing(Display()) as display:
        # There is no window manager to make it fill the screen.
        display._window.position, display._window.size = (0, 0), size
        while [*display.surface.get_size()] != size:
            display.events()
        with closing(Sound(profile := Profile(Path(folder)))) as sound:
            app = App(display, profile, sound)
            print(json.dumps({scene: measure(app, game, *seats, 1000 * seconds) for scene, seats in SCENES.items()}))

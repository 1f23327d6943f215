"""The commands that draw: those that open the window, and `clip`."""

import os
import sys
from argparse import Namespace

from msgspec.structs import replace

from deadheat_client.cli.terminal import say
from deadheat_client.links import destination
from deadheat_client.profile import Profile, read_replay_file
from deadheat_client.window import launch
from deadheat_protocol.errors import DeadHeatError

_UNSEEN_DRIVERS = ("dummy", "offscreen")
_WITHOUT_A_WINDOW = {
    "host": "to host without one, run deadheat-server --lan (in a clone, .venv/bin/deadheat-server --lan)",
    "watch": "add --json to print the result",
    "replay": "add --verify to print the result",
}


def is_wanted(options: Namespace) -> bool:
    match options.command:
        case "watch":
            return not options.json
        case "replay":
            return not (options.json or options.verify)
        case "demo":
            return not options.json and _has_display() and os.environ.get("SDL_VIDEODRIVER") not in _UNSEEN_DRIVERS
    return options.command in {None, "clip", "solo", "host", "join", "daily"}


def run(options: Namespace) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if options.command == "clip":
        return _clip(options)
    start = replace(_launch(options), language=options.language)
    if not _has_display():
        remedy = _WITHOUT_A_WINDOW.get(options.command, "run it on a desktop, or try: deadheat demo")
        raise DeadHeatError(f"there is no display to open the window on; {remedy}")
    profile = Profile(options.profile)
    from deadheat_client import window

    return window.run(start, profile)


def _clip(options: Namespace) -> int:
    from deadheat_client.presentation.match.clip import Clip
    from deadheat_client.presentation.match.recording import Recording
    from deadheat_client.window.gif import GifCamera

    clip = Clip.between(Recording.of(read_replay_file(options.file)), options.from_ms, options.to_ms)
    path = GifCamera(clip, options.out).write()
    say(f"Wrote {path}: from {clip.from_ms / 1000:g} s to {clip.to_ms / 1000:g} s.")
    return 0


def _launch(options: Namespace) -> launch.Launch:
    name = options.name
    match options.command:
        case "solo":
            return launch.Solo(options.game, options.timed, name=name)
        case "host":
            return launch.Host(name=name)
        case "join":
            return launch.Join(
                options.address, options.game, options.room, options.lag, options.jitter, options.tournament, name=name
            )
        case "daily":
            return launch.Daily(options.address, options.game, options.lag, options.jitter, name=name)
        case "watch":
            return launch.Watch(
                options.address,
                options.match,
                options.room,
                options.tv,
                options.tournament,
                name=name,
                at_ms=destination(options.address).at_ms,
                display=options.display,
            )
        case "replay":
            # A wrong file is better explained where its name was typed.
            read_replay_file(options.file)
            return launch.Replay(options.file, name=name)
        case "demo":
            return launch.Demo(options.game, name=name)
    return launch.Menu(name=name)


def _has_display() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    return sys.platform in {"win32", "darwin"} or any(map(os.environ.get, variables))

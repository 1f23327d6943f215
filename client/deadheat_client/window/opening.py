"""From the command line to the first screen. The menu is always underneath, for Escape to reach."""

import signal
from contextlib import closing
from functools import partial

from deadheat_client.address import Address
from deadheat_client.net.api import reach
from deadheat_client.net.link import Link
from deadheat_client.profile import Profile
from deadheat_client.window import launch as launches
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.dialogs import Notice, Wait
from deadheat_client.window.display import Display
from deadheat_client.window.launch import Launch
from deadheat_client.window.match.solo import SoloScreen
from deadheat_client.window.screens.host import host
from deadheat_client.window.screens.join import JoinScreen
from deadheat_client.window.screens.menu import MenuScreen
from deadheat_client.window.watching.demo import DemoScreen
from deadheat_client.window.watching.replays import OpenReplayScreen
from deadheat_client.window.watching.spectate import SpectateScreen
from deadheat_protocol.messages import JoinRoom, Queue


def open_window(launch: Launch, profile: Profile) -> None:
    # SDL would turn this signal into a request to close, which waits for an answer that nobody is there to give.
    signal.signal(signal.SIGTERM, _exit)
    with closing(Display(launch.display)) as display, closing(Sound(profile)) as sound:
        app = App(display, profile, sound, launch.name)
        app.push(MenuScreen(app))
        _route(app, launch)
        app.run()


def _route(app: App, launch: Launch) -> None:
    match launch:
        case launches.Solo():
            app.push(SoloScreen(app, launch.game))
        case launches.Host():
            host(app)
        case launches.Join():
            _join(app, launch)
        case launches.Watch():
            _watch(app, launch)
        case launches.Replay():
            app.push(OpenReplayScreen(app, path=launch.path))
        case launches.Demo():
            app.push(DemoScreen(app, launch.game))


def _join(app: App, launch: launches.Join) -> None:
    link = Link.of(launch.lag_ms, launch.jitter_ms) if launch.lag_ms or launch.jitter_ms else None
    screen = JoinScreen(app, launch.address, link)
    app.push(screen)
    queue = Queue((launch.game,)) if launch.game else None
    screen.join(launch.address, JoinRoom(launch.room) if launch.room else queue)


def _watch(app: App, launch: launches.Watch) -> None:
    def reached(address: Address) -> None:
        app.push(SpectateScreen(app, address, launch.match, launch.room, launch.tv))

    def failed(reason: str) -> None:
        app.push(Notice(app, "Could not watch", reason))

    app.push(Wait(app, f"Connecting to {launch.address}", partial(reach, launch.address, app.profile), reached, failed))


def _exit(*_: object) -> None:
    raise SystemExit(0)

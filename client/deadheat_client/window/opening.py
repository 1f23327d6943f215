"""From the command line to the first screen. The menu is always underneath, for Escape to reach."""

import signal
from contextlib import closing
from functools import partial

import pygame

from deadheat_client.address import Address
from deadheat_client.links import Destination, destination
from deadheat_client.net.link import Link
from deadheat_client.presentation.screens.dialogs import Notice, Wait
from deadheat_client.presentation.screens.host import host
from deadheat_client.presentation.screens.join import JoinModel
from deadheat_client.presentation.screens.match.solo import SoloModel
from deadheat_client.presentation.screens.menu import MenuModel
from deadheat_client.presentation.screens.watching.demo import DemoModel
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.profile import Profile
from deadheat_client.window import launch as launches
from deadheat_client.window.app import App
from deadheat_client.window.audio import Sound
from deadheat_client.window.display import Display
from deadheat_client.window.launch import Launch
from deadheat_protocol.language import set_language, tr
from deadheat_protocol.languages import first_spoken, load


def open_window(launch: Launch, profile: Profile) -> None:
    # SDL would turn this signal into a request to close, which waits for an answer that nobody is there to give.
    signal.signal(signal.SIGTERM, _exit)
    with closing(Display(launch.display)) as display, closing(Sound(profile)) as sound:
        of_system = (each["language"] for each in pygame.system.get_pref_locales())
        set_language(load(first_spoken([launch.language or "", profile.preferences.language, *of_system]) or "en"))
        app = App(display, profile, sound, launch.name)
        app.push(MenuModel(app))
        _route(app, launch)
        app.run()


def _route(app: App, launch: Launch) -> None:
    match launch:
        case launches.Solo():
            app.push(SoloModel(app, launch.game, timed=launch.timed))
        case launches.Host():
            host(app)
        case launches.Join() | launches.Daily():
            _join(app, launch)
        case launches.Watch():
            _watch(app, launch)
        case launches.Replay():
            app.push(OpenReplayModel(app, path=launch.path))
        case launches.Demo():
            app.push(DemoModel(app, launch.game))


def _join(app: App, launch: launches.Join | launches.Daily) -> None:
    if launch.lag_ms or launch.jitter_ms:
        app.window_platform.link = Link.of(launch.lag_ms, launch.jitter_ms)
    app.push(model := JoinModel(app, launch.address))
    if isinstance(launch, launches.Daily):
        model.join(launch.address, Destination("daily", launch.game))
    elif (to := destination(launch.address)).page == "race":
        model.join(launch.address, to)
    else:
        model.join(launch.address, Destination("play", launch.game, launch.room, tournament=launch.tournament))


def _watch(app: App, launch: launches.Watch) -> None:
    def reached(address: Address) -> None:
        if launch.match and launch.at_ms is not None:
            app.push(OpenReplayModel(app, match=launch.match, address=address, at_ms=launch.at_ms))
        else:
            app.push(SpectateModel(app, address, launch.match, launch.room, launch.tv, launch.tournament))

    def failed(reason: str) -> None:
        app.push(Notice(app, tr("Could not watch"), reason))

    dial = partial(app.window_platform.desktop.reach, launch.address)
    app.push(Wait(app, tr("Connecting to {server}", server=launch.address), dial, reached, failed))


def _exit(*_: object) -> None:
    raise SystemExit(0)

"""What the desktop supplies to the models."""

# The network's libraries are over a quarter of the time to the menu, so they are imported when they are first used.
# ruff: noqa: PLC0415

import os
import threading
import webbrowser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import pygame

from deadheat_client.address import Address
from deadheat_client.clock import local_ms
from deadheat_client.hosting import children, demo
from deadheat_client.net.link import Link
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.platform import Camera, ChildProcess, DemoShow, LanServer, Online, Search, Task
from deadheat_client.profile import Profile, read_replay_file
from deadheat_client.profile.progress import ProgressFolder
from deadheat_client.progress.history import History
from deadheat_client.routes import Route
from deadheat_client.window.audio import Sound
from deadheat_client.window.keys import key_label
from deadheat_client.window.ui.field import pasted_text
from deadheat_protocol.language import tr
from deadheat_protocol.match.replay import Replay

T = TypeVar("T")


class WindowPlatform:
    web = None
    has_camera = True

    def __init__(self, profile: Profile, sound: Sound) -> None:
        self.profile, self.sound, self.desktop = profile, sound, _Desktop(profile)
        self.history = History(ProgressFolder(profile.folder / "progress"), profile.notices)
        self.link: Link | None = None
        """A bad connection to imitate."""
        seconds = os.environ.get("DEADHEAT_MATCH_SECONDS", "").strip()
        self.match_limit_ms = 1000 * int(seconds) if seconds.isdecimal() and len(seconds) < 5 else 0

    @property
    def full_screen(self) -> bool:
        return self.profile.preferences.full_screen

    def set_full_screen(self, on: bool) -> None:
        self.profile.update(full_screen=on)

    def now_ms(self) -> float:
        return local_ms()

    def connect(self, address: Address, name: str | None) -> Online:
        from deadheat_client.net.thread import NetworkThread

        identity = self.profile.identity_on(address, self.profile.key, name) if name else None
        return NetworkThread(address, identity, self.link)

    def fetch(self, address: Address, route: Route[T], task: Task[T]) -> None:
        from deadheat_client.net.api import Api

        self.work(partial(Api(address).get, route), task)

    def work(self, call: Callable[[], T], task: Task[T]) -> None:
        # A daemon, unlike an executor's thread, lets the window close while a call is still timing out.
        threading.Thread(target=task.run, args=(call,), name="task", daemon=True).start()

    def camera(self, clip: Clip) -> Camera:
        from deadheat_client.window.gif import GifCamera

        return GifCamera(clip, self.profile.folder / "clips" / f"{clip.name}.gif")

    def key_label(self, scancode: int) -> str:
        return key_label(scancode)

    def copy(self, text: str) -> None:
        pygame.scrap.put_text(text)


class _Desktop:
    demo_lag_ms = demo.LAG_MS

    def __init__(self, profile: Profile) -> None:
        self._profile, self.folder = profile, profile.folder

    @property
    def search_advice(self) -> str:
        from deadheat_client.net.discovery import NOTHING_FOUND

        return tr(NOTHING_FOUND)

    def reach(self, typed: str) -> Address:
        from deadheat_client.net.api import reach

        return reach(typed, self._profile)

    def open_link(self, url: str) -> bool:
        return webbrowser.open(url)

    def pasted_text(self) -> str:
        return pasted_text()

    def search_lan(self) -> Search:
        from deadheat_client.net.discovery import Browser

        return Browser()

    def start_lan_server(self, name: str) -> LanServer:
        return children.start_lan_server(self._profile, name)

    def start_bot(self, address: Address, game: str, skill: str, room: str, name: str) -> ChildProcess:
        return children.start_bot(address, game, skill=skill, room=room, name=name)

    def start_demo(self, game: str) -> DemoShow:
        return demo.Demo(game)

    def adopt_key(self, path: Path) -> Path | None:
        return self._profile.adopt_key(path)

    def save_file(self, name: str, data: bytes) -> Path:
        return self._profile.save_file(name, data)

    def replay_files(self) -> list[Path]:
        return self._profile.replays()

    def read_replay(self, path: Path) -> Replay:
        return read_replay_file(path)

"""The `Platform` of the browser."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar
from urllib.parse import urlsplit

from deadheat_client.address import Address
from deadheat_client.browser.camera import PageCamera
from deadheat_client.browser.cookie import CookieConnections
from deadheat_client.browser.key import PageKey
from deadheat_client.browser.keyboard import KeyLabels
from deadheat_client.browser.network import PageOnline, Requests
from deadheat_client.browser.page_api import PageApi
from deadheat_client.browser.profile import StoredProfile
from deadheat_client.browser.speaker import PageSpeaker
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.platform import Task
from deadheat_client.progress.history import History
from deadheat_client.routes import Route
from deadheat_client.session import Session
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr

T = TypeVar("T")


class PagePlatform:
    desktop = None
    match_limit_ms = 0

    def __init__(self, page: PageApi) -> None:
        self.page, self.device = page, page.device
        self.now_ms = page.now
        self.server = _server_at(page.rootUrl)
        """The server that the page came from, which is the only one that it may talk to."""
        self.profile = StoredProfile(self.device)
        self.profile.remember_server(self.server)
        self.history = History(self.profile.storage, self.profile.notices)
        self.sound = PageSpeaker(page.sound, self.profile, self.now_ms)
        self.requests = Requests(page.network)
        self.connections = CookieConnections(page.network, self.server, self.now_ms, self.requests, self.profile)
        self.key_labels = KeyLabels(self.device)
        self.web = self

    def connect(self, address: Address, name: str | None) -> PageOnline:
        profile = self.profile
        session = Session(address, profile.identity_on(address, profile.key, name) if name else None, self.now_ms())
        online = PageOnline(self.connections, session)
        if name and not profile.has_tried_cookie:
            self.connections.hold_for_cookie(session)
        return online

    def renew_cookie(self) -> None:
        self.connections.ask_for_cookie()

    def fetch(self, address: Address, route: Route[T], task: Task[T]) -> None:
        self.requests.start(address, route, task)

    def work(self, call: Callable[[], T], task: Task[T]) -> None:
        task.run(call)

    def leave(self, path: str) -> None:
        self.page.leave(path)

    @property
    def full_screen(self) -> bool | None:
        return self.device.fillsScreen() if self.device.canFillScreen() else None

    def set_full_screen(self, on: bool) -> None:
        self.device.fillScreen(on)

    def save_file(self, name: str, data: bytes) -> None:
        self.device.saveFile(name, data)

    def read_key(self, content: bytes) -> Callable[[], None] | None:
        key = PageKey.from_pem(self.device, content)
        return None if key.pem() == self.profile.key.pem() else partial(self.profile.use_key, key)

    @property
    def has_camera(self) -> bool:
        return self.page.camera.available

    def camera(self, clip: Clip) -> PageCamera:
        return PageCamera(self.page.camera, clip)

    def key_label(self, scancode: int) -> str:
        return self.key_labels.label(scancode)

    def copy(self, text: str) -> None:
        if not self.device.copy(text):
            raise DeadHeatError(tr("this browser does not allow copying; copy this by hand: {text}", text=text))


def _server_at(root_url: str) -> Address:
    """Exactly the page's own server. A typed address would leave the port, and where the path ends, to guesses."""
    url = urlsplit(root_url)
    secure = url.scheme == "https"
    return Address((url.hostname or "").removesuffix("."), url.port or (443 if secure else 80), secure, url.path)

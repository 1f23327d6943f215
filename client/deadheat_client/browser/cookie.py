"""The server's cookie, by which a browser that has lost its storage gets its player back. No script can read it."""

from collections.abc import Callable
from math import inf
from urllib.parse import urlencode

from deadheat_client.address import Address
from deadheat_client.browser.key import PageKey
from deadheat_client.browser.network import Connections, Requests
from deadheat_client.browser.page_api import Network
from deadheat_client.browser.profile import StoredProfile
from deadheat_client.presentation.platform import Task
from deadheat_client.routes import ApiError, Route
from deadheat_client.session import Session
from deadheat_protocol.features.accounts import cookie_statement

_RETRY_MS = 1000
_NO_COOKIES = 403, 404, 405
"""The answers of a server, or a proxy before it, with which the cookie can never work."""


class _CookieRoute(Route[None], frozen=True):
    def read(self, address: Address, status: int, body: bytes, content_type: str = "", location: str = "") -> None:
        if status != 200 and status not in _NO_COOKIES:
            raise ApiError(f"status {status}")


def _cookie_route(key: PageKey) -> Route[None]:
    """Renews the cookie of the key's player. A key that is new to the server first joins the cookie's player."""
    public = key.public_bytes_raw()
    form = urlencode({"key": public.hex(), "signature": key.sign(cookie_statement(public)).hex()})
    return _CookieRoute("/api/device", lambda *_: None, form=form)


class CookieConnections(Connections):
    """Holds a key's first log-in until the cookie has been tried, or it would make a new player."""

    def __init__(
        self, network: Network, server: Address, now_ms: Callable[[], float], requests: Requests, profile: StoredProfile
    ) -> None:
        super().__init__(network, server, now_ms)
        self._requests, self._profile = requests, profile
        self._held: list[Session] = []
        self._asking: Task[None] | None = None
        self._ask_ms = inf

    def hold_for_cookie(self, session: Session) -> None:
        self.sessions.remove(session)
        self._held.append(session)
        self.ask_for_cookie()

    def ask_for_cookie(self) -> None:
        self._ask_ms = 0

    def poll(self, now_ms: float) -> None:
        if (task := self._asking) and task.ended:
            self._asking = None
            task.report()
        # Ask one at a time, since each answer makes the cookie before it worthless.
        if self._asking is None and now_ms >= self._ask_ms:
            self._ask_ms, self._asking = inf, Task(self._answered, self._failed)
            self._requests.start(self._server, _cookie_route(self._profile.key), self._asking)
        super().poll(now_ms)

    def _answered(self, _: None) -> None:
        if self._held and self._ask_ms == inf:
            self._profile.note_cookie_tried()
            self.sessions += self._held
            self._held = []

    def _failed(self, _: str) -> None:
        self._held = [session for session in self._held if session.phase != "closed"]
        if self._held or any(session.you for session in self.sessions):
            self._ask_ms = self._now_ms() + _RETRY_MS

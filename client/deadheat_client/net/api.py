"""A server's JSON routes. Calls block, and trust the server with neither their time nor their memory."""

import http.client
import socket
import ssl
import threading
import urllib.request
from base64 import b64encode
from contextlib import closing, suppress
from functools import cached_property
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from deadheat_client import routes
from deadheat_client.address import Address, readings
from deadheat_client.profile import Profile
from deadheat_client.routes import ApiError, NotFoundError, Route, StrangerError, UnreachableError, VersionError
from deadheat_protocol.api import Live, Matches, PlayerPage, Rankings, Rooms, RoomView, ServerInfo
from deadheat_protocol.names import printable
from deadheat_protocol.results import Result

T = TypeVar("T")

__all__ = ["Api", "ApiError", "NotFoundError", "UnreachableError", "VersionError", "reach"]


class Api:
    def __init__(self, address: Address, timeout_s: float = routes.TIMEOUT_S) -> None:
        self.address = address
        self._timeout_s = timeout_s

    def info(self) -> ServerInfo:
        return self.get(routes.info())

    def rankings(self, game: str, offset: int = 0, limit: int = 50) -> Rankings:
        return self.get(routes.rankings(game, offset, limit))

    def matches(self, offset: int = 0, limit: int = 50, player: str | None = None) -> Matches:
        return self.get(routes.matches(offset, limit, player))

    def match(self, match_id: str) -> Result:
        return self.get(routes.match(match_id))

    def player(self, player_id: str, game: str, against: str | None = None) -> PlayerPage:
        return self.get(routes.player(player_id, game, against))

    def live(self) -> Live:
        return self.get(routes.live())

    def rooms(self) -> Rooms:
        return self.get(routes.rooms())

    def room(self, typed_code: str) -> RoomView:
        return self.get(routes.room(typed_code))

    def replay(self, match_id: str) -> bytes:
        return self.get(routes.replay(match_id))

    def get(self, route: Route[T]) -> T:
        address = self.address
        try:
            with closing(self._connection()) as connection:
                connection.connect()
                response, body = _exchange(connection, address.path + route.target, route.max_bytes, self._timeout_s)
        except (ConnectionResetError, ConnectionAbortedError, BrokenPipeError, http.client.IncompleteRead) as error:
            raise ApiError(f"{address} closed the connection; check the address, or try again") from error
        except OSError as error:
            raise self._failure(error) from error
        except (http.client.HTTPException, ValueError) as error:
            raise StrangerError(address) from error
        header = response.getheader
        return route.read(address, response.status, body, header("Content-Type", ""), header("Location", ""))

    def _connection(self) -> http.client.HTTPConnection:
        address = self.address
        proxy = _proxy_for(address)
        host, port, headers = proxy or (address.host, address.port, {})
        if address.secure:
            connection: http.client.HTTPConnection = http.client.HTTPSConnection(
                host, port, timeout=self._timeout_s, context=self._tls
            )
        else:
            connection = http.client.HTTPConnection(host, port, timeout=self._timeout_s)
        if proxy:
            connection.set_tunnel(address.host, address.port, headers)
        return connection

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    def _failure(self, error: OSError) -> ApiError:
        address = self.address
        if isinstance(error, ssl.SSLCertVerificationError):
            return ApiError(f"the certificate of {address} is not trusted ({error.verify_message}); tell its owner")
        if isinstance(error, ssl.SSLError):
            return ApiError(f"no secure connection could be made to {address}; if the server has none, use ws://")
        if isinstance(error, socket.gaierror):
            return UnreachableError(f"cannot find {address.host}; check the spelling and your connection")
        if isinstance(error, TimeoutError):
            return UnreachableError(f"{address} did not answer in time; check the address, and any firewall on the way")
        if isinstance(error, ConnectionRefusedError):
            return UnreachableError(
                f"{address.host} refused the connection on port {address.port}; check that the server is running there"
            )
        cause = printable((error.strerror or str(error))[:100]).lower()
        return UnreachableError(f"cannot reach {address}: {cause}; check your connection")


def reach(typed: str, profile: Profile | None = None) -> Address:
    """The reading of the text at which a server of this protocol version answers."""
    candidates = readings(typed)
    pinned = [address for address in candidates if address.secure and profile and profile.was_secure(address)]
    failures: list[ApiError] = []
    silent: set[str] = set()
    for address in pinned or candidates:
        if address.origin in silent:
            continue
        try:
            Api(address).info()
        except VersionError:
            raise
        except ApiError as error:
            failures.append(error)
            if isinstance(error, UnreachableError):
                silent.add(address.origin)
            continue
        if profile and address.secure:
            profile.remember_secure(address)
        return address
    # A wrong answer, such as a bad certificate, tells more than silence does.
    raise min(failures, key=lambda error: isinstance(error, UnreachableError))


def _exchange(
    connection: http.client.HTTPConnection, target: str, max_bytes: int, timeout_s: float
) -> tuple[http.client.HTTPResponse, bytes]:
    # The socket's own timeout starts afresh with each byte, so a server could drip them for ever.
    sock, overdue = connection.sock, threading.Event()

    def cut() -> None:
        overdue.set()
        with suppress(OSError):
            socket.socket.shutdown(sock, socket.SHUT_RDWR)

    timer = threading.Timer(timeout_s, cut)
    timer.daemon = True
    timer.start()
    try:
        connection.request("GET", target, headers={"User-Agent": "deadheat", "Connection": "close"})
        with connection.getresponse() as response:
            body = bytearray()
            while len(body) <= max_bytes and (piece := response.read1(2**16)):
                body += piece
            if response.length and len(body) <= max_bytes:
                raise http.client.IncompleteRead(b"")
            return response, bytes(body)
    finally:
        timer.cancel()
        if overdue.is_set():
            raise TimeoutError


def _proxy_for(address: Address) -> tuple[str, int, dict[str, str]] | None:
    """The user's HTTP proxy, with the headers that open a tunnel through it."""
    if address.local or urllib.request.proxy_bypass(f"{address.host}:{address.port}"):
        return None
    proxies = urllib.request.getproxies()
    url = proxies.get("https") or (None if address.secure else proxies.get("http"))
    if not url:
        return None
    try:
        proxy = urlsplit(url if "://" in url else f"http://{url}")
        if proxy.scheme != "http" or not proxy.hostname:
            raise ValueError(proxy.scheme)
        port = proxy.port or 80
    except ValueError:
        raise ApiError(f"the proxy is not an http:// URL; correct it, or add {address.host} to NO_PROXY") from None
    credentials = b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
    return proxy.hostname, port, {"Proxy-Authorization": f"Basic {credentials}"} if proxy.username else {}

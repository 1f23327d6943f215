"""A server's JSON routes, from the desktop. Calls block."""

from typing import TypeVar

from deadheat_client import routes
from deadheat_client.address import Address, readings
from deadheat_client.net.fetching import fetch
from deadheat_client.profile import Profile
from deadheat_client.routes import ApiError, NotFoundError, Route, UnreachableError, VersionError
from deadheat_protocol.match.results import Result
from deadheat_protocol.wire.api import Live, Matches, Rankings, RoomView, ServerInfo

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

    def live(self) -> Live:
        return self.get(routes.live())

    def room(self, typed_code: str) -> RoomView:
        return self.get(routes.room(typed_code))

    def replay(self, match_id: str) -> bytes:
        return self.get(routes.replay(match_id))

    def get(self, route: Route[T]) -> T:
        return fetch(self.address, route, self._timeout_s)


def reach(typed: str, profile: Profile | None = None) -> Address:
    """The address, among those that the typed text may mean, at which a server of this protocol version answers."""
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

"""The demo: a private server, and one short match between a nearby bot and a distant one."""

from threading import Lock

from deadheat_client.address import Address
from deadheat_client.hosting.children import Child, start_bot, start_private_server

MATCH_SECONDS = 20
LAG_MS = 250


class Demo:
    """The demo's processes. The server starts at once. `stop` may be called at any time, from any thread."""

    def __init__(self, game: str, match_seconds: int = MATCH_SECONDS) -> None:
        self._game = game
        self._server = start_private_server(match_seconds)
        self._bots: list[Child] = []
        self._lock = Lock()
        self._stopped = False

    def start(self) -> Address:
        """Block until the server is ready, and send the bots to its queue."""
        address = self._server.wait_ready()
        with self._lock:
            if not self._stopped:
                self._bots.append(start_bot(address, self._game, matches=1, name="Near"))
                self._bots.append(start_bot(address, self._game, matches=1, name="Far", lag_ms=LAG_MS))
        return address

    def check(self) -> None:
        """Raise a `ChildError` if the server or a bot has failed."""
        for child in [self._server, *self._bots]:
            child.check()

    def stop(self, *, wait: bool = True) -> None:
        with self._lock:
            self._stopped = True
        for child in [*self._bots, self._server]:
            child.stop(wait=wait)

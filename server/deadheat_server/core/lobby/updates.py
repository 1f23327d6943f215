"""What guests have yet to be told. It is gathered, and sent once a tick."""

from collections.abc import Iterable

from deadheat_protocol.messages import Error
from deadheat_server.core.lobby.guest import Guest


class Updates:
    def __init__(self) -> None:
        self.stale: dict[Guest, None] = {}
        """Those whose status has changed, in a repeatable order."""
        self.notices: list[tuple[Guest, Error]] = []
        self.owed_crowd: list[Guest] = []
        """Those back from a match, during which they were not told who is waiting."""

    def touch(self, guests: Iterable[Guest]) -> None:
        self.stale.update(dict.fromkeys(guests))

    def hold(self, guests: Iterable[Guest]) -> None:
        """Say nothing until something else changes."""
        for guest in guests:
            self.stale.pop(guest, None)

    def tell(self, guests: Iterable[Guest], code: str, text: str) -> None:
        self.notices += [(guest, Error(code, text)) for guest in guests]

"""How something with a package of its own, such as tournaments, joins the lobby."""

from typing import ClassVar

from deadheat_protocol.messages import FromClient
from deadheat_protocol.results import Result
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.records import Account


class Feature:
    """Overrides what it needs, and is given to `Lobby.add`. It acts through the lobby's public methods."""

    requests: ClassVar[tuple[type[FromClient], ...]] = ()
    """The kinds of message that `receive` handles."""

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        """Carry out a request, or raise `RefusedError`."""

    def arrived(self, guest: Guest, account: Account | None, now_ms: int) -> None:
        """A player has logged in, for the first time or again. There is no account while the store is away."""

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        """A guest's connection has closed. They may be back in a moment."""

    def departed(self, guest: Guest, now_ms: int) -> None:
        """The lobby has forgotten a guest who stayed away or was banned. If they return, it is as a new `Guest`."""

    def ended(self, result: Result, now_ms: int) -> None:
        """Any match has ended with a result, whoever asked for it."""

    def tick(self, now_ms: int) -> None:
        """Called ten times a second, so it must not go through every guest."""

    def code_names(self, code: str) -> str | None:
        """What a code stands for, such as "tournament", if it is this feature's. No room is given such a code."""
        return None

    def why_busy(self, guest: Guest) -> str | None:
        """A sentence for a guest who may not queue, enter a room or take up a challenge just now."""
        return None

    def why_unrated(self, guest: Guest) -> str | None:
        """A sentence for both players, if this guest's duels are not to be rated."""
        return None

"""A player as the lobby knows them."""

from collections.abc import Iterable

from deadheat_protocol.results import START_RATING, Player
from deadheat_server.core.addresses import household
from deadheat_server.core.effects import ConnectionId


class Guest:
    """Outlives a dropped connection for a while, so that a place in a room or a series survives it."""

    __slots__ = ("address", "connection", "gone_ms", "household", "player", "ratings", "revision", "versions")

    def __init__(self, player: Player, address: str, versions: dict[str, frozenset[int]], revision: int = 0) -> None:
        self.player = player
        self.address, self.household = address, household(address)
        self.versions = versions
        """By game, the versions of its rules that both this client and the server have."""
        self.revision = revision
        """Of the protocol, as their client has it. At 0 it knows no message of any `Feature`."""
        self.ratings: dict[str, float] = {}
        self.connection: ConnectionId | None = None
        self.gone_ms = 0

    def log_in_again(self, newcomer: "Guest") -> None:
        """Take on what a later log-in with the same key says."""
        self.player, self.address, self.household = newcomer.player, newcomer.address, newcomer.household
        self.versions, self.revision = newcomer.versions, newcomer.revision
        self.ratings |= newcomer.ratings

    def rating(self, game: str) -> float:
        return self.ratings.get(game, START_RATING)


def shared_version(guests: Iterable[Guest], game: str) -> int | None:
    """The newest version of a game's rules that all of them have."""
    return max(frozenset.intersection(*(guest.versions.get(game, frozenset()) for guest in guests)), default=None)

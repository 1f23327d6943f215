"""A player as the lobby knows them."""

from collections.abc import Iterable

from msgspec.structs import replace

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import START_RATING, Input, Player
from deadheat_server.core.addresses import address_group
from deadheat_server.core.effects import ConnectionId, RefusedError


class Guest:
    """A logged-in player. The object outlives a dropped connection for a while, to keep their place in a room or
    series.
    """

    __slots__ = (
        "address",
        "address_group",
        "connection",
        "dials_late",
        "documents",
        "gone_ms",
        "input",
        "key",
        "player",
        "ratings",
        "revision",
        "versions",
    )

    def __init__(self, player: Player, address: str, versions: dict[str, frozenset[int]], revision: int = 0) -> None:
        self.player = player
        self.key = player.id
        """The id of the key with which the player logged in, which tells their devices apart."""
        self.address, self.address_group = address, address_group(address)
        self.versions = versions
        """By game, the versions of its rules that both this client and the server have."""
        self.revision = revision
        """The revision of the protocol that the guest's client speaks."""
        self.input: Input | None = None
        """What the player last said that they play with. A program says nothing."""
        self.ratings: dict[str, float] = {}
        self.documents: dict[str, bytes] = {}
        """The player's stored documents, by name. Features use them through `Lobby.documents`."""
        self.connection: ConnectionId | None = None
        self.gone_ms = 0
        self.dials_late = False

    @property
    def is_simple(self) -> bool:
        """Whether the client names no revision, as `examples/bot.py` does. It can only queue, use rooms and watch."""
        return self.revision == 0

    @property
    def seated(self) -> Player:
        """The player as a match lists them."""
        return replace(self.player, input=self.input)

    def log_in_again(self, newcomer: "Guest") -> None:
        """Take the name, address and versions from a later log-in by the same player."""
        self.player, self.address, self.address_group = newcomer.player, newcomer.address, newcomer.address_group
        self.versions, self.revision = newcomer.versions, newcomer.revision
        self.input = newcomer.input
        self.dials_late = newcomer.dials_late
        self.key = newcomer.key
        self.ratings |= newcomer.ratings
        self.documents = newcomer.documents

    def rating(self, game: str) -> float:
        return self.ratings.get(game, START_RATING)

    def check_games(self, games: Iterable[str]) -> None:
        for game in games:
            if game not in self.versions:
                raise RefusedError(
                    "unknown_game", sentence("This server and your client do not both have the game {game}.", game=game)
                )


def shared_version(guests: Iterable[Guest], game: str) -> int | None:
    """The newest version of a game's rules that all these guests have."""
    return max(frozenset.intersection(*(guest.versions.get(game, frozenset()) for guest in guests)), default=None)

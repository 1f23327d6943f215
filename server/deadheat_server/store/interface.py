"""What the rest of the server may ask of a store."""

from collections.abc import Collection, Sequence
from typing import Protocol

from msgspec import Struct

from deadheat_protocol.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.results import Player, Result
from deadheat_protocol.story import Story
from deadheat_server.core.records import Account, Moderation, Record

FORMAT_VERSION = 1

HISTORY_POINTS = 500
"""How many of a player's newest ratings make their history."""

EXPIRING_AT_ONCE = 1000
"""The most replays that one recording removes, so that lowering the limit does not hold the store up."""


class StoreError(DeadHeatError):
    """The store is away, or cannot be used."""


class KnownPlayer(Player, frozen=True):
    """A player as they last logged in. The address is empty if only their results are known."""

    address: str
    seen_s: int


class StoredMatch(Struct, frozen=True):
    """A recorded match, without its replay."""

    result: Result
    story: Story
    has_replay: bool


class Store(Protocol):
    """Players, results and moderation.

    No call blocks the loop. While the store is away every call soon raises `StoreError`, and works again once it is
    back. A write that raised may still have happened, so every write can safely be made again.
    """

    @property
    def location(self) -> str:
        """Where the store is, without any password."""

    async def close(self) -> None: ...

    # Players.

    async def sign_in(self, player: Player, address: str, *, create: bool) -> Account | None:
        """Note the player's name and address. None if they are unknown and are not to be created."""

    async def player(self, player_id: str) -> KnownPlayer | None: ...

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        """Players in order of id."""

    async def put_players(self, players: Sequence[KnownPlayer]) -> None: ...

    # Results.

    async def record_result(self, record: Record) -> Result:
        """Record a match, once however often it is asked, and return its result with the ratings."""
        return (await self.record_results([record]))[0]

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        """Record matches in this order, all or none. Players who are unknown are created."""

    async def record_count(self) -> int: ...

    async def records(self, offset: int, limit: int) -> list[Record]:
        """Matches in the order of recording, listed or not. A replay that is no longer kept is empty."""

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        """Listed matches, newest first."""

    async def stored_match(self, match_id: str) -> StoredMatch | None: ...

    async def replay(self, match_id: str) -> bytes | None: ...

    # Ratings. Deviations, and so the order, are as absence has made them by `now_s`.

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings: ...

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        """The player's line in the rankings. A banned player has none."""

    async def rating_history(self, game: str, player_id: str) -> tuple[RatingPoint, ...]:
        """The newest `HISTORY_POINTS`, oldest first."""

    async def head_to_head(self, game: str, player_id: str, rival_id: str) -> HeadToHead:
        """The player's record in the listed matches in which both had a place."""

    # Moderation.

    async def moderation(self) -> Moderation: ...

    async def ban_player(self, player_id: str, *, banned: bool) -> None:
        """Ban a known player or lift the ban. Their rating is kept either way."""

    async def ban_network(self, network: str, *, banned: bool) -> None: ...

    async def take_name(self, player_id: str, name: str) -> None:
        """Take a name from a known player. If it is their present one, they get their plain name."""

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        """The part of `Moderation.names` that concerns these players."""

    async def note_proxies(self, networks: Sequence[str]) -> None:
        """Add to the networks that a server on this store trusts as proxies."""

    async def proxies(self) -> frozenset[str]: ...


def check_format(version: int, location: str) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(f"the store at {location} has the newer format version {version}; update Dead Heat to use it")

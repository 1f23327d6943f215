"""What the rest of the server may ask of a store."""

from collections.abc import Collection, Sequence
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_protocol.results import Player, Result
from deadheat_protocol.story import Story
from deadheat_server.core.records import Account, JournalEvent, Moderation, Record, Ruling, as_shown, not_counting
from deadheat_server.store.errors import StoreError
from deadheat_server.store.ratings.holds import RulingRequest
from deadheat_server.store.ratings.standings import seconds_of
from deadheat_server.store.search import Search, folded, search_for

Access = Literal["create", "write", "read"]
"""Only "create" makes a store that is not there. "read" neither migrates nor changes one."""

HISTORY_POINTS = 500
"""How many of a player's newest ratings make their history."""

EXPIRING_AT_ONCE = 1000
"""The most replays that one recording removes, so that lowering the limit does not hold the store up."""

ROOM_FOR_A_RESULT = 256 * 1024
"""A disk with fewer bytes free than this counts as full."""

_RECENT_AT_ONCE = 500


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
    """Players, results, moderation and the journal.

    No call blocks the loop. While the store is away every call soon raises `StoreError`, and works again once it is
    back. A write that raised may still have happened, so every write can safely be made again.
    """

    is_new: bool
    """Whether opening it made it."""

    @property
    def location(self) -> str:
        """Where the store is, without any password."""

    async def close(self) -> None: ...

    async def check(self) -> None:
        """Raise `StoreError` unless a result could be recorded now. It also does the rankings' upkeep."""

    async def summary(self) -> str:
        try:
            return f"players: {await self.player_count()}, matches: {await self.record_count()}"
        except StoreError as error:
            # Most of a damaged store still works, and that is better than no server.
            if error.kind != "damaged":
                raise
            return "too damaged to count"

    async def mark_restored(self) -> None:
        """Tell any process that has lost its store that this one, now filled from a backup, takes its place."""

    def require_lease(self, key: str, value: str | bytes) -> None:
        """From now on, change the journal and discount matches only while Redis has this value under this key."""

    # Players.

    async def sign_in(self, player: Player, address: str, *, create: bool) -> Account | None:
        """Note the player's name and address. None if they are unknown and are not to be created."""

    async def player(self, player_id: str) -> KnownPlayer | None: ...

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        """Players in order of id."""

    async def put_players(self, players: Sequence[KnownPlayer]) -> None: ...

    async def player_count(self) -> int: ...

    async def search_players(self, text: str, limit: int) -> list[Player]:
        """By any part of a name, by a name with its tag, or by id, best first. Banned players are left out."""
        if (search := search_for(text)) is None:
            return []
        moderation = await self.moderation()
        # More than enough are asked for, since some may be banned, or be found by a name that was taken from them.
        found = [as_shown(player, moderation.names) for player in await self._players_like(search, 2 * limit + 10)]
        ranked = sorted(
            (rank, folded(player.name), player.id, Player(player.id, player.name, player.bot))
            for player in found
            if player.id not in moderation.players and (rank := search.rank(player)) is not None
        )
        return [player for *_, player in ranked[:limit]]

    async def _players_like(self, search: Search, limit: int) -> list[KnownPlayer]: ...

    # Results.

    async def record_result(self, record: Record) -> Result:
        """Record a match, once however often it is asked, and return its result with the ratings."""
        return (await self.record_results([record]))[0]

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        """Record matches in this order, all or none. Players who are unknown are created."""

    async def record_count(self) -> int: ...

    async def records(self, offset: int, limit: int, *, replays: bool = True) -> list[Record]:
        """Matches in the order of recording, listed or not. A replay that is not kept, or not asked for, is empty."""

    async def discount(self, match_id: str) -> Result | None:
        """Declare that a match does not count. If it is already recorded it does count, and this is its result."""

    async def discounted(self) -> list[str]:
        """The ids of the matches that were declared not to count, in order of id."""

    async def rated_since(self, since_s: int) -> list[Result]:
        """The rated matches that ended at this time or later, oldest first."""
        found: dict[str, Result] = {}
        offset = 0
        # A result that waited in an outbox is out of order, so only a whole page of older ones ends the search.
        while recent := [
            result
            for result in (await self.matches(offset, _RECENT_AT_ONCE)).matches
            if seconds_of(result.ended_at) >= since_s
        ]:
            found |= {result.match: result for result in recent if result.rated}
            offset += _RECENT_AT_ONCE
        return sorted(found.values(), key=lambda result: result.ended_at)

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        """Listed matches, newest first."""

    async def stored_match(self, match_id: str) -> StoredMatch | None: ...

    async def replay(self, match_id: str) -> bytes | None: ...

    # Ratings. Deviations, and so the order, are as absence has made them by `now_s`.

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings: ...

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        """The player's line in the rankings. A banned or held player has none."""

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

    # Holds. A held player is off the rankings, and their matches are recorded as unrated.

    async def hold(
        self, player_id: str, at_s: int, reason: str = "", *, unless_cleared_since: int | None = None
    ) -> Ruling | None:
        """Hold a known player, and give each opponent back what they lost to them. None if nothing changed.

        With `unless_cleared_since`, a clearing made when that many matches or more were recorded stands.
        """
        return await self._rule(RulingRequest(player_id, True, at_s, reason, unless_cleared_since))

    async def clear(self, player_id: str, at_s: int, reason: str = "") -> Ruling | None:
        """Undo a hold and its refunds. None if there was none."""
        return await self._rule(RulingRequest(player_id, False, at_s, reason))

    async def _rule(self, request: RulingRequest) -> Ruling | None: ...

    async def is_held(self, player_id: str) -> bool: ...

    async def rulings(self, offset: int = 0) -> list[Ruling]:
        """Every hold and clearing, oldest first."""

    # The journal: named streams of events, in which a feature keeps its state with no code of its own in the store.

    async def append(self, stream: str, key: str, data: bytes) -> bytes:
        """Add an event, unless the stream has one with this key. Returns the data that stands."""

    async def events(self, stream: str, offset: int = 0) -> list[JournalEvent]:
        """In the order of appending."""

    async def streams(self, prefix: str = "") -> list[str]:
        """The names of those that have events, sorted."""

    async def replace_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        """All or nothing. With no events, the stream is dropped."""


def as_recorded(record: Record, *, discounted: bool, any_held: bool) -> Record:
    """What a store makes of a record that it has not seen before."""
    if discounted:
        record = not_counting(record)
    alone = len(record.result.players) == 1
    if alone or any_held:
        record = replace(record, result=replace(record.result, rated=False), listed=record.listed and not alone)
    return record


def once_per_key(events: Sequence[JournalEvent]) -> list[JournalEvent]:
    first: dict[str, JournalEvent] = {}
    for event in events:
        first.setdefault(event.key, event)
    return list(first.values())

"""What the rest of the server may ask of a store."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from time import time
from typing import Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.match.story import Story
from deadheat_protocol.wire.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_server.documents import Document, DocumentChange
from deadheat_server.records import Account, JournalEvent, LogLine, Moderation, Record, Ruling, as_shown, not_counting
from deadheat_server.store.errors import StoreError
from deadheat_server.store.identity import Identity
from deadheat_server.store.ratings.holds import RulingRequest
from deadheat_server.store.search import Search, folded, search_for

Access = Literal["create", "write", "read"]
"""How a store is opened. Only "create" makes one that is not there, and "read" neither migrates nor changes one."""

EXPIRING_AT_ONCE = 1000
"""The most replays that expire when one match is recorded, so that lowering the limit does not hold the store up."""

ROOM_FOR_A_RESULT = 256 * 1024
"""A disk with fewer bytes free than this counts as full."""

ReplayPool = Literal["match", "try"]
"""The two queues in which replays expire, so that daily tries never push out the replays of matches."""
RulingLog = Callable[[Ruling | None], LogLine]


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
    """Whether the store was made when this process opened it."""
    identity: Identity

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
            # Start on a damaged store too: most of it still works, and that is better than no server.
            if error.kind != "damaged":
                raise
            return "too damaged to count"

    async def begin_restoring(self) -> None:
        """Give the store a new id, so that no server uses it until `mark_restored`."""

    async def mark_restored(self) -> None:
        """Tell any process that has lost its store that this one, now filled from a backup, takes its place."""

    def require_lease(self, key: str, value: str | bytes) -> None:
        """From now on, change the journal and discount matches only while the lobby's lease has this value in Redis."""

    # The methods for players.

    async def sign_in(self, player: Player, address: str, *, create: bool) -> Account | None:
        """Read a player's account, and note their name and address. None if they are unknown and not to be created."""
        account = await self._account(player.id)
        if account.deleted:
            return account
        if account.new and not create:
            return None
        # A store that takes no writes must still let players in. Their first result will create them.
        with suppress(StoreError):
            await self._note_sign_in(KnownPlayer(player.id, player.name, player.bot, address, int(time())))
        return account

    async def _account(self, player_id: str) -> Account: ...

    async def _note_sign_in(self, player: KnownPlayer) -> None: ...
    async def player(self, player_id: str) -> KnownPlayer | None: ...

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        """A page of the known players, in order of id."""

    async def put_players(self, players: Sequence[KnownPlayer]) -> None: ...

    async def player_count(self) -> int: ...

    async def drop_addresses(self, players: Sequence[KnownPlayer]) -> None:
        """Forget these players' addresses, except for those who have logged in again since they were read."""

    async def forget_player(
        self, player_id: str, changes: Sequence[DocumentChange] = (), log: LogLine | None = None
    ) -> None:
        """Mark a known player as deleted, remove their name, address and rank, and make the changes, all or none.

        Other mentions of them are hidden from then on, and `erasure.erase` removes those.
        """

    async def search_players(self, text: str, limit: int, *, banned: bool = False) -> list[Player]:
        """Find players by any part of a name, by a name with its tag, or by id, best match first. Deleted players are
        left out, and so are banned ones unless they are asked for.
        """
        if (search := search_for(text)) is None:
            return []
        moderation = await self.moderation()
        # Drop the players who are banned, or who matched only by a name that a moderator took away.
        found = [as_shown(player, moderation.names) for player in await self._players_like(search, 2 * limit + 10)]
        ranked = sorted(
            (rank, folded(player.name), player.id, Player(player.id, player.name, player.bot))
            for player in found
            if (banned or player.id not in moderation.players)
            and not moderation.is_deleted(player.id)
            and (rank := search.rank(player)) is not None
        )
        return [player for *_, player in ranked[:limit]]

    async def _players_like(self, search: Search, limit: int) -> list[KnownPlayer]: ...

    # The methods for results.

    async def record_result(self, record: Record) -> Result:
        """Record a match, once however often it is asked, and return its result with the ratings."""
        return (await self.record_results([record]))[0]

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        """Record matches in this order, all or none. Players who are unknown are created."""

    async def record_count(self) -> int: ...

    async def records(self, offset: int, limit: int, *, replays: bool = True) -> list[Record]:
        """Matches in the order of recording, listed or not. A replay that is not kept, or not asked for, is empty."""

    async def matches_naming(self, player_id: str, offset: int, limit: int) -> list[int]:
        """Of this page of `records`, the offsets of those whose result holds a player's id."""

    async def rewrite_match(self, result: Result, replay: bytes) -> None:
        """Replace a recorded match's result, and its replay if that is still kept. No rating or index changes."""

    async def discount(self, match_id: str) -> Result | None:
        """Declare that a match does not count. If it is already recorded it does count, and this is its result."""

    async def discounted(self) -> list[str]:
        """The ids of the matches that were declared not to count, in order of id."""

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        """Listed matches, newest first."""

    async def stored_match(self, match_id: str) -> StoredMatch | None: ...

    async def replay(self, match_id: str) -> bytes | None: ...

    async def keep_replays(self, match_ids: Collection[str]) -> None:
        """Never let these matches' replays expire. A match need not have been recorded yet."""

    async def kept_replays(self) -> list[str]:
        """The ids that were given to `keep_replays`, sorted."""

    # The methods for ratings. Deviations, and so the rankings' order, are as absence has made them by `now_s`.

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings: ...

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        """The player's line in the rankings. A banned, held or deleted player has none."""

    async def rating_history(self, game: str, player_id: str) -> tuple[RatingPoint, ...]:
        """A player's newest `HISTORY_POINTS` ratings in a game, oldest first."""

    async def head_to_head(self, game: str, player_id: str, rival_id: str) -> HeadToHead:
        """The player's wins, draws and losses against one opponent, in the listed matches in which both had a place."""

    # The methods for moderation.

    async def moderation(self) -> Moderation: ...

    async def ban_player(self, player_id: str, *, banned: bool, log: LogLine | None = None) -> None:
        """Ban a known player or lift the ban. Their rating is kept either way."""

    async def is_banned(self, player_id: str) -> bool: ...

    async def ban_network(self, network: str, *, banned: bool) -> None: ...

    async def take_name(self, player_id: str, name: str, log: LogLine | None = None) -> None:
        """Reset a known player's name. If it is their present one, they get a plain name made from their id."""

    async def restore_names(self, player_id: str, present: str, log: LogLine | None = None) -> None:
        """Give a player all their taken names back. If they now have the plain name, they get `present`."""

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        """The part of `Moderation.names` that concerns these players."""

    async def note_proxies(self, networks: Sequence[str]) -> None:
        """Add to the networks that a server on this store trusts as proxies."""

    async def proxies(self) -> frozenset[str]: ...

    # Holds. A held player is off the rankings, and their matches are recorded as unrated.

    async def hold(
        self,
        player_id: str,
        at_s: int,
        reason: str = "",
        *,
        unless_cleared_since: int | None = None,
        log: RulingLog | None = None,
    ) -> Ruling | None:
        """Hold a known player, and give each opponent back what they lost to them. None if nothing changed.

        With `unless_cleared_since`, a clearing made when that many matches or more were recorded stands.
        """
        return await self._rule(RulingRequest(player_id, True, at_s, reason, unless_cleared_since), log)

    async def clear(
        self, player_id: str, at_s: int, reason: str = "", *, log: RulingLog | None = None
    ) -> Ruling | None:
        """Undo a player's hold and its refunds. None if they were not held."""
        return await self._rule(RulingRequest(player_id, False, at_s, reason), log)

    async def _rule(self, request: RulingRequest, log: RulingLog | None) -> Ruling | None: ...

    async def is_held(self, player_id: str) -> bool: ...

    async def rulings(self, offset: int = 0) -> list[Ruling]:
        """Every decision to hold a player for review or to clear them, oldest first."""

    # The journal: named streams of events, in which a feature keeps its state with no code of its own in the store.

    async def append(self, stream: str, key: str, data: bytes) -> None:
        await self.extend_stream(stream, [JournalEvent(key, data)])

    async def extend_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        """Add events to a stream in one transaction, leaving out any whose key the stream already has."""

    async def events(self, stream: str, offset: int = 0) -> list[JournalEvent]:
        """A stream's events, in the order in which they were appended."""

    async def streams(self, prefix: str = "") -> list[str]:
        """The sorted names of the streams that have this prefix and any events."""

    async def replace_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        """Replace a stream's events in one transaction. With no events, the stream is dropped."""

    async def rewrite_events(self, stream: str, changes: Sequence[tuple[JournalEvent, JournalEvent]]) -> None:
        """Put the second event of each pair in the place of the first, which has the same key, if it is still there."""

    async def drop_streams(self, streams: Sequence[str]) -> None:
        """Drop many streams in one transaction."""

    # Documents: see `deadheat_server.documents`. An expired one is deleted by the next `check`.

    async def document(self, owner: str, name: str) -> bytes | None:
        return (await self.documents(owner, [name])).get(name)

    async def documents(self, owner: str, names: Sequence[str]) -> dict[str, bytes]:
        """An owner's documents by name, for those of the names that exist."""

    async def document_names(self, owner: str) -> list[str]:
        """The names of an owner's documents, sorted."""

    async def change_documents(
        self, changes: Sequence[DocumentChange], log: LogLine | None = None
    ) -> list[bytes | None]:
        """Make changes to different documents in one transaction, and return what each then holds."""

    async def document_owners(self, after: str, limit: int) -> list[str]:
        """The next page of owners that have documents, in order."""

    async def documents_of(self, owners: Sequence[str]) -> list[Document]:
        """Every document of these owners, for a backup."""


def replay_pool(result: Result) -> ReplayPool | None:
    """The queue in which a match's replay waits to expire. A tournament's replay is in none, and is kept for good."""
    if result.tournament:
        return None
    return "try" if len(result.players) == 1 else "match"


def as_recorded(record: Record, *, discounted: bool, any_held: bool) -> Record:
    """A new record as a store keeps it: unrated if the match was discounted or one of its players is held."""
    if discounted:
        record = not_counting(record)
    alone = len(record.result.players) == 1
    if alone or any_held:
        record = replace(record, result=replace(record.result, rated=False), listed=record.listed and not alone)
    return record

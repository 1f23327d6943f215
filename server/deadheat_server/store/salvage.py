"""Reading all of a store, past any damage, and keeping count of what could not be read."""

import zlib
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from string import ascii_lowercase, digits
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from deadheat_protocol.match.replay import HEADER_BYTES, MAGIC
from deadheat_server.documents import Document
from deadheat_server.records import Record
from deadheat_server.store.errors import StoreError
from deadheat_server.store.interface import KnownPlayer, Store
from deadheat_server.store.ratings.standings import seconds_of

T = TypeVar("T")

PLAYERS_AT_ONCE = 500
# An export reads only a few matches at once, because a running server may be waiting its turn at the store.
_MATCHES_AT_ONCE = 50
_OWNERS_AT_ONCE = 200
_ID_LETTERS = digits + ascii_lowercase
_ID_START = 8
"""How many leading letters of a player id are read as a number, to step over a damaged range of ids."""


class Salvage:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.lost: Counter[str] = Counter()
        """How many of each kind of thing were too damaged to read."""

    async def whole(self, what: str, reading: Awaitable[T], kind: type[T]) -> T | None:
        """Read something that is either read whole or lost whole, and count it as lost if it is damaged."""
        value = await _unless_damaged(reading, kind)
        if value is None:
            self.lost[what] += 1
        return value

    async def players(self) -> AsyncIterator[list[KnownPlayer]]:
        after: str | None = ""
        limit = PLAYERS_AT_ONCE
        while after is not None:
            players = await self._players_after(after, limit)
            if players:
                yield players
                after, limit = players[-1].id, min(2 * limit, PLAYERS_AT_ONCE)
            elif players is not None:
                return
            elif limit > 1:
                limit //= 2
            else:
                self.lost["runs of players"] += 1
                after = await self._past_damage(after)

    async def documents(self) -> AsyncIterator[list[Document]]:
        store, after = self._store, ""
        while owners := await self.whole("runs of documents", store.document_owners(after, _OWNERS_AT_ONCE), list[str]):
            if (documents := await _unless_damaged(store.documents_of(owners), list[Document])) is not None:
                yield documents
            else:
                for owner in owners:
                    yield await self.whole("owners' documents", store.documents_of([owner]), list[Document]) or []
            # Stop at a name that is out of order. It is damaged, and would send the reading over the same range for
            # ever.
            if owners[-1] <= after:
                self.lost["runs of documents"] += 1
                return
            after = owners[-1]

    async def records(self, start: int, end: int) -> AsyncIterator[list[Record]]:
        for offset in range(start, end, _MATCHES_AT_ONCE):
            numbers = range(offset, min(offset + _MATCHES_AT_ONCE, end))
            records = await self._records_at(numbers)
            if records is None:
                records = [record for number in numbers if (record := await self._record_alone(number))]
            yield [self._without_damaged_replay(record) for record in records]

    async def _players_after(self, after: str, limit: int) -> list[KnownPlayer] | None:
        players = await _unless_damaged(self._store.players(after, limit), list[KnownPlayer])
        # Treat an id that is out of order as damage. It would send the reading over the same range for ever.
        return None if players and players[-1].id <= after else players

    async def _past_damage(self, after: str) -> str | None:
        """The nearest id after damage from which players can be read again, found by doubling a stride and then halving
        it.
        """
        end = len(_ID_LETTERS) ** _ID_START
        damaged, stride = int(after[:_ID_START].ljust(_ID_START, "0"), len(_ID_LETTERS)), 1
        while await self._players_after(_id_at(sound := min(damaged + stride, end - 1)), 1) is None:
            if sound == end - 1:
                return None
            damaged, stride = sound, 2 * stride
        while (middle := (damaged + sound) // 2) > damaged:
            if await self._players_after(_id_at(middle), 1) is None:
                damaged = middle
            else:
                sound = middle
        return _id_at(sound)

    async def _records_at(self, numbers: range, *, replays: bool = True) -> list[Record] | None:
        async def read() -> list[Record]:
            records = await self._store.records(numbers.start, len(numbers), replays=replays)
            for record in records:
                seconds_of(record.result.ended_at)
            return records

        records = await _unless_damaged(read(), list[Record])
        return records if records and len(records) == len(numbers) else None

    async def _record_alone(self, number: int) -> Record | None:
        alone = range(number, number + 1)
        if whole := await self._records_at(alone):
            return whole[0]
        bare = await self._records_at(alone, replays=False)
        self.lost["replays" if bare else "matches"] += 1
        return bare[0] if bare else None

    def _without_damaged_replay(self, record: Record) -> Record:
        try:
            if not record.replay or (record.replay.startswith(MAGIC) and zlib.decompress(record.replay[HEADER_BYTES:])):
                return record
        except zlib.error:
            pass
        self.lost["replays"] += 1
        return replace(record, replay=b"")


async def _unless_damaged(reading: Awaitable[T], kind: type[T]) -> T | None:
    """The value that was read, or None if it is damaged. It is checked as an import will check it, since one changed
    byte can turn a name into a number.
    """
    try:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(await reading), type=kind)
    except (msgspec.MsgspecError, TypeError, ValueError):
        return None
    except StoreError as error:
        if error.kind != "damaged":
            raise
        return None


def _id_at(number: int) -> str:
    base = len(_ID_LETTERS)
    return "".join(_ID_LETTERS[number // base**place % base] for place in reversed(range(_ID_START)))

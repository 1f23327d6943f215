"""Taking deleted players out of what is stored: matches, the journal and other players' documents.

Features need no code for this, as long as their MessagePack names a player in one of the ways that `Eraser` knows.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats import codec
from deadheat_protocol.match.replay import read_replay, write_replay
from deadheat_protocol.match.results import Result
from deadheat_server.documents import Document, DocumentChange, put
from deadheat_server.records import DELETED_NAME, JournalEvent, Record
from deadheat_server.store.interface import KnownPlayer, Store

_MATCHES_AT_ONCE = 500
_OWNERS_AT_ONCE = 50


class Eraser:
    """Gives copies of stored things without some players' names, or the words that could hold them.

    It replaces `name` beside their `id` or `player`, their entry of `names` beside `ids`, the `outcome` of what was
    done to them, and the `title` of something that they organise.
    """

    def __init__(self, player_ids: Collection[str]) -> None:
        self.ids = frozenset(player_ids)
        self._mention = re.compile(b"|".join(re.escape(codec.pack(each)) for each in self.ids) or b"(?!)")

    def data(self, packed: bytes) -> bytes:
        if self._mention.search(packed):
            with suppress(DeadHeatError):
                before = codec.unpack(packed)
                if (after := self._value(before)) != before:
                    return codec.pack(after)
        return packed

    def events(self, events: list[JournalEvent]) -> list[JournalEvent]:
        return [JournalEvent(event.key, self.data(event.data)) for event in events]

    def documents(self, documents: list[Document]) -> list[Document]:
        return [replace(each, data=self.data(each.data)) for each in documents if each.owner not in self.ids]

    def player(self, player: KnownPlayer) -> KnownPlayer:
        return replace(player, name=DELETED_NAME, address="") if player.id in self.ids else player

    def record(self, record: Record) -> Record:
        if self.ids.isdisjoint(player.id for player in record.result.players):
            return record
        return replace(record, result=self._result(record.result), replay=self._replay(record.replay))

    def _result(self, result: Result) -> Result:
        players = (replace(each, name=DELETED_NAME) if each.id in self.ids else each for each in result.players)
        return replace(result, players=tuple(players))

    def _replay(self, data: bytes) -> bytes:
        try:
            replay = read_replay(data)
        except DeadHeatError:
            # A replay that cannot be read may still hold the name, and nobody could watch it.
            return b""
        return write_replay(replace(replay, result=self._result(replay.result)))

    def _value(self, value: Any) -> Any:
        if isinstance(value, list):
            items = [self._value(item) for item in value]
            # An event that is stored as an array has a plan and its organiser side by side.
            return [_untitled(item) for item in items] if any(map(self._is_theirs, value)) else items
        if not isinstance(value, dict):
            return value
        fields = {key: self._value(item) for key, item in value.items()}
        if self._is_theirs(value):
            fields |= {key: DELETED_NAME for key in ("name",) if fields.get(key)}
            fields |= {key: f"{value.get('action')}: {DELETED_NAME}" for key in ("outcome",) if fields.get(key)}
        if isinstance(ids := value.get("ids"), list) and isinstance(names := value.get("names"), list):
            fields["names"] = [DELETED_NAME if id_ in self.ids else name for id_, name in zip(ids, names, strict=False)]
        return _untitled(fields) if self._is_theirs(value.get("organiser")) else fields

    def _is_theirs(self, value: Any) -> bool:
        ids = (value.get("id"), value.get("player")) if isinstance(value, dict) else ()
        return any(isinstance(each, str) and each in self.ids for each in ids)


def _untitled(value: Any) -> Any:
    return value | {"title": ""} if isinstance(value, dict) and "title" in value else value


async def records_of(store: Store, player_id: str, *, replays: bool) -> AsyncIterator[Record | None]:
    """Every match of a player, listed or not, oldest first. A None follows each stretch that was searched."""
    for offset in range(0, await store.record_count(), _MATCHES_AT_ONCE):
        for number in await store.matches_naming(player_id, offset, _MATCHES_AT_ONCE):
            for record in await store.records(number, 1, replays=replays):
                if any(player.id == player_id for player in record.result.players):
                    yield record
        yield None


async def erase(store: Store, player_id: str) -> AsyncIterator[None]:
    """Rewrite all that names a deleted player, and delete their documents. It can be repeated, and yields after each
    short piece of work.
    """
    eraser = Eraser([player_id])
    await store.change_documents([put(player_id, name, None) for name in await store.document_names(player_id)])
    async for record in records_of(store, player_id, replays=True):
        if record and (erased := await asyncio.to_thread(eraser.record, record)) != record:
            await store.rewrite_match(erased.result, erased.replay)
        yield
    for stream in await store.streams():
        events = await store.events(stream)
        pairs = zip(events, await asyncio.to_thread(eraser.events, events), strict=True)
        if changed := [(before, after) for before, after in pairs if before != after]:
            await store.rewrite_events(stream, changed)
        yield
    owners = [""]
    while owners := await store.document_owners(owners[-1], _OWNERS_AT_ONCE):
        documents = await store.documents_of(owners)
        if changes := await asyncio.to_thread(_document_changes, eraser, documents):
            await store.change_documents(changes)
        yield


def _document_changes(eraser: Eraser, documents: list[Document]) -> list[DocumentChange]:
    return [
        DocumentChange(each.owner, each.name, lambda data: data and eraser.data(data), each.expires_s)
        for each in documents
        if eraser.data(each.data) != each.data
    ]

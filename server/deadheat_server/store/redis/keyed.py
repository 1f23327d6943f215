"""What features keep in Redis under keys of their own: the journal's streams, and documents."""

from collections.abc import Sequence

from msgspec.msgpack import decode, encode

from deadheat_server.documents import Document, DocumentChange
from deadheat_server.records import JournalEvent, LogLine
from deadheat_server.store.redis.client import Command, Watch
from deadheat_server.store.redis.database import Database
from deadheat_server.store.redis.layout import (
    DOCUMENT_OWNERS,
    DOCUMENTS,
    EVENT_POSITIONS,
    EVENTS,
    EXPIRING_DOCUMENTS,
    STREAMS,
)

_EVENTS_AT_ONCE = 200
"""How many events of a stream are read in one Redis reply, so that parsing no reply holds up the tick."""

# A Lua script that appends events to a stream. Its arguments are each event's key and then the packed event.
_EXTEND = """
for i = 2, #ARGV, 2 do
    if redis.call('HSETNX', KEYS[2], ARGV[i], redis.call('LLEN', KEYS[1])) == 1 then
        redis.call('RPUSH', KEYS[1], ARGV[i + 1])
    end
end
redis.call('ZADD', KEYS[3], 0, ARGV[1])
"""
# A Lua script that replaces one event. Its arguments are the key, and the packed event before and after.
_REWRITE = """
local at = redis.call('HGET', KEYS[2], ARGV[1])
if at and redis.call('LINDEX', KEYS[1], at) == ARGV[2] then redis.call('LSET', KEYS[1], at, ARGV[3]) end
"""
_DELETE_DOCUMENT = f"""
local function delete(owner, name)
    redis.call('HDEL', '{DOCUMENTS}' .. owner, name)
    redis.call('ZREM', '{EXPIRING_DOCUMENTS}', owner .. '\\n' .. name)
    if redis.call('EXISTS', '{DOCUMENTS}' .. owner) == 0 then redis.call('ZREM', '{DOCUMENT_OWNERS}', owner) end
end
"""
_DELETE_ONE = f"{_DELETE_DOCUMENT} delete(ARGV[1], ARGV[2])"
_DELETE_EXPIRED = f"""{_DELETE_DOCUMENT}
for _, entry in ipairs(redis.call('ZRANGEBYSCORE', '{EXPIRING_DOCUMENTS}', '-inf', ARGV[1], 'LIMIT', 0, 1000)) do
    delete(string.match(entry, '(.-)\\n(.*)'))
end
"""


def extend_stream(stream: str, events: Sequence[JournalEvent]) -> list[Command]:
    arguments = [part for event in events for part in (event.key, encode(event))]
    return (
        [("EVAL", _EXTEND, 3, EVENTS + stream, EVENT_POSITIONS + stream, STREAMS, stream, *arguments)] if events else []
    )


def rewrite_event(stream: str, before: JournalEvent, after: JournalEvent) -> Command:
    return "EVAL", _REWRITE, 2, EVENTS + stream, EVENT_POSITIONS + stream, before.key, encode(before), encode(after)


def drop_stream(stream: str) -> list[Command]:
    return [("DEL", EVENTS + stream, EVENT_POSITIONS + stream), ("ZREM", STREAMS, stream)]


def put_log_line(line: LogLine | None) -> list[Command]:
    return extend_stream(line.stream, [line.event]) if line else []


async def read_events(db: Database, stream: str, offset: int) -> list[JournalEvent]:
    events: list[JournalEvent] = []
    while True:
        start = offset + len(events)
        packed = await db.get("LRANGE", EVENTS + stream, start, start + _EVENTS_AT_ONCE - 1)
        events += [decode(event, type=JournalEvent) for event in packed]
        if len(packed) < _EVENTS_AT_ONCE:
            return events


def document_in(owner: str, name: str, stored: bytes) -> Document:
    return Document(owner, name, *decode(stored, type=tuple[bytes, int | None]))


async def decide_changes(
    db: Database, changes: Sequence[DocumentChange], log: LogLine | None, watch: Watch
) -> tuple[list[bytes | None], list[Command]]:
    """What some documents will hold, and the commands that change them, as part of a transaction."""
    values: list[bytes | None] = []
    commands = put_log_line(log)
    if changes:
        await watch(*{DOCUMENTS + change.owner for change in changes})
        found = await db.read([("HGET", DOCUMENTS + change.owner, change.name) for change in changes])
        for change, stored in zip(changes, found, strict=True):
            before = document_in(change.owner, change.name, stored).data if stored else None
            values.append(after := change.edit(before))
            if after != before:
                commands += _put_document(change, after)
    return values, commands


def delete_expired_documents(now_s: int) -> Command:
    return "EVAL", _DELETE_EXPIRED, 0, now_s


def _put_document(change: DocumentChange, data: bytes | None) -> list[Command]:
    owner, name, expires_s = change.owner, change.name, change.expires_s
    if data is None:
        return [("EVAL", _DELETE_ONE, 0, owner, name)]
    entry = f"{owner}\n{name}"
    return [
        ("HSET", DOCUMENTS + owner, name, encode((data, expires_s))),
        ("ZADD", DOCUMENT_OWNERS, 0, owner),
        ("ZREM", EXPIRING_DOCUMENTS, entry) if expires_s is None else ("ZADD", EXPIRING_DOCUMENTS, expires_s, entry),
    ]

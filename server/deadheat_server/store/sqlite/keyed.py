"""What features keep in SQLite under keys of their own: the journal's streams, and documents."""

from collections.abc import Sequence
from sqlite3 import Connection

from deadheat_server.documents import DocumentChange
from deadheat_server.records import JournalEvent, LogLine
from deadheat_server.store.sqlite.recording import number_from


def extend_stream(db: Connection, stream: str, events: Sequence[JournalEvent]) -> None:
    position = number_from(db, "SELECT max(position) + 1 FROM journal WHERE stream = ?", stream)
    for event in events:
        row = stream, position, event.key, event.data
        position += db.execute("INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?)", row).rowcount


def drop_streams(db: Connection, streams: Sequence[str]) -> None:
    db.executemany("DELETE FROM journal WHERE stream = ?", [(stream,) for stream in streams])


def put_log_line(db: Connection, line: LogLine | None) -> None:
    if line:
        extend_stream(db, line.stream, [line.event])


def document(db: Connection, owner: str, name: str) -> bytes | None:
    row = db.execute("SELECT data FROM documents WHERE owner = ? AND name = ?", (owner, name)).fetchone()
    return row[0] if row else None


def change_documents(db: Connection, changes: Sequence[DocumentChange], log: LogLine | None) -> list[bytes | None]:
    put_log_line(db, log)
    return [_change_document(db, change) for change in changes]


def _change_document(db: Connection, change: DocumentChange) -> bytes | None:
    key = change.owner, change.name
    before = document(db, *key)
    after = change.edit(before)
    if after is None:
        db.execute("DELETE FROM documents WHERE owner = ? AND name = ?", key)
    elif after != before:
        db.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)", (*key, change.expires_s, after))
    return after


def delete_expired_documents(db: Connection, now_s: int) -> None:
    db.execute("DELETE FROM documents WHERE expires_s <= ?", (now_s,))

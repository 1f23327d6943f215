"""The store in a SQLite file: nothing to install, for one machine."""

import secrets
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from sqlite3 import Connection
from time import monotonic, time
from typing import Self, TypeVar

from msgspec.msgpack import decode, encode

from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Story
from deadheat_protocol.wire.api import HISTORY_POINTS, HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_server.documents import Document, DocumentChange
from deadheat_server.records import MODERATORS, Account, JournalEvent, LogLine, Moderation, Record, Ruling
from deadheat_server.store.errors import StoreError
from deadheat_server.store.identity import KnownStore
from deadheat_server.store.interface import (
    ROOM_FOR_A_RESULT,
    Access,
    KnownPlayer,
    RulingLog,
    Store,
    StoredMatch,
)
from deadheat_server.store.ratings.holds import RulingRequest
from deadheat_server.store.search import Search
from deadheat_server.store.sqlite import keyed, people, rankings, recording
from deadheat_server.store.sqlite.file import SqliteFile
from deadheat_server.store.sqlite.recording import has_id, number_from

T = TypeVar("T")

_REPLAY = "(SELECT replay FROM replays WHERE number = matches.number)"
_AFTER_EVERY_LETTER = chr(0x10FFFF)
_REFUSAL_STANDS_S = 10
_IMPORT_CACHE_KB = 200_000


class SqliteStore(Store):
    def __init__(self, file: SqliteFile, keep_replays: int, *, is_new: bool) -> None:
        self._file, self._keep_replays, self.is_new = file, keep_replays, is_new
        self.identity = file.identity
        self._refusal: StoreError | None = None
        self._refused_s = 0.0

    @classmethod
    async def open(
        cls, path: Path, access: Access, keep_replays: int, patience_s: float, known: KnownStore | None
    ) -> Self:
        file = SqliteFile(path, access, patience_s, known)
        return cls(file, keep_replays, is_new=await file.open())

    @property
    def location(self) -> str:
        return str(self._file.path)

    async def close(self) -> None:
        await self._file.close()

    async def check(self) -> None:
        def work(db: Connection) -> None:
            if shutil.disk_usage(self._file.path.parent).free < ROOM_FOR_A_RESULT:
                raise self._file.full()
            rankings.move_misplaced(db, int(time()))
            keyed.delete_expired_documents(db, int(time()))

        await self._file.write(work, synced=False)
        # Report a recent failed write. Damage and quotas show only when a result is really written, which the outbox
        # retries.
        if self._refusal and monotonic() - self._refused_s < _REFUSAL_STANDS_S:
            raise StoreError(str(self._refusal), self._refusal.kind)

    async def begin_restoring(self) -> None:
        await self._change("UPDATE identity SET id = ?, restored = 0", [(secrets.token_hex(8),)])
        self.identity.known = None
        # An import goes over every index again and again, so let them all stay in memory.
        await self._file.write(lambda db: db.execute(f"PRAGMA cache_size = -{_IMPORT_CACHE_KB}").close())

    async def mark_restored(self) -> None:
        await self._change("UPDATE identity SET restored = ?", [(int(time() * 1000),)])

    def require_lease(self, key: str, value: str | bytes) -> None:
        """A SQLite store needs no lease, since a lock gives it one server."""

    async def _account(self, player_id: str) -> Account:
        def work(db: Connection) -> Account:
            standings = rankings.standings_of(db, player_id)
            return Account(
                {game: standing.rating.value for (game, _), standing in standings.items()},
                new=not has_id(db, "players", player_id),
                documents=dict(db.execute("SELECT name, data FROM documents WHERE owner = ?", (player_id,))),
                deleted=people.is_deleted(db, player_id),
            )

        return await self._file.read(work)

    async def _note_sign_in(self, player: KnownPlayer) -> None:
        await self._file.write(lambda db: recording.put_players(db, [player]), synced=False)

    async def player(self, player_id: str) -> KnownPlayer | None:
        return next(iter(await self._rows(_known, "SELECT * FROM players WHERE id = ?", player_id)), None)

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        return await self._rows(_known, "SELECT * FROM players WHERE id > ? ORDER BY id LIMIT ?", after_id, limit)

    async def put_players(self, players: Sequence[KnownPlayer]) -> None:
        await self._file.write(lambda db: recording.put_players(db, players))

    async def player_count(self) -> int:
        return await self._file.read(lambda db: number_from(db, "SELECT count(*) FROM players"))

    async def drop_addresses(self, players: Sequence[KnownPlayer]) -> None:
        rows = [(player.id, player.seen_s) for player in players]
        await self._change("UPDATE players SET address = '' WHERE id = ? AND seen_s = ?", rows)

    async def forget_player(
        self, player_id: str, changes: Sequence[DocumentChange] = (), log: LogLine | None = None
    ) -> None:
        def work(db: Connection) -> None:
            people.forget(db, player_id)
            keyed.change_documents(db, changes, log)

        await self._file.write(work)

    async def _players_like(self, search: Search, limit: int) -> list[KnownPlayer]:
        def work(db: Connection) -> list[KnownPlayer]:
            found: set[str] = set()
            for player_id in search.ids_in("".join(lines for (lines,) in db.execute("SELECT lines FROM names"))):
                found.add(player_id)
                if len(found) == limit:
                    break
            return [_known(*row) for each in found for row in db.execute("SELECT * FROM players WHERE id = ?", (each,))]

        return await self._file.read(work)

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        try:
            results = await self._file.write(
                lambda db: [recording.record_match(db, record, self._keep_replays) for record in records]
            )
        except StoreError as error:
            self._refusal, self._refused_s = error, monotonic()
            raise
        self._refusal = None
        return results

    async def record_count(self) -> int:
        try:
            return await self._file.read(lambda db: number_from(db, "SELECT max(number) FROM matches"))
        except StoreError as error:
            if error.kind != "damaged":
                raise
        # If the table's last page is damaged, count the rows in its index, which is slower, so that an export can go
        # on.
        return await self._file.read(lambda db: number_from(db, "SELECT count(*) FROM matches"))

    async def records(self, offset: int, limit: int, *, replays: bool = True) -> list[Record]:
        def as_record(result: bytes, story: bytes, replay: bytes | None, listed: int | None) -> Record:
            return Record(_result(result), decode(story, type=Story), replay or b"", listed is not None)

        query = f"""SELECT result, story, {_REPLAY if replays else "NULL"}, listed FROM matches
                    WHERE number BETWEEN ? AND ? ORDER BY number LIMIT ?"""
        return await self._rows(as_record, query, offset + 1, offset + limit, limit)

    async def matches_naming(self, player_id: str, offset: int, limit: int) -> list[int]:
        query = "SELECT number - 1 FROM matches WHERE number BETWEEN ? AND ? AND instr(result, ?) ORDER BY number"
        return await self._rows(int, query, offset + 1, offset + limit, player_id.encode())

    async def rewrite_match(self, result: Result, replay: bytes) -> None:
        def work(db: Connection) -> None:
            number = number_from(db, "SELECT number FROM matches WHERE id = ?", result.match)
            db.execute("UPDATE matches SET result = ? WHERE number = ?", (encode(result), number))
            if replay:
                db.execute("UPDATE replays SET replay = ? WHERE number = ?", (replay, number))
            else:
                db.execute("DELETE FROM replays WHERE number = ?", (number,))

        await self._file.write(work)

    async def discount(self, match_id: str) -> Result | None:
        def work(db: Connection) -> Result | None:
            if has_id(db, "discounted", match_id):
                return None
            result = recording.recorded_result(db, match_id)
            if result is None:
                db.execute("INSERT INTO discounted VALUES (?)", (match_id,))
            return result

        return await self._file.write(work)

    async def discounted(self) -> list[str]:
        return await self._rows(str, "SELECT id FROM discounted ORDER BY id")

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        def work(db: Connection) -> Matches:
            if player_id is None:
                total = number_from(db, "SELECT max(listed) FROM matches")
                page = "SELECT result FROM matches WHERE listed <= ? ORDER BY listed DESC LIMIT ?"
                rows = db.execute(page, (total - offset, limit))
            else:
                total = number_from(db, "SELECT count(*) FROM seats WHERE player = ? AND listed", player_id)
                rows = db.execute(
                    """SELECT result FROM matches WHERE number IN (
                           SELECT number FROM seats WHERE player = ? AND listed ORDER BY number DESC LIMIT ? OFFSET ?
                       ) ORDER BY number DESC""",
                    (player_id, limit, offset),
                )
            return Matches(total, tuple(_result(result) for (result,) in rows))

        return await self._file.read(work)

    async def stored_match(self, match_id: str) -> StoredMatch | None:
        def as_match(result: bytes, story: bytes, replay_bytes: int | None) -> StoredMatch:
            return StoredMatch(_result(result), decode(story, type=Story), bool(replay_bytes))

        query = f"SELECT result, story, length({_REPLAY}) FROM matches WHERE id = ?"
        return next(iter(await self._rows(as_match, query, match_id)), None)

    async def replay(self, match_id: str) -> bytes | None:
        query = f"SELECT {_REPLAY} FROM matches WHERE id = ?"
        return next(iter(await self._rows(lambda replay: replay, query, match_id)), None)

    async def keep_replays(self, match_ids: Collection[str]) -> None:
        await self._change("INSERT OR IGNORE INTO kept_replays VALUES (?)", [(match_id,) for match_id in match_ids])

    async def kept_replays(self) -> list[str]:
        return await self._rows(str, "SELECT id FROM kept_replays ORDER BY id")

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings:
        return await self._file.read(lambda db: rankings.read_page(db, game, offset, limit, now_s))

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        return await self._file.read(lambda db: rankings.read_rank(db, game, player_id, now_s))

    async def rating_history(self, game: str, player_id: str) -> tuple[RatingPoint, ...]:
        query = """SELECT id, ended_at, rating FROM seats JOIN matches USING (number)
                   WHERE player = ? AND game = ? AND rating IS NOT NULL ORDER BY number DESC LIMIT ?"""
        return tuple(reversed(await self._rows(RatingPoint, query, player_id, game, HISTORY_POINTS)))

    async def head_to_head(self, game: str, player_id: str, rival_id: str) -> HeadToHead:
        def work(db: Connection) -> HeadToHead:
            # CROSS JOIN fixes the order of the join, so that it walks the matches of the player who has fewer.
            count = "SELECT count(*) FROM seats WHERE player = ?"
            own_first = number_from(db, count, player_id) <= number_from(db, count, rival_id)
            tables = "seats AS own CROSS JOIN seats AS rival" if own_first else "seats AS rival CROSS JOIN seats AS own"
            tally = db.execute(
                f"""SELECT total(own.place < rival.place), total(own.place = rival.place),
                           total(own.place > rival.place)
                    FROM {tables} USING (number)
                    WHERE own.player = ? AND rival.player = ? AND own.player != rival.player
                    AND own.game = ? AND own.listed""",
                (player_id, rival_id, game),
            ).fetchone()
            return HeadToHead(rival_id, *map(int, tally))

        return await self._file.read(work)

    async def moderation(self) -> Moderation:
        return await self._file.read(
            lambda db: Moderation(
                frozenset(player_id for (player_id,) in db.execute("SELECT id FROM banned_players")),
                frozenset(network for (network,) in db.execute("SELECT network FROM banned_networks")),
                _by_player(db.execute("SELECT player, name FROM taken_names")),
                frozenset(player_id for (player_id,) in db.execute("SELECT id FROM held_players")),
                frozenset(name for (name,) in db.execute("SELECT name FROM documents WHERE owner = ?", (MODERATORS,))),
            )
        )

    async def ban_player(self, player_id: str, *, banned: bool, log: LogLine | None = None) -> None:
        def work(db: Connection) -> None:
            add, remove = "INSERT OR IGNORE INTO banned_players VALUES (?)", "DELETE FROM banned_players WHERE id = ?"
            db.execute(add if banned else remove, (player_id,))
            rankings.put_standings(db, rankings.standings_of(db, player_id))
            keyed.put_log_line(db, log)

        await self._file.write(work)

    async def is_banned(self, player_id: str) -> bool:
        return await self._file.read(lambda db: has_id(db, "banned_players", player_id))

    async def ban_network(self, network: str, *, banned: bool) -> None:
        add = "INSERT OR IGNORE INTO banned_networks VALUES (?)"
        await self._change(add if banned else "DELETE FROM banned_networks WHERE network = ?", [(network,)])

    async def take_name(self, player_id: str, name: str, log: LogLine | None = None) -> None:
        def work(db: Connection) -> None:
            people.take_name(db, player_id, name)
            keyed.put_log_line(db, log)

        await self._file.write(work)

    async def restore_names(self, player_id: str, present: str, log: LogLine | None = None) -> None:
        def work(db: Connection) -> None:
            people.restore_names(db, player_id, present)
            keyed.put_log_line(db, log)

        await self._file.write(work)

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        query = "SELECT player, name FROM taken_names WHERE player = ?"
        return await self._file.read(lambda db: _by_player(row for p in player_ids for row in db.execute(query, (p,))))

    async def note_proxies(self, networks: Sequence[str]) -> None:
        if networks:
            await self._change("INSERT OR IGNORE INTO proxies VALUES (?)", [(network,) for network in networks])

    async def proxies(self) -> frozenset[str]:
        return frozenset(await self._rows(str, "SELECT network FROM proxies"))

    async def _rule(self, request: RulingRequest, log: RulingLog | None) -> Ruling | None:
        def work(db: Connection) -> Ruling | None:
            ruling = recording.rule(db, request)
            keyed.put_log_line(db, log(ruling) if log else None)
            return ruling

        return await self._file.write(work)

    async def is_held(self, player_id: str) -> bool:
        return await self._file.read(lambda db: has_id(db, "held_players", player_id))

    async def rulings(self, offset: int = 0) -> list[Ruling]:
        return await self._file.read(lambda db: recording.rulings_from(db, offset))

    async def extend_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        await self._file.write(lambda db: keyed.extend_stream(db, stream, events))

    async def events(self, stream: str, offset: int = 0) -> list[JournalEvent]:
        query = "SELECT key, data FROM journal WHERE stream = ? AND position >= ? ORDER BY position"
        return await self._rows(JournalEvent, query, stream, offset)

    async def streams(self, prefix: str = "") -> list[str]:
        # The query hops from each stream's name to the next, and so takes no longer for streams that are long.
        query = """WITH RECURSIVE found (name) AS (
                       SELECT min(stream) FROM journal WHERE stream >= ?
                       UNION ALL SELECT (SELECT min(stream) FROM journal WHERE stream > name) FROM found WHERE name < ?
                   ) SELECT name FROM found WHERE name < ?"""
        end = prefix + _AFTER_EVERY_LETTER
        return await self._rows(str, query, prefix, end, end)

    async def replace_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        def work(db: Connection) -> None:
            keyed.drop_streams(db, [stream])
            keyed.extend_stream(db, stream, events)

        await self._file.write(work)

    async def rewrite_events(self, stream: str, changes: Sequence[tuple[JournalEvent, JournalEvent]]) -> None:
        rows = [(after.data, stream, before.key, before.data) for before, after in changes]
        await self._change("UPDATE journal SET data = ? WHERE stream = ? AND key = ? AND data = ?", rows)

    async def drop_streams(self, streams: Sequence[str]) -> None:
        await self._file.write(lambda db: keyed.drop_streams(db, streams))

    async def documents(self, owner: str, names: Sequence[str]) -> dict[str, bytes]:
        return await self._file.read(
            lambda db: {name: data for name in names if (data := keyed.document(db, owner, name)) is not None}
        )

    async def document_names(self, owner: str) -> list[str]:
        return await self._rows(str, "SELECT name FROM documents WHERE owner = ? ORDER BY name", owner)

    async def change_documents(
        self, changes: Sequence[DocumentChange], log: LogLine | None = None
    ) -> list[bytes | None]:
        return await self._file.write(lambda db: keyed.change_documents(db, changes, log))

    async def document_owners(self, after: str, limit: int) -> list[str]:
        return await self._rows(
            str, "SELECT DISTINCT owner FROM documents WHERE owner > ? ORDER BY owner LIMIT ?", after, limit
        )

    async def documents_of(self, owners: Sequence[str]) -> list[Document]:
        query = "SELECT owner, name, data, expires_s FROM documents WHERE owner = ? ORDER BY name"
        return await self._file.read(
            lambda db: [Document(*row) for each in owners for row in db.execute(query, (each,))]
        )

    async def _rows(self, make: Callable[..., T], query: str, *values: object) -> list[T]:
        """Run a query and convert its rows on the file's thread, where a row that cannot be converted is reported as
        damage.
        """
        return await self._file.read(lambda db: [make(*row) for row in db.execute(query, values)])

    async def _change(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        await self._file.write(lambda db: db.executemany(statement, rows).close())


def _result(packed: bytes) -> Result:
    return decode(packed, type=Result)


def _known(player_id: str, name: str, bot: int, address: str, seen_s: int) -> KnownPlayer:
    return KnownPlayer(player_id, name, bool(bot), address, seen_s)


def _by_player(rows: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
    names: dict[str, frozenset[str]] = {}
    for player_id, name in rows:
        names[player_id] = names.get(player_id, frozenset()) | {name}
    return names

"""The store in a SQLite file: nothing to install, for one machine."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from sqlite3 import Connection
from time import time
from typing import Any, Self, TypeVar

from msgspec.msgpack import decode, encode

from deadheat_protocol.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_protocol.names import plain_name
from deadheat_protocol.results import Player, Result
from deadheat_protocol.story import Story
from deadheat_server.core.records import Account, Moderation, Record
from deadheat_server.store.interface import EXPIRING_AT_ONCE, HISTORY_POINTS, KnownPlayer, Store, StoredMatch
from deadheat_server.store.ratings.standings import (
    PROVISIONAL_STEP,
    Standing,
    Standings,
    moves_ratings,
    seconds_of,
    settle,
)
from deadheat_server.store.sqlite.file import BAND_BITS, SqliteFile, Work

T = TypeVar("T")

_PUT_PLAYER = "INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?, ?)"


class SqliteStore(Store):
    def __init__(self, file: SqliteFile, keep_replays: int) -> None:
        self._file, self._keep_replays = file, keep_replays

    @classmethod
    async def open(cls, path: Path, keep_replays: int, patience_s: float) -> Self:
        file = SqliteFile(path, patience_s)
        await file.open()
        return cls(file, keep_replays)

    @property
    def location(self) -> str:
        return str(self._file.path)

    async def close(self) -> None:
        await self._file.close()

    async def sign_in(self, player: Player, address: str, *, create: bool) -> Account | None:
        def work(db: Connection) -> Account | None:
            new = not db.execute("SELECT 1 FROM players WHERE id = ?", (player.id,)).fetchone()
            if new and not create:
                return None
            db.execute(_PUT_PLAYER, (player.id, player.name, player.bot, address, int(time())))
            return Account({game: standing.rating.value for game, standing in _standings_of(db, player.id)}, new)

        return await self._file.write(work, synced=False)

    async def player(self, player_id: str) -> KnownPlayer | None:
        rows = await self._rows("SELECT * FROM players WHERE id = ?", player_id)
        return _known(*rows[0]) if rows else None

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        rows = await self._rows("SELECT * FROM players WHERE id > ? ORDER BY id LIMIT ?", after_id, limit)
        return [_known(*row) for row in rows]

    async def put_players(self, players: Sequence[KnownPlayer]) -> None:
        await self._change(_PUT_PLAYER, [(p.id, p.name, p.bot, p.address, p.seen_s) for p in players])

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        return await self._file.write(lambda db: [_record(db, record, self._keep_replays) for record in records])

    async def record_count(self) -> int:
        return await self._file.read(lambda db: _number(db, "SELECT max(number) FROM matches"))

    async def records(self, offset: int, limit: int) -> list[Record]:
        rows = await self._rows(
            """SELECT result, story, replay, listed FROM matches LEFT JOIN replays USING (number)
               WHERE number > ? ORDER BY number LIMIT ?""",
            offset,
            limit,
        )
        return [
            Record(decode(result, type=Result), decode(story, type=Story), replay or b"", listed is not None)
            for result, story, replay, listed in rows
        ]

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        def work(db: Connection) -> Matches:
            if player_id is None:
                total = _number(db, "SELECT max(listed) FROM matches")
                page = "SELECT result FROM matches WHERE listed <= ? ORDER BY listed DESC LIMIT ?"
                rows = db.execute(page, (total - offset, limit))
            else:
                total = _number(db, "SELECT count(*) FROM seats WHERE player = ? AND listed", player_id)
                rows = db.execute(
                    """SELECT result FROM matches WHERE number IN (
                           SELECT number FROM seats WHERE player = ? AND listed ORDER BY number DESC LIMIT ? OFFSET ?
                       ) ORDER BY number DESC""",
                    (player_id, limit, offset),
                )
            return Matches(total, tuple(decode(result, type=Result) for (result,) in rows))

        return await self._file.read(work)

    async def stored_match(self, match_id: str) -> StoredMatch | None:
        query = "SELECT result, story, length(replay) FROM matches LEFT JOIN replays USING (number) WHERE id = ?"
        for result, story, replay_bytes in await self._rows(query, match_id):
            return StoredMatch(decode(result, type=Result), decode(story, type=Story), bool(replay_bytes))
        return None

    async def replay(self, match_id: str) -> bytes | None:
        rows = await self._rows("SELECT replay FROM matches JOIN replays USING (number) WHERE id = ?", match_id)
        return rows[0][0] if rows else None

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings:
        def work(db: Connection) -> Rankings:
            total = first_key = above = 0
            for band, players in db.execute("SELECT band, players FROM bands WHERE game = ? ORDER BY band", (game,)):
                if total <= offset:
                    first_key, above = band << BAND_BITS, total
                total += players
            # The inner query skips along the index alone, and only the page itself is looked up.
            rows = db.execute(
                """SELECT id, name, bot, standing FROM (
                       SELECT game, sort_key, player FROM standings WHERE game = ? AND sort_key >= ?
                       ORDER BY sort_key, player LIMIT ? OFFSET ?
                   ) AS page CROSS JOIN standings USING (player, game) CROSS JOIN players ON id = player
                   ORDER BY page.sort_key, player""",
                (game, first_key, limit, offset - above),
            )
            return Rankings(game, total, tuple(_ranked(rank, row, now_s) for rank, row in enumerate(rows, offset + 1)))

        return await self._read_ladder(work, now_s)

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        def work(db: Connection) -> Ranked | None:
            found = db.execute(
                """SELECT sort_key, id, name, bot, standing FROM standings JOIN players ON id = player
                   WHERE player = ? AND game = ? AND sort_key IS NOT NULL""",
                (player_id, game),
            ).fetchone()
            if found is None:
                return None
            key, *row = found
            band, count = key >> BAND_BITS, "SELECT count(*) FROM standings WHERE game = ? AND "
            above = _number(db, "SELECT sum(players) FROM bands WHERE game = ? AND band < ?", game, band)
            above += _number(db, count + "sort_key >= ? AND sort_key < ?", game, band << BAND_BITS, key)
            level = _number(db, count + "sort_key = ? AND player <= ?", game, key, player_id)
            return _ranked(above + level, row, now_s)

        return await self._read_ladder(work, now_s)

    async def rating_history(self, game: str, player_id: str) -> tuple[RatingPoint, ...]:
        query = """SELECT id, ended_at, rating FROM seats JOIN matches USING (number)
                   WHERE player = ? AND game = ? AND rating IS NOT NULL ORDER BY number DESC LIMIT ?"""
        return tuple(RatingPoint(*row) for row in reversed(await self._rows(query, player_id, game, HISTORY_POINTS)))

    async def head_to_head(self, game: str, player_id: str, rival_id: str) -> HeadToHead:
        query = """SELECT total(own.place < rival.place), total(own.place = rival.place), total(own.place > rival.place)
                   FROM seats AS own JOIN seats AS rival USING (number)
                   WHERE own.player = ? AND rival.player = ? AND own.player != rival.player
                   AND own.game = ? AND own.listed"""
        (tally,) = await self._rows(query, player_id, rival_id, game)
        return HeadToHead(rival_id, *map(int, tally))

    async def moderation(self) -> Moderation:
        return await self._file.read(
            lambda db: Moderation(
                frozenset(player_id for (player_id,) in db.execute("SELECT id FROM banned_players")),
                frozenset(network for (network,) in db.execute("SELECT network FROM banned_networks")),
                _by_player(db.execute("SELECT player, name FROM taken_names")),
            )
        )

    async def ban_player(self, player_id: str, *, banned: bool) -> None:
        def work(db: Connection) -> None:
            add, remove = "INSERT OR IGNORE INTO banned_players VALUES (?)", "DELETE FROM banned_players WHERE id = ?"
            db.execute(add if banned else remove, (player_id,))
            for game, standing in _standings_of(db, player_id):
                _put_standing(db, game, player_id, standing)

        await self._file.write(work)

    async def ban_network(self, network: str, *, banned: bool) -> None:
        add = "INSERT OR IGNORE INTO banned_networks VALUES (?)"
        await self._change(add if banned else "DELETE FROM banned_networks WHERE network = ?", [(network,)])

    async def take_name(self, player_id: str, name: str) -> None:
        def work(db: Connection) -> None:
            db.execute("INSERT OR IGNORE INTO taken_names VALUES (?, ?)", (player_id, name))
            db.execute(
                "UPDATE players SET name = ? WHERE id = ? AND name = ?", (plain_name(player_id), player_id, name)
            )

        await self._file.write(work)

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        query = "SELECT player, name FROM taken_names WHERE player = ?"
        return await self._file.read(lambda db: _by_player(row for p in player_ids for row in db.execute(query, (p,))))

    async def note_proxies(self, networks: Sequence[str]) -> None:
        if networks:
            await self._change("INSERT OR IGNORE INTO proxies VALUES (?)", [(network,) for network in networks])

    async def proxies(self) -> frozenset[str]:
        return frozenset(network for (network,) in await self._rows("SELECT network FROM proxies"))

    async def _rows(self, query: str, *values: object) -> list[Any]:
        return await self._file.read(lambda db: db.execute(query, values).fetchall())

    async def _change(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        await self._file.write(lambda db: db.executemany(statement, rows).close())

    async def _read_ladder(self, work: Work[T], now_s: int) -> T:
        """Read the rankings, once every rating that absence has made provisional is in its new place."""
        if await self._rows("SELECT 1 FROM standings WHERE lapses_s <= ? LIMIT 1", now_s):
            lapse = "UPDATE standings SET sort_key = sort_key + ?, lapses_s = NULL WHERE lapses_s <= ?"
            await self._change(lapse, [(PROVISIONAL_STEP, now_s)])
        return await self._file.read(work)


def _record(db: Connection, record: Record, keep_replays: int) -> Result:
    if row := db.execute("SELECT result FROM matches WHERE id = ?", (record.result.match,)).fetchone():
        return decode(row[0], type=Result)
    result = _rate(db, record.result)
    listed = _number(db, "SELECT max(listed) FROM matches") + 1 if record.listed else None
    number = _number(db, "SELECT max(number) FROM matches") + 1
    db.execute(
        "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?)",
        (number, result.match, listed, result.ended_at, encode(result), encode(record.story)),
    )
    for player in result.players:
        seen_s = seconds_of(result.ended_at)
        db.execute(
            "INSERT OR IGNORE INTO players VALUES (?, ?, ?, '', ?)", (player.id, player.name, player.bot, seen_s)
        )
        db.execute(
            "INSERT OR IGNORE INTO seats VALUES (?, ?, ?, ?, ?, ?)",
            (player.id, number, result.game, record.listed, player.place, player.rating_after),
        )
    if record.replay:
        db.execute("INSERT INTO replays VALUES (?, ?)", (number, record.replay))
    db.execute(
        "DELETE FROM replays WHERE number <= min(?, (SELECT min(number) FROM replays) + ?)",
        (number - keep_replays, EXPIRING_AT_ONCE),
    )
    return result


def _rate(db: Connection, result: Result) -> Result:
    if not moves_ratings(result):
        return result
    standings: Standings = {
        (game, player.id): standing
        for player in result.players
        for game, standing in _standings_of(db, player.id)
        if game == result.game
    }
    result = settle(result, standings)
    for (game, player_id), standing in standings.items():
        _put_standing(db, game, player_id, standing)
    return result


def _standings_of(db: Connection, player_id: str) -> list[tuple[str, Standing]]:
    rows = db.execute("SELECT game, standing FROM standings WHERE player = ?", (player_id,))
    return [(game, decode(standing, type=Standing)) for game, standing in rows]


def _put_standing(db: Connection, game: str, player_id: str, standing: Standing) -> None:
    banned = db.execute("SELECT 1 FROM banned_players WHERE id = ?", (player_id,)).fetchone()
    place = (None, None) if banned else (standing.sort_key, standing.lapses_s)
    db.execute(
        """INSERT INTO standings VALUES (?, ?, ?, ?, ?) ON CONFLICT (player, game) DO UPDATE
           SET standing = excluded.standing, sort_key = excluded.sort_key, lapses_s = excluded.lapses_s""",
        (player_id, game, encode(standing), *place),
    )


def _number(db: Connection, query: str, *values: object) -> int:
    return db.execute(query, values).fetchone()[0] or 0


def _known(player_id: str, name: str, bot: int, address: str, seen_s: int) -> KnownPlayer:
    return KnownPlayer(player_id, name, bool(bot), address, seen_s)


def _ranked(rank: int, row: Sequence[Any], now_s: int) -> Ranked:
    player_id, name, bot, standing = row
    return decode(standing, type=Standing).ranked(rank, Player(player_id, name, bool(bot)), now_s)


def _by_player(rows: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
    names: dict[str, frozenset[str]] = {}
    for player_id, name in rows:
        names[player_id] = names.get(player_id, frozenset()) | {name}
    return names

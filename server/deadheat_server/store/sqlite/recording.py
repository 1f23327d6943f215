"""The transactions that move ratings in SQLite: recording a match, and holding or clearing a player."""

from collections.abc import Sequence
from sqlite3 import Connection

from msgspec.msgpack import decode, encode

from deadheat_protocol.results import Player, Result
from deadheat_server.core.records import Record, Ruling
from deadheat_server.store.interface import EXPIRING_AT_ONCE, KnownPlayer, as_recorded
from deadheat_server.store.ratings.holds import RulingRequest, apply_refunds
from deadheat_server.store.ratings.standings import moves_ratings, seconds_of, settle
from deadheat_server.store.search import bucket_of, line_of, with_line
from deadheat_server.store.sqlite.rankings import put_standings, standings_of


def put_players(db: Connection, players: Sequence[KnownPlayer]) -> None:
    rows = [(player.id, player.name, player.bot, player.address, player.seen_s) for player in players]
    db.executemany("INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?, ?)", rows)
    put_name_lines(db, players)


def put_name_lines(db: Connection, players: Sequence[Player]) -> None:
    for player in players:
        bucket, line = bucket_of(player), line_of(player)
        (lines,) = db.execute("SELECT lines FROM names WHERE bucket = ?", (bucket,)).fetchone() or ("",)
        if line not in lines:
            db.execute("INSERT OR REPLACE INTO names VALUES (?, ?)", (bucket, with_line(lines, line)))


def recorded_result(db: Connection, match_id: str) -> Result | None:
    row = db.execute("SELECT result FROM matches WHERE id = ?", (match_id,)).fetchone()
    return decode(row[0], type=Result) if row else None


def record_match(db: Connection, record: Record, keep_replays: int) -> Result:
    if result := recorded_result(db, record.result.match):
        return result
    record = as_recorded(
        record,
        discounted=has_id(db, "discounted", record.result.match),
        any_held=any(has_id(db, "held_players", player.id) for player in record.result.players),
    )
    result = _rate(db, record.result)
    listed = number_from(db, "SELECT max(listed) FROM matches") + 1 if record.listed else None
    number = number_from(db, "SELECT max(number) FROM matches") + 1
    db.execute(
        "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?)",
        (number, result.match, listed, result.ended_at, encode(result), encode(record.story)),
    )
    seen_s = seconds_of(result.ended_at)
    for player in result.players:
        if not has_id(db, "players", player.id):
            put_players(db, [KnownPlayer(player.id, player.name, player.bot, "", seen_s)])
        db.execute(
            "INSERT OR IGNORE INTO seats VALUES (?, ?, ?, ?, ?, ?)",
            (player.id, number, result.game, record.listed, player.place, player.rating_after),
        )
    if record.replay:
        table = "tournament_replays" if result.tournament else "replays"
        db.execute(f"INSERT INTO {table} VALUES (?, ?)", (number, record.replay))
    db.execute(
        "DELETE FROM replays WHERE number <= min(?, (SELECT min(number) FROM replays) + ?)",
        (number - keep_replays, EXPIRING_AT_ONCE),
    )
    return result


def rulings_from(db: Connection, offset: int) -> list[Ruling]:
    rows = db.execute("SELECT ruling FROM rulings WHERE number > ? ORDER BY number", (offset,))
    return [decode(ruling, type=Ruling) for (ruling,) in rows]


def rule(db: Connection, request: RulingRequest) -> Ruling | None:
    listed = "SELECT result FROM seats JOIN matches USING (number) WHERE player = ? AND seats.listed"
    results = [decode(result, type=Result) for (result,) in db.execute(listed, (request.player,))]
    ruling = request.ruling(rulings_from(db, 0), results, number_from(db, "SELECT max(number) FROM matches"))
    if ruling is None:
        return None
    db.execute("INSERT INTO rulings VALUES (NULL, ?)", (encode(ruling),))
    add, remove = "INSERT INTO held_players VALUES (?)", "DELETE FROM held_players WHERE id = ?"
    db.execute(add if ruling.held else remove, (ruling.player,))
    standings = standings_of(db, ruling.player, *(refund.player for refund in ruling.refunds))
    apply_refunds(ruling, standings)
    put_standings(db, standings)
    return ruling


def has_id(db: Connection, table: str, wanted: str) -> bool:
    return bool(db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (wanted,)).fetchall())


def number_from(db: Connection, query: str, *values: object) -> int:
    return db.execute(query, values).fetchone()[0] or 0


def _rate(db: Connection, result: Result) -> Result:
    if not moves_ratings(result):
        return result
    in_all_games = standings_of(db, *(player.id for player in result.players))
    standings = {key: standing for key, standing in in_all_games.items() if key[0] == result.game}
    result = settle(result, standings)
    put_standings(db, standings)
    return result

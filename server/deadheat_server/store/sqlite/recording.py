"""The transactions that move ratings in SQLite: recording a match, and holding or clearing a player."""

from collections.abc import Sequence
from sqlite3 import Connection

from msgspec.msgpack import decode, encode

from deadheat_protocol.match.results import Player, Result
from deadheat_server.records import Record, Ruling
from deadheat_server.store.interface import EXPIRING_AT_ONCE, KnownPlayer, as_recorded, replay_pool
from deadheat_server.store.ratings.holds import Losses, RulingRequest, apply_refunds
from deadheat_server.store.ratings.standings import apply_result, moves_ratings, seconds_of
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
        _put_replay(db, number, record, keep_replays)
    return result


def _put_replay(db: Connection, number: int, record: Record, keep_replays: int) -> None:
    db.execute("INSERT INTO replays VALUES (?, ?)", (number, record.replay))
    if (pool := replay_pool(record.result)) is None:
        return
    position = number_from(db, "SELECT max(position) FROM expiring WHERE pool = ?", pool) + 1
    db.execute("INSERT INTO expiring VALUES (?, ?, ?)", (pool, position, number))
    due = db.execute(
        "SELECT position, number FROM expiring WHERE pool = ? AND position <= ? ORDER BY position LIMIT ?",
        (pool, position - keep_replays, EXPIRING_AT_ONCE),
    ).fetchall()
    for old_position, old_number in due:
        db.execute("DELETE FROM expiring WHERE pool = ? AND position = ?", (pool, old_position))
        if not number_from(
            db, "SELECT count(*) FROM matches JOIN kept_replays USING (id) WHERE number = ?", old_number
        ):
            db.execute("DELETE FROM replays WHERE number = ?", (old_number,))


def rulings_from(db: Connection, offset: int) -> list[Ruling]:
    rows = db.execute("SELECT ruling FROM rulings WHERE number > ? ORDER BY number", (offset,))
    return [decode(ruling, type=Ruling) for (ruling,) in rows]


def rule(db: Connection, request: RulingRequest) -> Ruling | None:
    last, losses = _last_ruling(db, request.player), Losses(request.player)
    if not request.changes_anything(last):
        return None
    if request.held:
        listed = "SELECT result FROM seats JOIN matches USING (number) WHERE player = ? AND seats.listed"
        losses.add(decode(result, type=Result) for (result,) in db.execute(listed, (request.player,)))
    ruling = request.ruling(last, losses, number_from(db, "SELECT max(number) FROM matches"))
    db.execute("INSERT INTO rulings VALUES (NULL, ?)", (encode(ruling),))
    add, remove = "INSERT INTO held_players VALUES (?)", "DELETE FROM held_players WHERE id = ?"
    db.execute(add if ruling.held else remove, (ruling.player,))
    refunded = {(refund.game, refund.player) for refund in ruling.refunds}
    standings = standings_of(db, ruling.player, *{player_id for _, player_id in refunded})
    standings = {key: value for key, value in standings.items() if key in refunded or key[1] == ruling.player}
    apply_refunds(ruling, standings)
    put_standings(db, standings)
    return ruling


def _last_ruling(db: Connection, player_id: str) -> Ruling | None:
    """The latest hold or clearing of a player, after bringing the index of those up to date."""
    indexed = number_from(db, "SELECT max(number) FROM last_rulings")
    for number, ruling in enumerate(rulings_from(db, indexed), indexed + 1):
        db.execute("INSERT OR REPLACE INTO last_rulings VALUES (?, ?)", (ruling.player, number))
    row = db.execute(
        "SELECT ruling FROM last_rulings JOIN rulings USING (number) WHERE player = ?", (player_id,)
    ).fetchone()
    return decode(row[0], type=Ruling) if row else None


def has_id(db: Connection, table: str, wanted: str) -> bool:
    return bool(db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (wanted,)).fetchall())


def number_from(db: Connection, query: str, *values: object) -> int:
    return db.execute(query, values).fetchone()[0] or 0


def _rate(db: Connection, result: Result) -> Result:
    if not moves_ratings(result):
        return result
    in_all_games = standings_of(db, *(player.id for player in result.players))
    standings = {key: standing for key, standing in in_all_games.items() if key[0] == result.game}
    result = apply_result(result, standings)
    put_standings(db, standings)
    return result

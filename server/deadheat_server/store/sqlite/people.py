"""Changing what SQLite holds of a player: their names, their address, and whether they are deleted."""

from sqlite3 import Connection

from deadheat_protocol.names import plain_name
from deadheat_server.records import DELETED_NAME, EVERY_NAME, name_shown
from deadheat_server.store.interface import KnownPlayer
from deadheat_server.store.sqlite import rankings
from deadheat_server.store.sqlite.recording import number_from, put_players


def is_deleted(db: Connection, player_id: str) -> bool:
    query = "SELECT count(*) FROM taken_names WHERE player = ? AND name = ?"
    return bool(number_from(db, query, player_id, EVERY_NAME))


def take_name(db: Connection, player_id: str, name: str) -> None:
    if is_deleted(db, player_id):
        return
    db.execute("INSERT OR IGNORE INTO taken_names VALUES (?, ?)", (player_id, name))
    for _, present, bot, address, seen_s in _rows(db, player_id):
        shown = name_shown(player_id, present, {player_id: frozenset([name])})
        put_players(db, [KnownPlayer(player_id, shown, bool(bot), address, seen_s)])


def restore_names(db: Connection, player_id: str, name: str) -> None:
    db.execute("DELETE FROM taken_names WHERE player = ? AND name != ?", (player_id, EVERY_NAME))
    for _, present, bot, address, seen_s in _rows(db, player_id):
        if present == plain_name(player_id):
            put_players(db, [KnownPlayer(player_id, name, bool(bot), address, seen_s)])


def forget(db: Connection, player_id: str) -> None:
    db.execute("DELETE FROM taken_names WHERE player = ?", (player_id,))
    db.execute("INSERT INTO taken_names VALUES (?, ?)", (player_id, EVERY_NAME))
    put_players(db, [KnownPlayer(player_id, DELETED_NAME, bool(row[2]), "", 0) for row in _rows(db, player_id)])
    rankings.put_standings(db, rankings.standings_of(db, player_id))


def _rows(db: Connection, player_id: str) -> list[tuple[str, str, int, str, int]]:
    return db.execute("SELECT * FROM players WHERE id = ?", (player_id,)).fetchall()

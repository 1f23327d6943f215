"""The tables of a SQLite store, and the steps that bring an older file up to date."""

import secrets
from collections.abc import Callable
from sqlite3 import Connection

from msgspec.msgpack import decode

from deadheat_protocol.formats.migrations import Migrations
from deadheat_protocol.match.results import Player
from deadheat_server.store.ratings.standings import RatingRecord
from deadheat_server.store.sqlite.rankings import BAND_BITS, ESTABLISHED, PROVISIONAL, put_standing
from deadheat_server.store.sqlite.recording import put_name_lines

APPLICATION_ID = int.from_bytes(b"DHt1", "big")

_ENTER_BAND = f"""INSERT INTO bands SELECT new.game, new.sort_key >> {BAND_BITS}, 1 WHERE new.sort_key IS NOT NULL
                  ON CONFLICT (game, band) DO UPDATE SET players = players + 1"""
_LEAVE_BAND = f"UPDATE bands SET players = players - 1 WHERE game = old.game AND band = old.sort_key >> {BAND_BITS}"

_VERSION_1 = (
    """CREATE TABLE players (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, bot INTEGER NOT NULL, address TEXT NOT NULL, seen_s INTEGER NOT NULL
    ) WITHOUT ROWID""",
    # The table of ratings. A banned or held player's sort key is NULL.
    """CREATE TABLE standings (
        player TEXT, game TEXT, standing BLOB NOT NULL, sort_key INTEGER, lapses_s INTEGER, PRIMARY KEY (player, game)
    ) WITHOUT ROWID""",
    "CREATE INDEX ladder ON standings (game, sort_key, player)",
    "CREATE INDEX lapses ON standings (lapses_s) WHERE lapses_s IS NOT NULL",
    # How many players each narrow band of sort keys holds, so that finding a rank need not count everyone above it.
    "CREATE TABLE bands (game TEXT, band INTEGER, players INTEGER NOT NULL, PRIMARY KEY (game, band)) WITHOUT ROWID",
    f"CREATE TRIGGER ranked AFTER INSERT ON standings BEGIN {_ENTER_BAND}; END",
    f"CREATE TRIGGER moved AFTER UPDATE OF sort_key ON standings BEGIN {_LEAVE_BAND}; {_ENTER_BAND}; END",
    # The table of matches. `number` is the order of recording. `listed` numbers only listed matches, so a page is a
    # range.
    """CREATE TABLE matches (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, listed INTEGER UNIQUE, ended_at TEXT NOT NULL,
        result BLOB NOT NULL, story BLOB NOT NULL
    )""",
    """CREATE TABLE seats (
        player TEXT, number INTEGER, game TEXT NOT NULL, listed INTEGER NOT NULL, place INTEGER, rating REAL,
        PRIMARY KEY (player, number)
    ) WITHOUT ROWID""",
    "CREATE TABLE replays (number INTEGER PRIMARY KEY, replay BLOB NOT NULL)",
    "CREATE TABLE banned_players (id TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE banned_networks (network TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE taken_names (player TEXT, name TEXT, PRIMARY KEY (player, name)) WITHOUT ROWID",
    "CREATE TABLE proxies (network TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
    "PRAGMA user_version = 1",
)

_TABLES_OF_VERSION_2 = (
    "identity (id TEXT NOT NULL, restored INTEGER NOT NULL)",
    "names (bucket TEXT PRIMARY KEY, lines TEXT NOT NULL)",
    "tournament_replays (number INTEGER PRIMARY KEY, replay BLOB NOT NULL)",
    "discounted (id TEXT PRIMARY KEY) WITHOUT ROWID",
    "rulings (number INTEGER PRIMARY KEY, ruling BLOB NOT NULL)",
    "held_players (id TEXT PRIMARY KEY) WITHOUT ROWID",
    """journal (
        stream TEXT, position INTEGER, key TEXT NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (stream, position), UNIQUE (stream, key)
    )""",
)


_TABLES_OF_VERSION_3 = (
    """documents (
        owner TEXT, name TEXT, expires_s INTEGER, data BLOB NOT NULL, PRIMARY KEY (owner, name)
    )""",
    # The replays that will expire, oldest first in each pool, and the matches whose replays must not.
    "expiring (pool TEXT, position INTEGER, number INTEGER NOT NULL, PRIMARY KEY (pool, position)) WITHOUT ROWID",
    "kept_replays (id TEXT PRIMARY KEY) WITHOUT ROWID",
    "last_rulings (player TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID",
)


def create(db: Connection) -> None:
    """Make a store at version 1. It is then migrated like any other, so that new and old stores cannot differ."""
    for statement in _VERSION_1:
        db.execute(statement)


def stand_in_for_missing_tables(db: Connection) -> None:
    """Make temporary, empty stand-ins for the tables that an older file lacks, so that it can be read without
    migrating.
    """
    version = version_of(db)
    db.execute("PRAGMA temp_store = MEMORY")
    for added_in, tables in ((2, _TABLES_OF_VERSION_2), (3, _TABLES_OF_VERSION_3)):
        for table in tables if version < added_in else ():
            db.execute(f"CREATE TEMP TABLE {table}")
    if version == 2:
        db.execute("CREATE TEMP VIEW replays AS SELECT * FROM main.replays UNION ALL SELECT * FROM tournament_replays")


def version_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _to_version_2(db: Connection) -> None:
    for table in _TABLES_OF_VERSION_2:
        db.execute(f"CREATE TABLE {table}")
    db.execute("INSERT INTO identity VALUES (?, FALSE)", (secrets.token_hex(8),))
    players = [Player(player_id, name, bot=False) for player_id, name in db.execute("SELECT id, name FROM players")]
    put_name_lines(db, players)
    # Version 1 did not keep when a rating turned provisional, and so could not undo what a wrong clock did.
    db.execute("DROP INDEX lapses")
    db.execute(f"CREATE INDEX lapses ON standings (lapses_s) WHERE {ESTABLISHED}")
    db.execute(f"CREATE INDEX lapsed ON standings (lapses_s) WHERE {PROVISIONAL}")
    for player_id, game, packed in db.execute("SELECT player, game, standing FROM standings").fetchall():
        if (standing := decode(packed, type=RatingRecord)).lapses_s is not None:
            put_standing(db, game, player_id, standing)


def _to_version_3(db: Connection) -> None:
    for table in _TABLES_OF_VERSION_3:
        db.execute(f"CREATE TABLE {table}")
    for statement in (
        "CREATE INDEX expiring_documents ON documents (expires_s) WHERE expires_s IS NOT NULL",
        "CREATE INDEX rated_seats ON seats (player, game, number, rating) WHERE rating IS NOT NULL",
        "CREATE INDEX last_ruling ON last_rulings (number)",
        "ALTER TABLE identity ADD COLUMN writes INTEGER NOT NULL DEFAULT 0",
        "INSERT INTO expiring SELECT 'match', row_number() OVER (ORDER BY number), number FROM replays",
        "INSERT INTO replays SELECT * FROM tournament_replays",
        "DROP TABLE tournament_replays",
    ):
        db.execute(statement)


MIGRATIONS: Migrations[Callable[[Connection], None]] = Migrations(_to_version_2, _to_version_3)

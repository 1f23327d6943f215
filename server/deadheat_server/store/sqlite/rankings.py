"""Rating records in SQLite, and their order in the rankings."""

from sqlite3 import Connection

from msgspec.msgpack import decode, encode

from deadheat_protocol.match.results import Player
from deadheat_protocol.wire.api import Ranked, Rankings
from deadheat_server.records import EVERY_NAME
from deadheat_server.store.ratings.ladder import PROVISIONAL_FROM, Entry, Misplaced
from deadheat_server.store.ratings.standings import PROVISIONAL_STEP, RatingRecord, RatingRecords

BAND_BITS = 13
"""The low bits of a sort key that are dropped to give its band. A band is about eight rating points wide."""

# SQLite uses a partial index only for a query that spells the condition exactly as the index does.
ESTABLISHED = f"sort_key < {PROVISIONAL_FROM}"
PROVISIONAL = f"sort_key > {PROVISIONAL_FROM}"

_DUE = f"{ESTABLISHED} AND lapses_s <= :now"
_EARLY = f"{PROVISIONAL} AND lapses_s > :now"


def standings_of(db: Connection, *player_ids: str) -> RatingRecords:
    query = "SELECT game, standing FROM standings WHERE player = ?"
    return {
        (game, player_id): decode(standing, type=RatingRecord)
        for player_id in player_ids
        for game, standing in db.execute(query, (player_id,))
    }


def put_standing(db: Connection, game: str, player_id: str, standing: RatingRecord) -> None:
    unranked = """SELECT 1 FROM banned_players WHERE id = :id UNION SELECT 1 FROM held_players WHERE id = :id
                  UNION SELECT 1 FROM taken_names WHERE player = :id AND name = :every"""
    place = (
        (None, None)
        if db.execute(unranked, {"id": player_id, "every": EVERY_NAME}).fetchall()
        else (standing.sort_key, standing.lapses_s)
    )
    db.execute(
        """INSERT INTO standings VALUES (?, ?, ?, ?, ?) ON CONFLICT (player, game) DO UPDATE
           SET standing = excluded.standing, sort_key = excluded.sort_key, lapses_s = excluded.lapses_s""",
        (player_id, game, encode(standing), *place),
    )


def put_standings(db: Connection, standings: RatingRecords) -> None:
    for (game, player_id), standing in standings.items():
        put_standing(db, game, player_id, standing)


def move_misplaced(db: Connection, now_s: int) -> None:
    for misplaced, step in ((_DUE, PROVISIONAL_STEP), (_EARLY, -PROVISIONAL_STEP)):
        db.execute(f"UPDATE standings SET sort_key = sort_key + {step} WHERE {misplaced}", {"now": now_s})


def read_page(db: Connection, game: str, offset: int, limit: int, now_s: int) -> Rankings:
    misplaced = _misplaced(db, game, now_s)
    start, end = max(0, offset - len(misplaced)), offset + limit + len(misplaced)
    total = first_key = above = 0
    for band, players in db.execute("SELECT band, players FROM bands WHERE game = ? ORDER BY band", (game,)):
        if total <= start:
            first_key, above = band << BAND_BITS, total
        total += players
    window = db.execute(
        """SELECT sort_key, player FROM standings WHERE game = ? AND sort_key >= ?
           ORDER BY sort_key, player LIMIT ? OFFSET ?""",
        (game, first_key, end - start, start - above),
    )
    page = misplaced.page([Entry(*row) for row in window], total, offset, limit)
    lines = (_ranked(db, game, entry.id, rank, now_s) for rank, entry in enumerate(page, offset + 1))
    return Rankings(game, total, tuple(lines))


def read_rank(db: Connection, game: str, player_id: str, now_s: int) -> Ranked | None:
    own = "SELECT sort_key FROM standings WHERE player = ? AND game = ? AND sort_key IS NOT NULL"
    if (found := db.execute(own, (player_id, game)).fetchone()) is None:
        return None
    misplaced = _misplaced(db, game, now_s)
    key = misplaced.true_key(Entry(found[0], player_id))
    (above,) = db.execute(
        """SELECT (SELECT total(players) FROM bands WHERE game = :game AND band < :band)
           + (SELECT count(*) FROM standings WHERE game = :game AND sort_key >= :band_key AND sort_key < :key)
           + (SELECT count(*) FROM standings WHERE game = :game AND sort_key = :key AND player < :id)""",
        {
            "game": game,
            "band": key >> BAND_BITS,
            "band_key": key >> BAND_BITS << BAND_BITS,
            "key": key,
            "id": player_id,
        },
    ).fetchone()
    return _ranked(db, game, player_id, misplaced.truly_above(key, player_id, int(above)) + 1, now_s)


def _misplaced(db: Connection, game: str, now_s: int) -> Misplaced:
    # The unary plus keeps SQLite from choosing the index that begins with the game, which it would have to read
    # through.
    in_game = "SELECT sort_key, player FROM standings WHERE +game = :game"
    query = f"{in_game} AND {_DUE} UNION ALL {in_game} AND {_EARLY}"
    return Misplaced(Entry(*row) for row in db.execute(query, {"game": game, "now": now_s}))


def _ranked(db: Connection, game: str, player_id: str, rank: int, now_s: int) -> Ranked:
    query = "SELECT name, bot, standing FROM standings JOIN players ON id = player WHERE player = ? AND game = ?"
    ((name, bot, standing),) = db.execute(query, (player_id, game))
    return decode(standing, type=RatingRecord).ranked(rank, Player(player_id, name, bool(bot)), now_s)

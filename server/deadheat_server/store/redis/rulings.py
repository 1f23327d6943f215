"""Holding and clearing a player in Redis.

A player may have thousands of opponents, who go on playing meanwhile. So their matches are read in pieces before the
transaction, and Redis itself adds each refund to whatever the opponent's rating then is.
"""

import asyncio

from msgspec.msgpack import decode, encode

from deadheat_protocol.match.results import Result
from deadheat_server.records import Ruling
from deadheat_server.store.interface import RulingLog
from deadheat_server.store.ratings.holds import Losses, RulingRequest
from deadheat_server.store.redis import layout
from deadheat_server.store.redis.client import Command, Watch
from deadheat_server.store.redis.database import Database
from deadheat_server.store.redis.keyed import put_log_line
from deadheat_server.store.redis.layout import HELD, LADDER, LAST_RULINGS, MATCH, PLAYER, RECORDED, RULINGS, STANDING

_RESULTS_AT_ONCE = 100
_RULINGS_AT_ONCE = 50

# A Lua script that reads many results as one MessagePack array, which is far cheaper than a reply for each.
_READ_RESULTS = f"""
local results = {{}}
for i, id in ipairs(redis.call('LRANGE', KEYS[1], ARGV[1], ARGV[2])) do
    results[i] = redis.call('HGET', '{MATCH}' .. id, 'result')
end
return struct.pack('>BH', 0xdc, #results) .. table.concat(results)
"""
# A Lua script that does what `apply_refunds` does, to packed `RatingRecord`s and their sort keys. Then it appends the
# ruling, whose last field, `after_matches`, comes as the one byte 0 and is filled in here.
_RULE = f"""
local function thousandths(rating) return math.floor(rating * 1000 + 0.5) end
local ruling = cmsgpack.unpack(ARGV[1])
for _, refund in ipairs(ruling.refunds) do
    local key, field = '{PLAYER}' .. refund.player, '{STANDING.decode()}' .. refund.game
    local record = cmsgpack.unpack(redis.call('HGET', key, field))
    local before = record[1][1]
    record[1][1] = before + (ruling.held and refund.points or -refund.points)
    redis.call('HSET', key, field, cmsgpack.pack(record))
    local key_change = thousandths(before) - thousandths(record[1][1])
    redis.call('ZADD', '{LADDER}' .. refund.game, 'XX', 'INCR', key_change, refund.player)
end
local number = redis.call('RPUSH', KEYS[1], string.sub(ARGV[1], 1, -2) .. cmsgpack.pack(redis.call('LLEN', KEYS[3])))
redis.call('ZADD', KEYS[2], number, ruling.player)
"""


class _History:
    """A player's listed matches, as far as they have been read from Redis."""

    def __init__(self, db: Database, player_id: str) -> None:
        self.key, self.losses = f"{layout.LISTED}:{player_id}", Losses(player_id)
        self._db, self._read = db, 0

    async def catch_up(self) -> None:
        while True:
            packed = await self._db.get(
                "EVAL", _READ_RESULTS, 1, self.key, self._read, self._read + _RESULTS_AT_ONCE - 1
            )
            results = decode(packed, type=list[Result])
            self.losses.add(results)
            self._read += len(results)
            if len(results) < _RESULTS_AT_ONCE:
                return


async def rule(db: Database, request: RulingRequest, log: RulingLog | None) -> Ruling | None:
    player_id, key, history = request.player, PLAYER + request.player, _History(db, request.player)
    await _index_rulings(db)
    if request.held and request.changes_anything(await _last_ruling(db, player_id)):
        await history.catch_up()

    async def decide(watch: Watch) -> tuple[bool, list[Command]]:
        await watch(key, history.key, RULINGS)
        last = await _last_ruling(db, player_id)
        if not request.changes_anything(last):
            return False, put_log_line(log(None) if log else None)
        if request.held:
            await history.catch_up()
        banned, own = await db.read([("SISMEMBER", layout.BANNED_PLAYERS, player_id), ("HGETALL", key)])
        ruling = await asyncio.to_thread(request.ruling, last, history.losses, 0)
        return True, [
            ("EVAL", _RULE, 3, RULINGS, LAST_RULINGS, RECORDED, encode(ruling)),
            ("SADD" if ruling.held else "SREM", layout.HELD_PLAYERS, player_id),
            ("HSET", key, HELD, 1) if ruling.held else ("HDEL", key, HELD),
            *layout.put_unranked(player_id, own, unranked=ruling.held or banned),
            *put_log_line(log(ruling) if log else None),
        ]

    return await _last_ruling(db, player_id) if await db.update(decide) else None


async def rulings_from(db: Database, offset: int) -> list[Ruling]:
    rulings: list[Ruling] = []
    while True:
        start = offset + len(rulings)
        packed = await db.get("LRANGE", RULINGS, start, start + _RULINGS_AT_ONCE - 1)
        rulings += [decode(ruling, type=Ruling) for ruling in packed]
        if len(packed) < _RULINGS_AT_ONCE:
            return rulings


async def _index_rulings(db: Database) -> None:
    """Add to the index `LAST_RULINGS` any rulings that it lacks, such as all those of an earlier store format."""

    async def decide(watch: Watch) -> tuple[None, list[Command]]:
        await watch(RULINGS)
        newest = await db.get("ZRANGE", LAST_RULINGS, -1, -1)
        indexed = int(await db.get("ZSCORE", LAST_RULINGS, newest[0])) if newest else 0
        numbered = enumerate(await rulings_from(db, indexed), indexed + 1)
        return None, [("ZADD", LAST_RULINGS, number, ruling.player) for number, ruling in numbered]

    await db.update(decide)


async def _last_ruling(db: Database, player_id: str) -> Ruling | None:
    number = await db.get("ZSCORE", LAST_RULINGS, player_id)
    return decode(await db.get("LINDEX", RULINGS, int(number) - 1), type=Ruling) if number else None

"""Reading the order of the rankings in Redis, and its upkeep."""

from typing import Any

from msgspec.msgpack import decode

from deadheat_protocol.match.results import Player
from deadheat_protocol.wire.api import Ranked, Rankings
from deadheat_server.store.ratings.ladder import PROVISIONAL_FROM, Entry, Misplaced
from deadheat_server.store.ratings.standings import PROVISIONAL_STEP, RatingRecord
from deadheat_server.store.redis.client import Command
from deadheat_server.store.redis.database import Database
from deadheat_server.store.redis.layout import GAMES, KNOWN, LADDER, LAPSED, LAPSES, PLAYER, STANDING

_MOVED_AT_ONCE = 1000

# Lua for all the rankings' scripts. Their keys are the ladder, the lapses and the lapsed, and their arguments begin
# with the time and the hash field of a rating record.
_SHARED = f"""
local ladder, lapses, lapsed, now = KEYS[1], KEYS[2], KEYS[3], ARGV[1]
local function key_of(id) return tonumber(redis.call('ZSCORE', ladder, id)) end
local function line_of(id) return redis.call('HMGET', '{PLAYER}' .. id, '{KNOWN.decode()}', ARGV[2]) end
local function in_other_part(key)
    return key + (key < {PROVISIONAL_FROM} and {PROVISIONAL_STEP} or -{PROVISIONAL_STEP})
end
local function misplaced(limit)
    local entries = {{}}
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', lapses, '-inf', now, 'LIMIT', 0, limit)) do
        entries[#entries + 1] = {{key_of(id), id}}
    end
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', lapsed, '(' .. now, '+inf', 'LIMIT', 0, limit)) do
        -- A store that was used by format version 1 can list as lapsed a player who has since been rated or banned.
        local key = key_of(id)
        if key and key > {PROVISIONAL_FROM} then entries[#entries + 1] = {{key, id}} end
    end
    return entries
end
"""

_READ_PAGE = f"""{_SHARED}
local wrong, window = misplaced(-1), {{}}
for _, entry in ipairs(wrong) do entry[3] = line_of(entry[2]) end
for i, id in ipairs(redis.call('ZRANGE', ladder, math.max(0, ARGV[3] - #wrong), ARGV[4] + #wrong)) do
    window[i] = {{key_of(id), id, line_of(id)}}
end
return {{redis.call('ZCARD', ladder), wrong, window}}
"""

_READ_RANK = f"""{_SHARED}
local id, wrong = ARGV[3], misplaced(-1)
local key, above = key_of(id), redis.call('ZRANK', ladder, id)
if not key then return false end
for _, entry in ipairs(wrong) do
    if entry[2] == id then
        key = in_other_part(key)
        above = redis.call('ZCOUNT', ladder, '-inf', key - 1)
        for _, level in ipairs(redis.call('ZRANGEBYSCORE', ladder, key, key)) do
            if level < id then above = above + 1 end
        end
    end
end
return {{key, above, wrong, line_of(id)}}
"""

_MOVE = f"""{_SHARED}
local wrong = misplaced({_MOVED_AT_ONCE})
for _, entry in ipairs(wrong) do
    local key, id, from, to = entry[1], entry[2], lapses, lapsed
    if key > {PROVISIONAL_FROM} then from, to = lapsed, lapses end
    redis.call('ZADD', ladder, in_other_part(key), id)
    redis.call('ZADD', to, redis.call('ZSCORE', from, id), id)
    redis.call('ZREM', from, id)
end
"""


async def read_page(db: Database, game: str, offset: int, limit: int, now_s: int) -> Rankings:
    total, wrong, window = await db.get(*_run(_READ_PAGE, game, now_s, offset, offset + limit - 1))
    page = Misplaced(_entries(wrong)).page(_entries(window), total, offset, limit)
    return Rankings(game, total, tuple(_ranked(rank, entry.line, now_s) for rank, entry in enumerate(page, offset + 1)))


async def read_rank(db: Database, game: str, player_id: str, now_s: int) -> Ranked | None:
    found = await db.get(*_run(_READ_RANK, game, now_s, player_id))
    if not found:
        return None
    true_key, stored_above, wrong, line = found
    return _ranked(Misplaced(_entries(wrong)).truly_above(true_key, player_id, stored_above) + 1, line, now_s)


async def moves_of_misplaced(db: Database, now_s: int) -> list[Command]:
    return [_run(_MOVE, game.decode(), now_s) for game in await db.get("SMEMBERS", GAMES)]


def _run(script: str, game: str, now_s: int, *arguments: object) -> Command:
    return "EVAL", script, 3, LADDER + game, LAPSES + game, LAPSED + game, now_s, STANDING + game.encode(), *arguments


def _entries(rows: list[Any]) -> list[Entry]:
    return [Entry(key, player_id.decode(), *line) for key, player_id, *line in rows]


def _ranked(rank: int, line: list[bytes], now_s: int) -> Ranked:
    known, standing = line
    return decode(standing, type=RatingRecord).ranked(rank, decode(known, type=Player), now_s)

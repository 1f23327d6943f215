"""How the store lies in Redis: its keys, its scripts, and the commands that record a match."""

from itertools import combinations
from typing import Any

from msgspec.msgpack import encode

from deadheat_protocol.api import RatingPoint
from deadheat_protocol.results import Result
from deadheat_server.core.records import Record
from deadheat_server.store.interface import EXPIRING_AT_ONCE, HISTORY_POINTS, KnownPlayer
from deadheat_server.store.ratings.standings import PROVISIONAL_STEP, Standing, score_of, seconds_of

Command = tuple[Any, ...]

FORMAT = "deadheat:format"
PLAYERS = "deadheat:players"  # sorted set of ids, all at score 0, so in order of id
PLAYER = "deadheat:player:"  # + id: hash of KNOWN, BANNED, and STANDING + game
MATCH = "deadheat:match:"  # + id: hash of result, story, listed and replay
RECORDED = "deadheat:recorded"  # list of match ids in the order of recording
LISTED = "deadheat:listed"  # the listed ones among them; + ":" + player id for one player's
REPLAYS = "deadheat:replays"  # the ones whose replays have not expired
LADDER = "deadheat:ladder:"  # + game: sorted set of player ids by sort key
LAPSES = "deadheat:lapses:"  # + game: sorted set of established players by when they turn provisional
HISTORY = "deadheat:history:"  # + game + ":" + player id: list of rating points
VERSUS = "deadheat:versus:"  # + game: hash of counts, by `versus_field`
BANNED_PLAYERS = "deadheat:banned:players"  # set
BANNED_NETWORKS = "deadheat:banned:networks"  # set
TAKEN_NAMES = "deadheat:taken-names"  # hash of lists of names, by player id
PROXIES = "deadheat:proxies"  # set

KNOWN, BANNED, STANDING = b"known", b"banned", b"standing:"

# Both scripts that read the rankings take the ladder and the lapses as keys, then the time and a standing's field.
_LAPSE = f"""
for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', ARGV[1])) do
    redis.call('ZINCRBY', KEYS[1], {PROVISIONAL_STEP}, id)
    redis.call('ZREM', KEYS[2], id)
end
local function line(id) return redis.call('HMGET', '{PLAYER}' .. id, '{KNOWN.decode()}', ARGV[2]) end
"""

READ_PAGE = f"""{_LAPSE}
local lines = {{}}
for i, id in ipairs(redis.call('ZRANGE', KEYS[1], ARGV[3], ARGV[4])) do lines[i] = line(id) end
return {{redis.call('ZCARD', KEYS[1]), lines}}
"""

READ_RANK = f"""{_LAPSE}
local above = redis.call('ZRANK', KEYS[1], ARGV[3])
return above and {{above, line(ARGV[3])}}
"""

_EXPIRE_REPLAYS = f"""
for _ = 1, math.min(redis.call('LLEN', KEYS[1]) - ARGV[1], {EXPIRING_AT_ONCE}) do
    redis.call('HDEL', '{MATCH}' .. redis.call('LPOP', KEYS[1]), 'replay')
end
"""


def versus_field(player_id: str, rival_id: str, score: float) -> str:
    """The count of matches in which the player got this score against the rival. Both sides name it alike."""
    return f"{player_id}:{rival_id}:{score:g}" if player_id < rival_id else f"{rival_id}:{player_id}:{1 - score:g}"


def put_player(player: KnownPlayer, *, replacing: bool = True) -> list[Command]:
    return [
        ("HSET" if replacing else "HSETNX", PLAYER + player.id, KNOWN, encode(player)),
        ("ZADD", PLAYERS, 0, player.id),
    ]


def put_standing(game: str, player_id: str, standing: Standing, *, banned: bool) -> list[Command]:
    ladder, lapses, lapses_s = LADDER + game, LAPSES + game, standing.lapses_s
    return [
        ("HSET", PLAYER + player_id, STANDING + game.encode(), encode(standing)),
        ("ZREM", ladder, player_id) if banned else ("ZADD", ladder, standing.sort_key, player_id),
        ("ZREM", lapses, player_id) if banned or lapses_s is None else ("ZADD", lapses, lapses_s, player_id),
    ]


def put_match(record: Record, result: Result, keep_replays: int) -> list[Command]:
    """Everything but the standings. `result` is the record's, with its ratings."""
    fields = "result", encode(result), "story", encode(record.story), "listed", int(record.listed)
    commands: list[Command] = [
        ("HSET", MATCH + result.match, *fields, "replay", record.replay),
        ("RPUSH", RECORDED, result.match),
        ("RPUSH", REPLAYS, result.match),
        ("EVAL", _EXPIRE_REPLAYS, 1, REPLAYS, keep_replays),
    ]
    for player in result.players:
        known = KnownPlayer(player.id, player.name, player.bot, "", seconds_of(result.ended_at))
        commands += put_player(known, replacing=False)
        if player.rating_after is not None:
            history = f"{HISTORY}{result.game}:{player.id}"
            point = RatingPoint(result.match, result.ended_at, player.rating_after)
            commands += [("RPUSH", history, encode(point)), ("LTRIM", history, -HISTORY_POINTS, -1)]
    if record.listed:
        lists = [LISTED, *(f"{LISTED}:{player.id}" for player in result.players)]
        commands += [("RPUSH", key, result.match) for key in lists]
        commands += [
            ("HINCRBY", VERSUS + result.game, versus_field(player.id, rival.id, score_of(player, rival)), 1)
            for player, rival in combinations(result.players, 2)
            if player.place and rival.place
        ]
    return commands

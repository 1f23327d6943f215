"""The layout of the store in Redis: its keys, its scripts, and the commands that record a match."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from msgspec.msgpack import decode, encode

from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.wire.api import HISTORY_POINTS, RatingPoint
from deadheat_server.records import Record
from deadheat_server.store.interface import EXPIRING_AT_ONCE, KnownPlayer, replay_pool
from deadheat_server.store.ratings.standings import RatingRecord, RatingRecords, score_of
from deadheat_server.store.redis.client import Command
from deadheat_server.store.search import bucket_of, line_of

FORMAT = "deadheat:format"  # the oldest format version whose processes can use this store
VERSION = "deadheat:version"  # the format version that migrations have reached; 1 if there is none
IDENTITY = "deadheat:identity"  # see `Identity`
RESTORED = "deadheat:restored"  # when an import last finished, in Unix milliseconds
WRITES = "deadheat:writes"  # the count of transactions
PLAYERS = "deadheat:players"  # sorted set of ids, all at score 0, so in order of id
PLAYER = "deadheat:player:"  # + id: hash of KNOWN, UNRANKED, HELD, DELETED, and STANDING + game
NAMES = "deadheat:names"  # hash of the buckets that `search` describes
MATCH = "deadheat:match:"  # + id: hash of result, story, listed and replay
RECORDED = "deadheat:recorded"  # list of match ids in the order of recording
LISTED = "deadheat:listed"  # the listed ones among them; + ":" + player id for one player's
EXPIRING = {"match": "deadheat:replays", "try": "deadheat:try-replays"}  # by pool: list of match ids, oldest first
KEPT_REPLAYS = "deadheat:kept-replays"  # set of the ids of matches whose replays never expire
DISCOUNTED = "deadheat:discounted"  # set of the ids of matches that do not count
GAMES = "deadheat:games"  # set of the games that have had an established player
LADDER = "deadheat:ladder:"  # + game: sorted set of player ids by sort key
LAPSES = "deadheat:lapses:"  # + game: sorted set of established players by when they turn provisional
LAPSED = "deadheat:lapsed:"  # + game: the same, of those whom upkeep has moved to the ladder's provisional part
HISTORY = "deadheat:history:"  # + game + ":" + player id: list of rating points
VERSUS = "deadheat:versus:"  # + game: hash of counts, by `versus_field`
BANNED_PLAYERS = "deadheat:banned:players"  # set
BANNED_NETWORKS = "deadheat:banned:networks"  # set
HELD_PLAYERS = "deadheat:held"  # set
RULINGS = "deadheat:rulings"  # list
LAST_RULINGS = "deadheat:last-rulings"  # sorted set of player ids, by the number of their latest ruling, from 1
TAKEN_NAMES = "deadheat:taken-names"  # hash of lists of names, by player id
TAKEN_STAMP = "deadheat:taken-names-stamp"  # a random value that changes whenever that hash does
PROXIES = "deadheat:proxies"  # set
STREAMS = "deadheat:streams"  # sorted set of the journal's streams, all at score 0
EVENTS = "deadheat:events:"  # + stream: list
EVENT_POSITIONS = "deadheat:event-positions:"  # + stream: hash of positions in that list, by key
DOCUMENTS = "deadheat:documents:"  # + owner: hash of (data, expiry time), by name
DOCUMENT_OWNERS = "deadheat:document-owners"  # sorted set, all at score 0
EXPIRING_DOCUMENTS = "deadheat:expiring-documents"  # sorted set of owner + newline + name, by expiry time
KNOWN, HELD, DELETED, STANDING = b"known", b"held", b"deleted", b"standing:"
UNRANKED = b"banned"
"""The field of a player's hash that marks them as held, banned or deleted, and so off the rankings."""

_SET_NAME_LINES = """
for i = 1, #ARGV, 2 do
    local bucket, line = ARGV[i], ARGV[i + 1]
    local lines = redis.call('HGET', KEYS[1], bucket) or ''
    if not string.find(lines, line, 1, true) then
        local others = string.gsub(lines, '\\n[^\\t]*' .. string.match(line, '\\t.*'), '')
        redis.call('HSET', KEYS[1], bucket, others .. line)
    end
end
"""

# A Lua script that searches names. Its arguments are a limit, and then the four parts of a `Search`.
FIND_NAMES = """
local buckets, limit, seen, found = {}, tonumber(ARGV[1]), {}, {}
for _, lines in ipairs(redis.call('HVALS', KEYS[1])) do
    if string.find(lines, ARGV[4], 1, true) or string.find(lines, ARGV[5], 1, true) then
        buckets[#buckets + 1] = lines
    end
end
for i = 2, 5 do
    for _, lines in ipairs(buckets) do
        local at = string.find(lines, ARGV[i], 1, true)
        while at do
            local _, line_end, id = string.find(lines, '\\t([^\\r]*)\\r', at)
            if not seen[id] then seen[id], found[#found + 1] = true, id end
            if #found == limit then return found end
            at = string.find(lines, ARGV[i], line_end, true)
        end
    end
end
return found
"""

# A Lua script that finds the matches whose results hold some text. Its arguments are a range of offsets, and the text.
FIND_MATCHES = f"""
local found = {{}}
for i, id in ipairs(redis.call('LRANGE', KEYS[1], ARGV[1], ARGV[2])) do
    local result = redis.call('HGET', '{MATCH}' .. id, 'result')
    if result and string.find(result, ARGV[3], 1, true) then found[#found + 1] = ARGV[1] + i - 1 end
end
return found
"""

# A Lua script that replaces a match's result, and its replay unless that has expired.
REWRITE_MATCH = """
redis.call('HSET', KEYS[1], 'result', ARGV[1])
if redis.call('HSTRLEN', KEYS[1], 'replay') > 0 then redis.call('HSET', KEYS[1], 'replay', ARGV[2]) end
"""

_EXPIRE_REPLAYS = f"""
for _ = 1, math.min(redis.call('LLEN', KEYS[1]) - ARGV[1], {EXPIRING_AT_ONCE}) do
    local id = redis.call('LPOP', KEYS[1])
    if redis.call('SISMEMBER', KEYS[2], id) == 0 then redis.call('HDEL', '{MATCH}' .. id, 'replay') end
end
"""


def versus_field(player_id: str, rival_id: str, score: float) -> str:
    """The name of the hash field that counts a player's matches with this score against a rival.

    Both players share it.
    """
    return f"{player_id}:{rival_id}:{score:g}" if player_id < rival_id else f"{rival_id}:{player_id}:{1 - score:g}"


def standings_in(player_id: str, fields: Mapping[bytes, bytes]) -> RatingRecords:
    """The rating records in a player's Redis hash."""
    return {
        (field.removeprefix(STANDING).decode(), player_id): decode(value, type=RatingRecord)
        for field, value in fields.items()
        if field.startswith(STANDING)
    }


def put_players(players: Sequence[KnownPlayer]) -> list[Command]:
    commands: list[Command] = []
    for player in players:
        commands += [("HSET", PLAYER + player.id, KNOWN, encode(player)), ("ZADD", PLAYERS, 0, player.id)]
    return [*commands, put_name_lines(players)] if players else []


def put_name_lines(players: Sequence[Player]) -> Command:
    return (
        "EVAL",
        _SET_NAME_LINES,
        1,
        NAMES,
        *(part for player in players for part in (bucket_of(player), line_of(player))),
    )


def put_standing(game: str, player_id: str, standing: RatingRecord, *, unranked: bool) -> list[Command]:
    commands: list[Command] = [
        ("HSET", PLAYER + player_id, STANDING + game.encode(), encode(standing)),
        ("ZREM", LADDER + game, player_id) if unranked else ("ZADD", LADDER + game, standing.sort_key, player_id),
        ("ZREM", LAPSED + game, player_id),
    ]
    if unranked or standing.lapses_s is None:
        return [*commands, ("ZREM", LAPSES + game, player_id)]
    return [*commands, ("ZADD", LAPSES + game, standing.lapses_s, player_id), ("SADD", GAMES, game)]


def put_unranked(player_id: str, fields: Mapping[bytes, bytes], *, unranked: bool) -> list[Command]:
    """The commands that take a player off the rankings, or put them back. `fields` is the player's hash."""
    key, unranked = PLAYER + player_id, unranked or DELETED in fields
    commands: list[Command] = [("HSET", key, UNRANKED, 1) if unranked else ("HDEL", key, UNRANKED)]
    for (game, _), standing in standings_in(player_id, fields).items():
        commands += put_standing(game, player_id, standing, unranked=unranked)
    return commands


def put_match(record: Record, result: Result, keep_replays: int) -> list[Command]:
    """The commands that record a match, apart from its players and their ratings.

    `result` has the ratings filled in.
    """
    fields = "result", encode(result), "story", encode(record.story), "listed", int(record.listed)
    commands: list[Command] = [
        ("HSET", MATCH + result.match, *fields, "replay", record.replay),
        ("RPUSH", RECORDED, result.match),
    ]
    if record.replay and (pool := replay_pool(result)):
        commands += [
            ("RPUSH", EXPIRING[pool], result.match),
            ("EVAL", _EXPIRE_REPLAYS, 2, EXPIRING[pool], KEPT_REPLAYS, keep_replays),
        ]
    for player in result.players:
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

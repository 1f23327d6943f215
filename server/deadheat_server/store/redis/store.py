"""The store in Redis, which any number of processes can share."""

import logging
from collections.abc import Collection, Iterable, Sequence
from time import time
from typing import Any, Self

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from deadheat_protocol.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_protocol.names import plain_name
from deadheat_protocol.results import Player, Result
from deadheat_protocol.story import Story
from deadheat_server.core.records import Account, Moderation, Record
from deadheat_server.store.interface import FORMAT_VERSION, KnownPlayer, Store, StoredMatch, StoreError, check_format
from deadheat_server.store.ratings.standings import Standing, Standings, settle
from deadheat_server.store.redis import layout
from deadheat_server.store.redis.client import RedisClient
from deadheat_server.store.redis.layout import BANNED, KNOWN, MATCH, PLAYER, STANDING, Command

log = logging.getLogger(__name__)

_DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


class RedisStore(Store):
    def __init__(self, client: RedisClient, keep_replays: int) -> None:
        self._client, self._keep_replays = client, keep_replays

    @classmethod
    async def open(cls, url: str, keep_replays: int, patience_s: float) -> Self:
        client = RedisClient(url, patience_s)
        try:
            _, version = await client.batch([("SETNX", layout.FORMAT, FORMAT_VERSION), ("GET", layout.FORMAT)])
            check_format(int(version), client.location)
        except StoreError:
            await client.close()
            raise
        await _warn_unless_durable(client)
        return cls(client, keep_replays)

    @property
    def location(self) -> str:
        return self._client.location

    async def close(self) -> None:
        await self._client.close()

    async def sign_in(self, player: Player, address: str, *, create: bool) -> Account | None:
        fields = await self._client.call("HGETALL", PLAYER + player.id)
        if not fields and not create:
            return None
        await self.put_players([KnownPlayer(player.id, player.name, player.bot, address, int(time()))])
        return Account({game: standing.rating.value for game, standing in _standings_in(fields)}, new=not fields)

    async def player(self, player_id: str) -> KnownPlayer | None:
        known = await self._client.call("HGET", PLAYER + player_id, KNOWN)
        return decode(known, type=KnownPlayer) if known else None

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        ids = await self._client.call("ZRANGEBYLEX", layout.PLAYERS, f"({after_id}", "+", "LIMIT", 0, limit)
        return [decode(known, type=KnownPlayer) for (known,) in await self._fields(PLAYER, ids, KNOWN)]

    async def put_players(self, players: Sequence[KnownPlayer]) -> None:
        await self._client.batch([command for player in players for command in layout.put_player(player)])

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        match_ids = [record.result.match for record in records]
        player_ids = list({player.id for record in records for player in record.result.players})

        async def decide() -> tuple[list[Result], list[Command]]:
            replies = await self._client.batch(
                [("HGET", MATCH + match_id, "result") for match_id in match_ids]
                + [("HGETALL", PLAYER + player_id) for player_id in player_ids]
            )
            results = {id_: decode(old, type=Result) for id_, old in zip(match_ids, replies, strict=False) if old}
            players = dict(zip(player_ids, replies[len(match_ids) :], strict=True))
            before = {(game, id_): standing for id_ in players for game, standing in _standings_in(players[id_])}
            standings: Standings = dict(before)
            commands: list[Command] = []
            for record in records:
                if record.result.match not in results:
                    result = results[record.result.match] = settle(record.result, standings)
                    commands += layout.put_match(record, result, self._keep_replays)
            for (game, id_), standing in standings.items():
                if standing is not before.get((game, id_)):
                    commands += layout.put_standing(game, id_, standing, banned=BANNED in players[id_])
            return [results[match_id] for match_id in match_ids], commands

        keys = [MATCH + match_id for match_id in match_ids] + [PLAYER + player_id for player_id in player_ids]
        return await self._client.update(keys, decide) if records else []

    async def record_count(self) -> int:
        return int(await self._client.call("LLEN", layout.RECORDED))

    async def records(self, offset: int, limit: int) -> list[Record]:
        ids = await self._client.call("LRANGE", layout.RECORDED, offset, offset + limit - 1)
        rows = await self._fields(MATCH, ids, "result", "story", "replay", "listed")
        return [
            Record(decode(result, type=Result), decode(story, type=Story), replay or b"", listed == b"1")
            for result, story, replay, listed in rows
        ]

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        key = layout.LISTED if player_id is None else f"{layout.LISTED}:{player_id}"
        total, ids = await self._client.batch([("LLEN", key), ("LRANGE", key, -offset - limit, -offset - 1)])
        rows = await self._fields(MATCH, reversed(ids), "result")
        return Matches(total, tuple(decode(result, type=Result) for (result,) in rows))

    async def stored_match(self, match_id: str) -> StoredMatch | None:
        key = MATCH + match_id
        commands = [("HMGET", key, "result", "story"), ("HSTRLEN", key, "replay")]
        (result, story), replay_bytes = await self._client.batch(commands)
        return (
            StoredMatch(decode(result, type=Result), decode(story, type=Story), bool(replay_bytes)) if result else None
        )

    async def replay(self, match_id: str) -> bytes | None:
        return await self._client.call("HGET", MATCH + match_id, "replay") or None

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings:
        total, lines = await self._read_ladder(layout.READ_PAGE, game, now_s, offset, offset + limit - 1)
        return Rankings(game, total, tuple(_ranked(rank, line, now_s) for rank, line in enumerate(lines, offset + 1)))

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        found = await self._read_ladder(layout.READ_RANK, game, now_s, player_id)
        return _ranked(found[0] + 1, found[1], now_s) if found else None

    async def rating_history(self, game: str, player_id: str) -> tuple[RatingPoint, ...]:
        points = await self._client.call("LRANGE", f"{layout.HISTORY}{game}:{player_id}", 0, -1)
        return tuple(decode(point, type=RatingPoint) for point in points)

    async def head_to_head(self, game: str, player_id: str, rival_id: str) -> HeadToHead:
        fields = [layout.versus_field(player_id, rival_id, score) for score in (1, 0.5, 0)]
        counts = await self._client.call("HMGET", layout.VERSUS + game, *fields)
        return HeadToHead(rival_id, *(int(count or 0) for count in counts))

    async def moderation(self) -> Moderation:
        players, networks, names = await self._client.batch(
            [("SMEMBERS", layout.BANNED_PLAYERS), ("SMEMBERS", layout.BANNED_NETWORKS), ("HGETALL", layout.TAKEN_NAMES)]
        )
        taken = {player_id.decode(): _names(packed) for player_id, packed in names.items()}
        return Moderation(_texts(players), _texts(networks), taken)

    async def ban_player(self, player_id: str, *, banned: bool) -> None:
        key = PLAYER + player_id

        async def decide() -> tuple[None, list[Command]]:
            # The mark on the player's own key is what a recording watches.
            commands: list[Command] = [
                ("SADD" if banned else "SREM", layout.BANNED_PLAYERS, player_id),
                ("HSET", key, BANNED, 1) if banned else ("HDEL", key, BANNED),
            ]
            for game, standing in _standings_in(await self._client.call("HGETALL", key)):
                commands += layout.put_standing(game, player_id, standing, banned=banned)
            return None, commands

        await self._client.update([key], decide)

    async def ban_network(self, network: str, *, banned: bool) -> None:
        await self._client.call("SADD" if banned else "SREM", layout.BANNED_NETWORKS, network)

    async def take_name(self, player_id: str, name: str) -> None:
        async def decide() -> tuple[None, list[Command]]:
            taken = (await self.taken_names([player_id])).get(player_id, frozenset()) | {name}
            commands: list[Command] = [("HSET", layout.TAKEN_NAMES, player_id, encode(taken))]
            player = await self.player(player_id)
            if player and player.name == name:
                commands += layout.put_player(replace(player, name=plain_name(player_id)))
            return None, commands

        await self._client.update([layout.TAKEN_NAMES, PLAYER + player_id], decide)

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        replies = await self._client.call("HMGET", layout.TAKEN_NAMES, *player_ids) if player_ids else []
        return {player_id: _names(packed) for player_id, packed in zip(player_ids, replies, strict=True) if packed}

    async def note_proxies(self, networks: Sequence[str]) -> None:
        if networks:
            await self._client.call("SADD", layout.PROXIES, *networks)

    async def proxies(self) -> frozenset[str]:
        return _texts(await self._client.call("SMEMBERS", layout.PROXIES))

    async def _fields(self, prefix: str, ids: Iterable[bytes], *fields: str | bytes) -> list[Any]:
        return await self._client.batch([("HMGET", prefix + id_.decode(), *fields) for id_ in ids])

    async def _read_ladder(self, script: str, game: str, now_s: int, *arguments: object) -> Any:
        keys = layout.LADDER + game, layout.LAPSES + game
        return await self._client.call("EVAL", script, len(keys), *keys, now_s, STANDING + game.encode(), *arguments)


async def _warn_unless_durable(client: RedisClient) -> None:
    try:
        replies = await client.batch([("CONFIG GET", name) for name in _DURABLE])
    except StoreError:
        log.warning("Redis does not show its configuration; see that it has appendonly yes and appendfsync always")
        return
    found = {name: value for reply in replies for name, value in reply.items()}
    if lacking := [f"{name} {value}" for name, value in _DURABLE.items() if found.get(name) != value]:
        log.warning("Redis at %s can lose recorded results; run it with %s", client.location, " and ".join(lacking))


def _standings_in(fields: dict[bytes, bytes]) -> list[tuple[str, Standing]]:
    return [
        (field.removeprefix(STANDING).decode(), decode(value, type=Standing))
        for field, value in fields.items()
        if field.startswith(STANDING)
    ]


def _ranked(rank: int, line: Sequence[bytes], now_s: int) -> Ranked:
    known, standing = line
    return decode(standing, type=Standing).ranked(rank, decode(known, type=Player), now_s)


def _texts(members: Iterable[bytes]) -> frozenset[str]:
    return frozenset(member.decode() for member in members)


def _names(packed: bytes) -> frozenset[str]:
    return decode(packed, type=frozenset[str])

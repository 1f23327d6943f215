"""The store in Redis, which any number of processes can share."""

from collections.abc import Collection, Iterable, Sequence
from time import time
from typing import Self

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from deadheat_protocol.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_protocol.names import plain_name
from deadheat_protocol.results import Player, Result
from deadheat_protocol.story import Story
from deadheat_server.core.records import Account, JournalEvent, Moderation, Record, Ruling
from deadheat_server.store.interface import Access, KnownPlayer, Store, StoredMatch, once_per_key
from deadheat_server.store.ratings.holds import RulingRequest
from deadheat_server.store.redis import layout, opening, rankings, recording
from deadheat_server.store.redis.client import Command, RedisClient, Watch
from deadheat_server.store.redis.database import Database
from deadheat_server.store.redis.layout import HELD, KNOWN, MATCH, PLAYER
from deadheat_server.store.search import Search, id_in


class RedisStore(Store):
    def __init__(self, database: Database, keep_replays: int, *, is_new: bool) -> None:
        self._db, self._keep_replays, self.is_new = database, keep_replays, is_new

    @classmethod
    async def open(cls, url: str, access: Access, keep_replays: int, patience_s: float) -> Self:
        is_new = await opening.prepare(url, access, patience_s)
        database = Database(RedisClient(url, patience_s), read_only=access == "read")
        store = cls(database, keep_replays, is_new=is_new)
        try:
            await database.read([])
        except BaseException:
            await store.close()
            raise
        return store

    @property
    def location(self) -> str:
        return self._db.location

    async def close(self) -> None:
        await self._db.close()

    async def check(self) -> None:
        moves = await rankings.moves_of_misplaced(self._db, int(time()))
        # Redis refuses the last whenever it would refuse a result, and otherwise it has nothing to write.
        await self._db.write([*moves, ("SETRANGE", layout.FORMAT, 0, "")])

    async def mark_restored(self) -> None:
        await self._db.write([("SET", layout.RESTORED, 1)])

    def require_lease(self, key: str, value: str | bytes) -> None:
        self._db.lease = key, value.encode() if isinstance(value, str) else value

    async def sign_in(self, player: Player, address: str, *, create: bool) -> Account | None:
        fields = await self._db.get("HGETALL", PLAYER + player.id)
        if not fields and not create:
            return None
        await self.put_players([KnownPlayer(player.id, player.name, player.bot, address, int(time()))])
        standings = layout.standings_in(player.id, fields)
        return Account({game: standing.rating.value for (game, _), standing in standings.items()}, new=not fields)

    async def player(self, player_id: str) -> KnownPlayer | None:
        known = await self._db.get("HGET", PLAYER + player_id, KNOWN)
        return decode(known, type=KnownPlayer) if known else None

    async def players(self, after_id: str, limit: int) -> list[KnownPlayer]:
        return await self._known(
            await self._db.get("ZRANGEBYLEX", layout.PLAYERS, f"({after_id}", "+", "LIMIT", 0, limit)
        )

    async def put_players(self, players: Sequence[KnownPlayer]) -> None:
        await self._db.write(layout.put_players(players))

    async def player_count(self) -> int:
        return int(await self._db.get("ZCARD", layout.PLAYERS))

    async def _players_like(self, search: Search, limit: int) -> list[KnownPlayer]:
        found = await self._db.get("EVAL", layout.FIND_NAMES, 1, layout.NAMES, limit, *search)
        return await self._known(id_in(each.decode()).encode() for each in found)

    async def record_results(self, records: Sequence[Record]) -> list[Result]:
        return await recording.record_matches(self._db, records, self._keep_replays)

    async def record_count(self) -> int:
        return int(await self._db.get("LLEN", layout.RECORDED))

    async def records(self, offset: int, limit: int, *, replays: bool = True) -> list[Record]:
        ids = await self._db.get("LRANGE", layout.RECORDED, offset, offset + limit - 1)
        rows = await self._db.fields(MATCH, ids, "result", "story", "listed", *["replay"] * replays)
        return [
            Record(
                decode(result, type=Result), decode(story, type=Story), b"".join(filter(None, replay)), listed == b"1"
            )
            for result, story, listed, *replay in rows
        ]

    async def discount(self, match_id: str) -> Result | None:
        async def decide(watch: Watch) -> tuple[Result | None, list[Command]]:
            await watch(MATCH + match_id)
            result, discounted = await self._db.read(
                [("HGET", MATCH + match_id, "result"), ("SISMEMBER", layout.DISCOUNTED, match_id)]
            )
            if result and not discounted:
                return decode(result, type=Result), []
            return None, [("SADD", layout.DISCOUNTED, match_id)]

        return await self._db.update(decide, leased=True)

    async def discounted(self) -> list[str]:
        return sorted(_texts(await self._db.get("SMEMBERS", layout.DISCOUNTED)))

    async def matches(self, offset: int, limit: int, player_id: str | None = None) -> Matches:
        key = layout.LISTED if player_id is None else f"{layout.LISTED}:{player_id}"
        total, ids = await self._db.read([("LLEN", key), ("LRANGE", key, -offset - limit, -offset - 1)])
        return Matches(total, tuple(await recording.results_of(self._db, reversed(ids))))

    async def stored_match(self, match_id: str) -> StoredMatch | None:
        key = MATCH + match_id
        commands = [("HMGET", key, "result", "story"), ("HSTRLEN", key, "replay")]
        (result, story), replay_bytes = await self._db.read(commands)
        return (
            StoredMatch(decode(result, type=Result), decode(story, type=Story), bool(replay_bytes)) if result else None
        )

    async def replay(self, match_id: str) -> bytes | None:
        return await self._db.get("HGET", MATCH + match_id, "replay") or None

    async def rankings(self, game: str, offset: int, limit: int, now_s: int) -> Rankings:
        return await rankings.read_page(self._db, game, offset, limit, now_s)

    async def standing(self, game: str, player_id: str, now_s: int) -> Ranked | None:
        return await rankings.read_rank(self._db, game, player_id, now_s)

    async def rating_history(self, game: str, player_id: str) -> tuple[RatingPoint, ...]:
        points = await self._db.get("LRANGE", f"{layout.HISTORY}{game}:{player_id}", 0, -1)
        return tuple(decode(point, type=RatingPoint) for point in points)

    async def head_to_head(self, game: str, player_id: str, rival_id: str) -> HeadToHead:
        fields = [layout.versus_field(player_id, rival_id, score) for score in (1, 0.5, 0)]
        counts = await self._db.get("HMGET", layout.VERSUS + game, *fields)
        return HeadToHead(rival_id, *(int(count or 0) for count in counts))

    async def moderation(self) -> Moderation:
        sets = layout.BANNED_PLAYERS, layout.BANNED_NETWORKS, layout.HELD_PLAYERS
        names, *members = await self._db.read([("HGETALL", layout.TAKEN_NAMES), *(("SMEMBERS", key) for key in sets)])
        players, networks, held = map(_texts, members)
        taken = {player_id.decode(): _names(packed) for player_id, packed in names.items()}
        return Moderation(players, networks, taken, held)

    async def ban_player(self, player_id: str, *, banned: bool) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(PLAYER + player_id)
            fields = await self._db.get("HGETALL", PLAYER + player_id)
            commands = layout.put_unranked(player_id, fields, unranked=banned or HELD in fields)
            return None, [("SADD" if banned else "SREM", layout.BANNED_PLAYERS, player_id), *commands]

        await self._db.update(decide)

    async def ban_network(self, network: str, *, banned: bool) -> None:
        await self._db.write([("SADD" if banned else "SREM", layout.BANNED_NETWORKS, network)])

    async def take_name(self, player_id: str, name: str) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(layout.TAKEN_NAMES, PLAYER + player_id)
            taken = (await self.taken_names([player_id])).get(player_id, frozenset()) | {name}
            commands: list[Command] = [("HSET", layout.TAKEN_NAMES, player_id, encode(taken))]
            player = await self.player(player_id)
            if player and player.name == name:
                commands += layout.put_players([replace(player, name=plain_name(player_id))])
            return None, commands

        await self._db.update(decide)

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        replies = await self._db.get("HMGET", layout.TAKEN_NAMES, *player_ids) if player_ids else []
        return {player_id: _names(packed) for player_id, packed in zip(player_ids, replies, strict=True) if packed}

    async def note_proxies(self, networks: Sequence[str]) -> None:
        # A server must be able to start again on a Redis that takes no writes.
        if missing := set(networks) - await self.proxies():
            await self._db.write([("SADD", layout.PROXIES, *missing)])

    async def proxies(self) -> frozenset[str]:
        return _texts(await self._db.get("SMEMBERS", layout.PROXIES))

    async def _rule(self, request: RulingRequest) -> Ruling | None:
        return await recording.rule(self._db, request)

    async def is_held(self, player_id: str) -> bool:
        return bool(await self._db.get("SISMEMBER", layout.HELD_PLAYERS, player_id))

    async def rulings(self, offset: int = 0) -> list[Ruling]:
        return await recording.rulings_from(self._db, offset)

    async def append(self, stream: str, key: str, data: bytes) -> bytes:
        events, positions = layout.EVENTS + stream, layout.EVENT_POSITIONS + stream

        async def decide(watch: Watch) -> tuple[bytes, list[Command]]:
            await watch(events)
            standing, length = await self._db.read(
                [("EVAL", layout.FIND_EVENT, 2, events, positions, key), ("LLEN", events)]
            )
            if standing:
                return decode(standing, type=JournalEvent).data, []
            return data, layout.put_event(stream, length, JournalEvent(key, data))

        return await self._db.update(decide, leased=True)

    async def events(self, stream: str, offset: int = 0) -> list[JournalEvent]:
        packed = await self._db.get("LRANGE", layout.EVENTS + stream, offset, -1)
        return [decode(event, type=JournalEvent) for event in packed]

    async def streams(self, prefix: str = "") -> list[str]:
        start = prefix.encode()
        names = await self._db.get("ZRANGEBYLEX", layout.STREAMS, b"[" + start, b"(" + start + b"\xff")
        return [name.decode() for name in names]

    async def replace_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        async def decide(_: Watch) -> tuple[None, list[Command]]:
            commands: list[Command] = [
                ("DEL", layout.EVENTS + stream, layout.EVENT_POSITIONS + stream),
                ("ZREM", layout.STREAMS, stream),
            ]
            for position, event in enumerate(once_per_key(events)):
                commands += layout.put_event(stream, position, event)
            return None, commands

        await self._db.update(decide, leased=True)

    async def _known(self, ids: Iterable[bytes]) -> list[KnownPlayer]:
        return [decode(known, type=KnownPlayer) for (known,) in await self._db.fields(PLAYER, ids, KNOWN)]


def _texts(members: Iterable[bytes]) -> frozenset[str]:
    return frozenset(member.decode() for member in members)


def _names(packed: bytes) -> frozenset[str]:
    return decode(packed, type=frozenset[str])

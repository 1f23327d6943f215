"""The store in Redis, which any number of processes can share."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from time import time
from typing import Self

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from deadheat_protocol.match.results import Result
from deadheat_protocol.match.story import Story
from deadheat_protocol.names import plain_name
from deadheat_protocol.wire.api import HeadToHead, Matches, Ranked, Rankings, RatingPoint
from deadheat_server.documents import Document, DocumentChange
from deadheat_server.records import (
    DELETED_NAME,
    EVERY_NAME,
    MODERATORS,
    Account,
    JournalEvent,
    LogLine,
    Moderation,
    Record,
    Ruling,
    as_shown,
)
from deadheat_server.store.identity import KnownStore
from deadheat_server.store.interface import Access, KnownPlayer, RulingLog, Store, StoredMatch
from deadheat_server.store.ratings.holds import RulingRequest
from deadheat_server.store.redis import keyed, layout, opening, rankings, recording, rulings
from deadheat_server.store.redis.client import Command, RedisClient, Watch
from deadheat_server.store.redis.database import Database
from deadheat_server.store.redis.layout import DELETED, HELD, KNOWN, MATCH, PLAYER
from deadheat_server.store.search import Search, id_in


class RedisStore(Store):
    def __init__(self, database: Database, keep_replays: int, *, is_new: bool) -> None:
        self._db, self._keep_replays, self.is_new = database, keep_replays, is_new
        self.identity = database.identity
        self._taken: tuple[object, dict[str, frozenset[str]]] = None, {}
        """The taken names as last read, with their stamp. Each deletion adds to them, and they are asked for often."""

    @classmethod
    async def open(
        cls, url: str, access: Access, keep_replays: int, patience_s: float, known: KnownStore | None, *, durable: bool
    ) -> Self:
        is_new = await opening.prepare(url, access, patience_s, durable=durable)
        database = Database(RedisClient(url, patience_s), read_only=access == "read", durable=durable, known=known)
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
        # The SETRANGE tests for space: Redis refuses it whenever it would refuse a result, and otherwise it writes
        # nothing.
        await self._db.upkeep([*moves, keyed.delete_expired_documents(int(time())), ("SETRANGE", layout.FORMAT, 0, "")])

    async def begin_restoring(self) -> None:
        await self._db.write([("SET", layout.IDENTITY, secrets.token_hex(8)), ("DEL", layout.RESTORED)])
        self.identity.known = None

    async def mark_restored(self) -> None:
        await self._db.write([("SET", layout.RESTORED, int(time() * 1000))])

    def require_lease(self, key: str, value: str | bytes) -> None:
        self._db.lease = key, value.encode() if isinstance(value, str) else value

    async def _account(self, player_id: str) -> Account:
        fields, stored = await self._db.read([("HGETALL", key + player_id) for key in (PLAYER, layout.DOCUMENTS)])
        standings = layout.standings_in(player_id, fields)
        return Account(
            {game: standing.rating.value for (game, _), standing in standings.items()},
            new=not fields,
            documents={document.name: document.data for document in _documents(player_id, stored)},
            deleted=DELETED in fields,
        )

    async def _note_sign_in(self, player: KnownPlayer) -> None:
        await self.put_players([player])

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

    async def drop_addresses(self, players: Sequence[KnownPlayer]) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(*(PLAYER + player.id for player in players))
            pairs = zip(players, await self._known(player.id.encode() for player in players), strict=True)
            return None, layout.put_players([replace(now, address="") for read, now in pairs if now == read])

        if players:
            await self._db.update(decide)

    async def forget_player(
        self, player_id: str, changes: Sequence[DocumentChange] = (), log: LogLine | None = None
    ) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(PLAYER + player_id)
            fields, known = await self._db.get("HGETALL", PLAYER + player_id), await self.player(player_id)
            _, commands = await keyed.decide_changes(self._db, changes, log, watch)
            return None, [
                ("HSET", layout.TAKEN_NAMES, player_id, encode([EVERY_NAME])),
                _new_taken_stamp(),
                ("HSET", PLAYER + player_id, DELETED, 1),
                *layout.put_players([KnownPlayer(player_id, DELETED_NAME, known.bot, "", 0)] if known else []),
                *layout.put_unranked(player_id, fields, unranked=True),
                *commands,
            ]

        await self._db.update(decide)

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

    async def matches_naming(self, player_id: str, offset: int, limit: int) -> list[int]:
        return list(
            await self._db.get("EVAL", layout.FIND_MATCHES, 1, layout.RECORDED, offset, offset + limit - 1, player_id)
        )

    async def rewrite_match(self, result: Result, replay: bytes) -> None:
        await self._db.write([("EVAL", layout.REWRITE_MATCH, 1, MATCH + result.match, encode(result), replay)])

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

    async def keep_replays(self, match_ids: Collection[str]) -> None:
        if match_ids:
            await self._db.write([("SADD", layout.KEPT_REPLAYS, *match_ids)])

    async def kept_replays(self) -> list[str]:
        return sorted(_texts(await self._db.get("SMEMBERS", layout.KEPT_REPLAYS)))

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
        commands = ("GET", layout.TAKEN_STAMP), ("HLEN", layout.TAKEN_NAMES), ("HKEYS", layout.DOCUMENTS + MODERATORS)
        stamp, count, *members = await self._db.read([*commands, *(("SMEMBERS", key) for key in sets)])
        moderators, players, networks, held = map(_texts, members)
        read_at, taken = self._taken
        if stamp is None or read_at != (stamp, count):
            names = await self._db.get("HGETALL", layout.TAKEN_NAMES) if count else {}
            taken = {player_id.decode(): _names(packed) for player_id, packed in names.items()}
            self._taken = (stamp, count), taken
        return Moderation(players, networks, taken, held, moderators)

    async def ban_player(self, player_id: str, *, banned: bool, log: LogLine | None = None) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(PLAYER + player_id)
            fields = await self._db.get("HGETALL", PLAYER + player_id)
            commands = layout.put_unranked(player_id, fields, unranked=banned or HELD in fields)
            return None, [
                ("SADD" if banned else "SREM", layout.BANNED_PLAYERS, player_id),
                *commands,
                *keyed.put_log_line(log),
            ]

        await self._db.update(decide)

    async def is_banned(self, player_id: str) -> bool:
        return bool(await self._db.get("SISMEMBER", layout.BANNED_PLAYERS, player_id))

    async def ban_network(self, network: str, *, banned: bool) -> None:
        await self._db.write([("SADD" if banned else "SREM", layout.BANNED_NETWORKS, network)])

    async def take_name(self, player_id: str, name: str, log: LogLine | None = None) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(layout.TAKEN_NAMES, PLAYER + player_id)
            taken = (await self.taken_names([player_id])).get(player_id, frozenset()) | {name}
            commands = keyed.put_log_line(log)
            if EVERY_NAME not in taken:
                commands += [("HSET", layout.TAKEN_NAMES, player_id, encode(taken)), _new_taken_stamp()]
                if player := await self.player(player_id):
                    commands += layout.put_players([as_shown(player, {player_id: taken})])
            return None, commands

        await self._db.update(decide)

    async def restore_names(self, player_id: str, present: str, log: LogLine | None = None) -> None:
        async def decide(watch: Watch) -> tuple[None, list[Command]]:
            await watch(PLAYER + player_id)
            commands = keyed.put_log_line(log)
            if not await self._db.get("HEXISTS", PLAYER + player_id, DELETED):
                commands += [("HDEL", layout.TAKEN_NAMES, player_id), _new_taken_stamp()]
                if (player := await self.player(player_id)) and player.name == plain_name(player_id):
                    commands += layout.put_players([replace(player, name=present)])
            return None, commands

        await self._db.update(decide)

    async def taken_names(self, player_ids: Collection[str]) -> dict[str, frozenset[str]]:
        replies = await self._db.get("HMGET", layout.TAKEN_NAMES, *player_ids) if player_ids else []
        return {player_id: _names(packed) for player_id, packed in zip(player_ids, replies, strict=True) if packed}

    async def note_proxies(self, networks: Sequence[str]) -> None:
        # Write only the proxies that are new, so that a server can start again on a Redis that takes no writes.
        if missing := set(networks) - await self.proxies():
            await self._db.write([("SADD", layout.PROXIES, *missing)])

    async def proxies(self) -> frozenset[str]:
        return _texts(await self._db.get("SMEMBERS", layout.PROXIES))

    async def _rule(self, request: RulingRequest, log: RulingLog | None) -> Ruling | None:
        return await rulings.rule(self._db, request, log)

    async def is_held(self, player_id: str) -> bool:
        return bool(await self._db.get("SISMEMBER", layout.HELD_PLAYERS, player_id))

    async def rulings(self, offset: int = 0) -> list[Ruling]:
        return await rulings.rulings_from(self._db, offset)

    async def extend_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        await self._write_leased(keyed.extend_stream(stream, events))

    async def events(self, stream: str, offset: int = 0) -> list[JournalEvent]:
        return await keyed.read_events(self._db, stream, offset)

    async def streams(self, prefix: str = "") -> list[str]:
        start = prefix.encode()
        names = await self._db.get("ZRANGEBYLEX", layout.STREAMS, b"[" + start, b"(" + start + b"\xff")
        return [name.decode() for name in names]

    async def replace_stream(self, stream: str, events: Sequence[JournalEvent]) -> None:
        await self._write_leased([*keyed.drop_stream(stream), *keyed.extend_stream(stream, events)])

    async def rewrite_events(self, stream: str, changes: Sequence[tuple[JournalEvent, JournalEvent]]) -> None:
        await self._write_leased([keyed.rewrite_event(stream, *pair) for pair in changes])

    async def drop_streams(self, streams: Sequence[str]) -> None:
        await self._write_leased([command for stream in streams for command in keyed.drop_stream(stream)])

    async def documents(self, owner: str, names: Sequence[str]) -> dict[str, bytes]:
        found = await self._db.get("HMGET", layout.DOCUMENTS + owner, *names) if names else []
        pairs = zip(names, found, strict=True)
        return {name: keyed.document_in(owner, name, stored).data for name, stored in pairs if stored}

    async def document_names(self, owner: str) -> list[str]:
        return sorted(_texts(await self._db.get("HKEYS", layout.DOCUMENTS + owner)))

    async def change_documents(
        self, changes: Sequence[DocumentChange], log: LogLine | None = None
    ) -> list[bytes | None]:
        decide = partial(keyed.decide_changes, self._db, changes, log)
        return await self._db.update(decide, leased=True) if changes or log else []

    async def document_owners(self, after: str, limit: int) -> list[str]:
        owners = await self._db.get("ZRANGEBYLEX", layout.DOCUMENT_OWNERS, f"({after}", "+", "LIMIT", 0, limit)
        return [owner.decode() for owner in owners]

    async def documents_of(self, owners: Sequence[str]) -> list[Document]:
        hashes = await self._db.read([("HGETALL", layout.DOCUMENTS + owner) for owner in owners])
        return [each for owner, stored in zip(owners, hashes, strict=True) for each in _documents(owner, stored)]

    async def _write_leased(self, commands: list[Command]) -> None:
        async def decide(_: Watch) -> tuple[None, list[Command]]:
            return None, commands

        await self._db.update(decide, leased=True)

    async def _known(self, ids: Iterable[bytes]) -> list[KnownPlayer]:
        return [decode(known, type=KnownPlayer) for (known,) in await self._db.fields(PLAYER, ids, KNOWN)]


def _new_taken_stamp() -> Command:
    return "SET", layout.TAKEN_STAMP, secrets.token_hex(8)


def _documents(owner: str, stored: dict[bytes, bytes]) -> list[Document]:
    return [keyed.document_in(owner, name.decode(), stored[name]) for name in sorted(stored)]


def _texts(members: Iterable[bytes]) -> frozenset[str]:
    return frozenset(member.decode() for member in members)


def _names(packed: bytes) -> frozenset[str]:
    return decode(packed, type=frozenset[str])

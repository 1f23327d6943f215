"""Making a store in Redis, and the steps that bring an older one up to date.

Any step may be cut off, or run by two processes at once, so each can safely be run again from its start.
"""

import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from msgspec.msgpack import decode

from deadheat_protocol.formats.migrations import Migrations
from deadheat_protocol.match.results import Player
from deadheat_server.store.errors import NoStoreError, StoreError, damaged_store
from deadheat_server.store.interface import Access
from deadheat_server.store.redis import layout
from deadheat_server.store.redis.client import Command, RedisClient, Watch
from deadheat_server.store.redis.durability import why_volatile

log = logging.getLogger(__name__)

_PLAYERS_AT_ONCE = 200
_MIGRATING_PATIENCE_S = 60

_RAISE_VERSION = """
if tonumber(redis.call('GET', KEYS[1]) or 1) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], ARGV[1]) end
"""


async def prepare(url: str, access: Access, patience_s: float, *, durable: bool) -> bool:
    """Make or migrate the store, and return whether it is new. A current store is not written to, so a full Redis
    opens.
    """
    async with RedisClient(url, patience_s) as client:
        oldest_user, version = await client.call("MGET", layout.FORMAT, layout.VERSION)
        if durable and (why := await why_volatile(client)):
            raise StoreError(why, "unsafe")
        if oldest_user is None and access != "create":
            raise NoStoreError(client.location)
        if not all((mark or b"1").isdigit() for mark in (oldest_user, version)):
            raise damaged_store(client.location, "its format version is not a number")
        what = f"the store at {client.location}"
        MIGRATIONS.check(int(oldest_user or 1), what)
        if access == "read":
            return False
    async with RedisClient(url, _MIGRATING_PATIENCE_S) as client:
        if oldest_user is None:
            await client.call("SETNX", layout.FORMAT, 1)
        for reached, step in MIGRATIONS.after(min(int(version or 1), MIGRATIONS.version), what):
            await step(client)
            await client.call("EVAL", _RAISE_VERSION, 1, layout.VERSION, reached)
            if oldest_user:
                log.info("migrated %s to format version %d", what, reached)
    return oldest_user is None


async def _to_version_2(client: RedisClient) -> None:
    async def redo(ids: Sequence[bytes], watch: Watch) -> tuple[None, list[Command]]:
        keys = [layout.PLAYER + player_id.decode() for player_id in ids]
        await watch(*keys)
        hashes = await client.read([("HGETALL", key) for key in keys])
        players = [decode(fields[layout.KNOWN], type=Player) for fields in hashes]
        commands = [layout.put_name_lines(players)]
        # Version 1 did not keep when a rating turned provisional, and so could not undo what a wrong clock did.
        for player, fields in zip(players, hashes, strict=True):
            for (game, _), standing in layout.standings_in(player.id, fields).items():
                if standing.lapses_s is not None:
                    commands += layout.put_standing(game, player.id, standing, unranked=layout.UNRANKED in fields)
        return None, commands

    await client.call("SETNX", layout.IDENTITY, secrets.token_hex(8))
    after = b""
    while ids := await client.call("ZRANGEBYLEX", layout.PLAYERS, b"(" + after, "+", "LIMIT", 0, _PLAYERS_AT_ONCE):
        await client.update(partial(redo, ids))
        after = ids[-1]


async def _to_version_3(client: RedisClient) -> None:
    """Version 3 of the Redis store only adds keys. Its number keeps out older processes, which would not count their
    writes.
    """
    await client.call("EVAL", _RAISE_VERSION, 1, layout.FORMAT, 3)


MIGRATIONS: Migrations[Callable[[RedisClient], Awaitable[None]]] = Migrations(_to_version_2, _to_version_3)

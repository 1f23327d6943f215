"""The lobby's lease, as Redis keeps it."""

import asyncio
from contextlib import suppress
from typing import Self, cast

from deadheat_server.clock import now_ms
from deadheat_server.cluster.lease import GRACE_MS, LEASE_MS, RENEW_MS, Holder, Lease
from deadheat_server.cluster.messages import CLUSTER_VERSION
from deadheat_server.store import StoreError
from deadheat_server.store.redis.client import RedisClient

LEASE_KEY = "deadheat:lobby:lease"
_LAST_HOLDER_KEY = "deadheat:lobby:last"
_PATIENCE_S = 1
_HURRIED_S = 0.1

_ASK = """
local you, wish, lease_ms = ARGV[1], ARGV[2], tonumber(ARGV[3])
local holder, last = redis.call('GET', KEYS[1]), redis.call('GET', KEYS[2])
if holder and holder ~= you then
    -- If Redis's clock has stepped back, a dead lobby's lease must not last the longer for it.
    if redis.call('PTTL', KEYS[1]) > lease_ms then redis.call('PEXPIRE', KEYS[1], lease_ms) end
    return 'another'
end
if not holder and (wish == 'wait' or (wish == 'keep' and last and last ~= you)) then return 'nobody' end
-- A full Redis allows a deletion, and then lets the script finish.
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], you, 'PX', lease_ms)
if last ~= you then redis.call('SET', KEYS[2], you) end
return 'you'
"""
_RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class RedisLease(Lease):
    """Holds and renews the lobby's lease in Redis. It is an async context manager, which gives the lease up on exit."""

    def __init__(self, url: str, server_id: str) -> None:
        super().__init__()
        self.value = f"{CLUSTER_VERSION}:{server_id}"
        """What `LEASE_KEY` holds while this lobby has the lease."""
        self._redis = RedisClient(url, _PATIENCE_S)

    async def __aenter__(self) -> Self:
        """Wait for a killed lobby's lease to run out, so that the lobby that replaces it leads as soon
        as it listens.
        """
        give_up_ms = now_ms() + LEASE_MS + GRACE_MS + RENEW_MS
        await self.ask()
        while not self.leading and now_ms() < give_up_ms and not await self._is_being_renewed():
            await self.ask()
        return self

    async def __aexit__(self, *_: object) -> None:
        with suppress(StoreError):
            await self._redis.call("EVAL", _RELEASE, 1, LEASE_KEY, self.value)
        await self._redis.close()

    async def _is_being_renewed(self) -> bool:
        """Whether a live lobby holds the lease. Only a live holder extends it, so watch its expiry for a moment."""
        before_ms = await self._left_ms()
        await asyncio.sleep(_HURRIED_S)
        after_ms = await self._left_ms()
        return before_ms is not None and after_ms is not None and after_ms > before_ms

    async def _left_ms(self) -> int | None:
        with suppress(StoreError):
            return int(await self._redis.call("PTTL", LEASE_KEY))
        return None

    async def ask(self) -> None:
        asked_ms, holder = now_ms(), None
        # Go on if Redis does not answer. The health check reports that.
        with suppress(StoreError):
            keys = LEASE_KEY, _LAST_HOLDER_KEY
            reply = await self._redis.call("EVAL", _ASK, len(keys), *keys, self.value, self.wish(asked_ms), LEASE_MS)
            holder = cast("Holder", reply.decode())
        self.hear(holder, asked_ms)

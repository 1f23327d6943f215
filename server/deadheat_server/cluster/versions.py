"""Refusing to start beside a live process that speaks another cluster version, with which nothing could be shared."""

import asyncio
from contextlib import suppress

from deadheat_protocol.errors import DeadHeatError
from deadheat_server.cluster.lease import LEASE_MS, RENEW_MS
from deadheat_server.cluster.messages import CLUSTER_VERSION
from deadheat_server.cluster.redis import channel_prefix
from deadheat_server.cluster.redis_lease import LEASE_KEY
from deadheat_server.store import PATIENCE_S, StoreError
from deadheat_server.store.redis.client import RedisClient

_VERSION_1_NODES = "deadheat:nodes:1"
_POLL_S = 0.25


async def refuse_other_versions(url: str) -> None:
    # Opening the store, which comes next, says what is wrong with a Redis that cannot be asked.
    with suppress(StoreError):
        async with RedisClient(url, PATIENCE_S) as redis:
            # Wait for one lease's length, after which the keys of a process that was killed have expired.
            for _ in range(round((LEASE_MS + RENEW_MS) / 1000 / _POLL_S)):
                if not await _has_other_version(redis, channel_prefix(url)):
                    return
                await asyncio.sleep(_POLL_S)
            raise DeadHeatError(
                f"another version of Dead Heat is running on Redis at {redis.location}; "
                "stop all its lobbies and nodes, and then start the new ones"
            )


async def _has_other_version(redis: RedisClient, prefix: str) -> bool:
    own = f"{CLUSTER_VERSION}:"
    holder, nodes = await redis.read([("GET", LEASE_KEY), ("SMEMBERS", _VERSION_1_NODES)])
    if holder and not holder.startswith(own.encode()):
        return True
    if nodes and await redis.call("EXISTS", *(f"{_VERSION_1_NODES}:{node.decode()}" for node in nodes)):
        return True
    channels = await redis.call("PUBSUB", "CHANNELS", f"{prefix}*")
    return any(not channel.startswith(f"{prefix}{own}".encode()) for channel in channels)

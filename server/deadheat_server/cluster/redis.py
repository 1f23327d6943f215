"""`Mailboxes` across machines, through Redis's channels.

A channel stores nothing and has no clock, so it works when Redis is full, flushed or set back in time.
"""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import msgspec
from redis.exceptions import RedisError

from deadheat_protocol.names import printable
from deadheat_server.clock import now_ms
from deadheat_server.cluster.lease import Lease
from deadheat_server.cluster.mailboxes import MOST_WAITING, LocalMailboxes, take_all
from deadheat_server.cluster.messages import CLUSTER_VERSION, Instruction, NodeReport
from deadheat_server.cluster.redis_lease import LEASE_KEY
from deadheat_server.store.redis.client import connect, location_of
from deadheat_server.tasks import Tasks

log = logging.getLogger(__name__)

BEAT_S = 0.5
PATIENCE_S = 2

_ECHO = b""
_REPORTS = msgspec.msgpack.Decoder(NodeReport)
_INSTRUCTIONS = msgspec.msgpack.Decoder(Instruction)


def channel_prefix(url: str) -> str:
    """The prefix of a store's Redis channels. It names the database, since all databases of one Redis share its
    channels.
    """
    return f"deadheat:{location_of(url).rpartition('/')[2]}:"


class RedisMailboxes(LocalMailboxes):
    def __init__(self, url: str, owner: str | Lease) -> None:
        """A node opens its mailboxes with its id, and a lobby with its lease."""
        super().__init__()
        self.trouble: str | None = None
        """Why messages cannot pass through Redis, or None while they can."""
        self.lobby_seen_ms = now_ms()
        """For a node: when some lobby last held the lease."""
        self._url = url
        self._node = owner if isinstance(owner, str) else None
        self._lease = owner if isinstance(owner, Lease) else None
        self._prefix = f"{channel_prefix(url)}{CLUSTER_VERSION}"
        self._own_channel = self._channel(self._node)
        self._outgoing: deque[tuple[str, bytes]] = deque(maxlen=MOST_WAITING)
        self._to_send = asyncio.Event()
        self._heard_ms: int | None = None

    @property
    def connected(self) -> bool:
        heard = self._heard_ms is not None and now_ms() - self._heard_ms < PATIENCE_S * 1000
        return heard and (self._lease is None or self._lease.is_held(now_ms()))

    def send(self, node: str, instruction: Instruction) -> None:
        if self.connected:
            self._post(self._channel(node), msgspec.msgpack.encode(instruction))

    def publish(self, report: NodeReport) -> None:
        self._post(self._channel(None), msgspec.msgpack.encode(report))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = Tasks()
        tasks.spawn(self._stay_connected())
        try:
            yield
        finally:
            await tasks.stop()
            # Send the node's last report before closing, since it holds the ends of the last matches.
            with suppress(RedisError, OSError):
                async with connect(self._url, PATIENCE_S) as redis:
                    await self._flush(redis)

    def _channel(self, node: str | None) -> str:
        return f"{self._prefix}:node:{node}" if node else f"{self._prefix}:lobby"

    def _post(self, channel: str, data: bytes) -> None:
        self._outgoing.append((channel, data))
        self._to_send.set()

    async def _stay_connected(self) -> None:
        while True:
            try:
                await self._exchange()
            except (RedisError, OSError, msgspec.DecodeError) as error:
                self.trouble = printable(str(error).rstrip(".")[:200]) or "it does not answer"
            self._heard_ms = None
            await asyncio.sleep(BEAT_S)
            self._outgoing.clear()

    async def _exchange(self) -> None:
        """Pass messages until anything fails. The caller then reconnects, which after a failover reaches the new
        primary.
        """
        redis: Any = connect(self._url, PATIENCE_S)
        async with redis, redis.pubsub(ignore_subscribe_messages=True) as subscription:
            await subscription.subscribe(self._own_channel)
            tasks = [
                asyncio.create_task(job) for job in (self._read(subscription), self._write(redis), self._beat(redis))
            ]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            finally:
                # Cancel the tasks until they have all ended, since the Redis client can swallow a cancellation.
                while running := [task for task in tasks if task.cancel()]:
                    await asyncio.wait(running, timeout=0.1)
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _read(self, subscription: Any) -> None:
        silent_beats = 0
        while silent_beats * BEAT_S <= PATIENCE_S:
            message = await subscription.get_message(timeout=BEAT_S)
            silent_beats = 0 if message else silent_beats + 1
            if message:
                self._heard_ms, self.trouble = now_ms(), None
                self._take(message["data"])
        raise TimeoutError

    def _take(self, data: bytes) -> None:
        try:
            if data != _ECHO and self._node:
                self.instructions.append(_INSTRUCTIONS.decode(data))
            elif data != _ECHO and self._lease and self._lease.leading:
                self.reports.append(_REPORTS.decode(data))
        except msgspec.DecodeError as error:
            log.warning("a message on %s cannot be read (%s); run one version of Dead Heat", self._own_channel, error)

    async def _write(self, redis: Any) -> None:
        while True:
            await self._to_send.wait()
            self._to_send.clear()
            await self._flush(redis)

    async def _flush(self, redis: Any) -> None:
        pipeline = redis.pipeline(transaction=False)
        for channel, data in take_all(self._outgoing):
            pipeline.publish(channel, data)
        await pipeline.execute()

    async def _beat(self, redis: Any) -> None:
        while True:
            pipeline = redis.pipeline(transaction=False)
            # Test Redis with a write that changes nothing: a full Redis allows it, and one that has become a replica
            # does not.
            pipeline.delete(self._own_channel)
            pipeline.publish(self._own_channel, _ECHO)
            *_, found = await pipeline.exists(LEASE_KEY).execute()
            if found:
                self.lobby_seen_ms = now_ms()
            await asyncio.sleep(BEAT_S)

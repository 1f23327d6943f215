"""`Mailboxes` across machines: in Redis, each node has a stream of orders and a report that expires."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from msgspec.structs import replace
from redis.exceptions import RedisError

from deadheat_protocol import codec
from deadheat_protocol.errors import MalformedError
from deadheat_server.cluster.messages import ENDING_REPORTED_MS, ORDER_MS, REPORT_LIFE_MS, NodeReport, Order
from deadheat_server.runtime.clock import now_ms
from deadheat_server.store.redis.client import connect

log = logging.getLogger(__name__)

POLL_S = 0.1
RETRY_S = 0.5
_BLOCK_MS = 500
_PATIENCE_S = 2
_STREAM_LENGTH = 2000

# The 1 is the version of the format of orders and reports.
_NODES = "deadheat:nodes:1"
_ORDERS = "deadheat:orders:1"


class RedisMailboxes:
    """Mailboxes that background tasks fill and empty. What cannot be delivered at once is dropped, and times out."""

    def __init__(self, url: str, node: str | None) -> None:
        """`node` is this process's id if it is a node, and None if it is the lobby."""
        self._redis: Any = connect(url, _PATIENCE_S)
        self._node = node
        self._outgoing: list[tuple[str, Order]] = []
        self._orders: list[Order] = []
        self._last_order: bytes = b"0"
        self._report: NodeReport | None = None
        self._reports: list[NodeReport] | None = None
        self._decoded: dict[bytes, NodeReport] = {}
        self._to_send = asyncio.Event()
        self._failed_ms = now_ms() - ENDING_REPORTED_MS

    def send_order(self, node: str, order: Order) -> None:
        self._outgoing.append((node, order))
        self._to_send.set()

    def take_orders(self) -> Sequence[Order]:
        orders, self._orders = self._orders, []
        return orders

    def publish(self, report: NodeReport) -> None:
        # Matches go on ending while Redis is away, and the lobby must still hear how.
        if self._report and now_ms() - self._failed_ms < ENDING_REPORTED_MS:
            endings = {ending.match: ending for ending in (*self._report.ended, *report.ended)}
            report = replace(report, ended=tuple(endings.values()))
        self._report = report
        self._to_send.set()

    def take_reports(self) -> Sequence[NodeReport] | None:
        reports, self._reports = self._reports, None
        return reports

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        jobs = (self._read_orders, self._write_reports) if self._node else (self._write_orders, self._read_reports)
        tasks = [asyncio.create_task(_repeat(job)) for job in jobs]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            # The last report holds the ends of the last matches.
            with suppress(RedisError, OSError):
                await self._write_report()
            await self._redis.aclose()

    async def _write_orders(self) -> None:
        await self._to_send.wait()
        self._to_send.clear()
        orders, self._outgoing = self._outgoing, []
        pipeline = self._redis.pipeline(transaction=False)
        for node, order in orders:
            pipeline.xadd(f"{_ORDERS}:{node}", {"order": codec.pack(order)}, maxlen=_STREAM_LENGTH)
            pipeline.pexpire(f"{_ORDERS}:{node}", ORDER_MS)
        await pipeline.execute()

    async def _read_orders(self) -> None:
        streams = await self._redis.xread({f"{_ORDERS}:{self._node}": self._last_order}, block=_BLOCK_MS)
        for _, entries in streams:
            for entry_id, fields in entries:
                self._last_order = entry_id
                self._orders.append(codec.convert(codec.unpack(fields[b"order"]), Order))

    async def _write_reports(self) -> None:
        await self._to_send.wait()
        self._to_send.clear()
        try:
            await self._write_report()
        except (RedisError, OSError):
            self._failed_ms = now_ms()
            raise
        await asyncio.sleep(POLL_S)

    async def _write_report(self) -> None:
        if self._report:
            pipeline = self._redis.pipeline(transaction=False)
            pipeline.set(f"{_NODES}:{self._node}", codec.pack(self._report), px=REPORT_LIFE_MS)
            pipeline.sadd(_NODES, self._node)
            await pipeline.execute()

    async def _read_reports(self) -> None:
        nodes = [node.decode() for node in await self._redis.smembers(_NODES)]
        packed = await self._redis.mget([f"{_NODES}:{node}" for node in nodes]) if nodes else []
        self._decoded = {
            data: self._decoded.get(data) or codec.convert(codec.unpack(data), NodeReport) for data in packed if data
        }
        self._reports = [*self._decoded.values()]
        if dead := [node for node, data in zip(nodes, packed, strict=True) if not data]:
            await self._redis.srem(_NODES, *dead)
        await asyncio.sleep(POLL_S)


async def _repeat(job: Callable[[], Awaitable[None]]) -> None:
    failing = False
    task = asyncio.current_task()
    # The Redis client can swallow a cancellation, so the task is asked as well.
    while task and not task.cancelling():
        try:
            await job()
            failing = False
        except (RedisError, OSError, MalformedError) as error:
            if not failing:
                log.warning("orders and reports cannot pass through Redis, so no match can start: %s", error)
            failing = True
            await asyncio.sleep(RETRY_S)

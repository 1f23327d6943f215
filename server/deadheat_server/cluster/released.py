"""The reports of nodes that run Dead Heat 1.0, so that during an upgrade their players keep their seats.

Such a node keeps one whole report under a key that expires.
"""

from typing import Any

import msgspec
from msgspec import Struct

from deadheat_server.cluster.messages import Ending, NodeReport, NodeState, Order, Running

RELEASED_NODES = "deadheat:nodes:1"


class _Running(Struct):
    order: Order
    started: bool
    scores: tuple[int, ...]
    spectators: int
    left: tuple[int, ...]


class _Report(Struct):
    node: str
    address: str | None
    running: tuple[_Running, ...]
    ended: tuple[Ending, ...]


async def released_reports(redis: Any, number: int) -> list[NodeReport]:
    """`number` must grow from call to call."""
    nodes = [node.decode() for node in await redis.smembers(RELEASED_NODES)]
    packed = await redis.mget([f"{RELEASED_NODES}:{node}" for node in nodes]) if nodes else []
    if gone := [node for node, data in zip(nodes, packed, strict=True) if not data]:
        await redis.srem(RELEASED_NODES, *gone)
    return [_converted(msgspec.msgpack.decode(data, type=_Report), number) for data in packed if data]


def _converted(report: _Report, number: int) -> NodeReport:
    return NodeReport(
        report.node,
        number,
        NodeState(report.address, {}, len(report.running), 0, "reached", released=True),
        whole=True,
        orders=tuple(match.order for match in report.running),
        running=tuple(Running(m.order.match, m.started, m.scores, m.spectators, m.left) for m in report.running),
        ended=report.ended,
    )

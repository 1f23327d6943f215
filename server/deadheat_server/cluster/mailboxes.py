"""How orders and reports travel, and the case in which lobby and node share a process."""

from collections.abc import Sequence
from typing import Protocol

from deadheat_server.cluster.messages import NodeReport, Order


class Mailboxes(Protocol):
    """Mailboxes between one lobby and its nodes. No call waits."""

    def send_order(self, node: str, order: Order) -> None: ...

    def take_orders(self) -> Sequence[Order]:
        """The orders that have come for this process's node."""

    def publish(self, report: NodeReport) -> None: ...

    def take_reports(self) -> Sequence[NodeReport] | None:
        """The reports of all living nodes, or None if there is no news."""


class LocalMailboxes:
    """The mailboxes of a lobby and a node in one process."""

    def __init__(self) -> None:
        self._orders: list[Order] = []
        self._reports: list[NodeReport] | None = None

    def send_order(self, node: str, order: Order) -> None:
        self._orders.append(order)

    def take_orders(self) -> Sequence[Order]:
        orders, self._orders = self._orders, []
        return orders

    def publish(self, report: NodeReport) -> None:
        self._reports = [report]

    def take_reports(self) -> Sequence[NodeReport] | None:
        reports, self._reports = self._reports, None
        return reports

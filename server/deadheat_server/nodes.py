"""All that passes between the lobby and its match nodes: orders one way, reports the other."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from deadheat_protocol.results import Player, Result
from deadheat_protocol.rules import Setup

ORDER_MS = 2000
"""An order that no report shows within this time is cancelled."""
REPORT_EVERY_MS = 500
REPORT_LIFE_MS = 2000
ENDING_REPORTED_MS = 10_000


class Order(Struct, frozen=True):
    match: str
    game: str
    setup: Setup
    players: tuple[Player, ...]
    tokens: tuple[bytes, ...]
    rated: bool
    listed: bool


class Running(Struct, frozen=True, gc=False):
    """A match on a node. It carries its order, so that a restarted lobby can give players their seats back."""

    order: Order
    started: bool
    scores: tuple[int, ...]
    spectators: int
    left: tuple[int, ...]
    """The seats that have forfeited."""


class Ending(Struct, frozen=True):
    """A match that has just ended. Without a result, it never started or it failed."""

    match: str
    result: Result | None
    absent: tuple[int, ...] = ()
    """The seats that were never claimed."""


class Report(Struct, frozen=True):
    node: str
    address: str | None
    """Where clients dial the node. None if it is the lobby's own process."""
    room_for: int
    """How many more matches it takes: 0 when it is full, overloaded or draining."""
    running: tuple[Running, ...]
    ended: tuple[Ending, ...]


class Nodes(Protocol):
    """Mailboxes between one lobby and its nodes. No call waits."""

    def send_order(self, node: str, order: Order) -> None: ...

    def take_orders(self) -> Sequence[Order]:
        """The orders that have come for this process's node."""

    def publish(self, report: Report) -> None: ...

    def take_reports(self) -> Sequence[Report] | None:
        """The reports of all living nodes, or None if there is no news."""


class LocalNodes:
    """The mailboxes of a lobby and a node in one process."""

    def __init__(self) -> None:
        self._orders: list[Order] = []
        self._reports: list[Report] | None = None

    def send_order(self, node: str, order: Order) -> None:
        self._orders.append(order)

    def take_orders(self) -> Sequence[Order]:
        orders, self._orders = self._orders, []
        return orders

    def publish(self, report: Report) -> None:
        self._reports = [report]

    def take_reports(self) -> Sequence[Report] | None:
        reports, self._reports = self._reports, None
        return reports

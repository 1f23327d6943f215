"""All that passes between the lobby and its match nodes: orders one way, reports the other."""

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


class NodeReport(Struct, frozen=True):
    node: str
    address: str | None
    """Where clients dial the node. None if it is the lobby's own process."""
    room_for: int
    """How many more matches it takes: 0 when it is full, overloaded or draining."""
    running: tuple[Running, ...]
    ended: tuple[Ending, ...]

"""All that passes between the lobby and its match nodes: instructions one way, reports the other.

Any message may be lost. Reports are numbered, so the lobby notices a gap, and asks for everything again.
"""

from typing import Literal

from msgspec import Struct

from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.rules import Setup

CLUSTER_VERSION = 3
"""Raised when these messages or the lease change. Processes of different versions refuse to share a Redis."""

ORDER_MS = 2000
"""An order that no report shows within this time is cancelled."""
REPORT_EVERY_MS = 500
REPORT_LIFE_MS = 2000
"""A node that has not reported for this long is given no orders."""
SILENCE_MS = 5000
"""After this long without a report, the lobby asks the store what became of a node's matches."""

Reach = Literal["untried", "reached", "unreached"]


class Order(Struct, frozen=True, tag="order", omit_defaults=True):
    match: str
    game: str
    setup: Setup
    players: tuple[Player, ...]
    tokens: tuple[bytes, ...]
    rated: bool
    listed: bool
    markers: tuple[int, ...] = ()
    ratings: tuple[int, ...] = ()
    house: tuple[str | None, ...] = ()
    """By seat, the skill of a bot that the node plays itself."""
    tournament: str | None = None
    daily: str | None = None
    lobby_url: str | None = None
    """Pages from there may dial the node."""
    hurried: bool = False
    """A player has been let down before, so once one has come, the other is waited for less long."""


class Unlist(Struct, frozen=True, tag="unlist"):
    match: str


class Abort(Struct, frozen=True, tag="abort"):
    match: str


class Resend(Struct, frozen=True, tag="resend"):
    """Asks for a whole report, with the endings of any of these matches that are over."""

    matches: tuple[str, ...]


Instruction = Order | Unlist | Abort | Resend


class Running(Struct, frozen=True, gc=False):
    """How a match stands."""

    match: str
    started: bool
    scores: tuple[int, ...]
    spectators: int
    left: tuple[int, ...]
    """The seats that have forfeited."""


class Ending(Struct, frozen=True):
    """A match that is over. Without a result, it never started or it failed."""

    match: str
    result: Result | None
    absent: tuple[int, ...] = ()
    """The seats that were never claimed, unless the node itself is to blame."""
    refusal: str | None = None
    """Why the order was not taken, if it was not."""


class NodeState(Struct, frozen=True):
    address: str | None
    """Where clients dial the node. None if it is the lobby's own process."""
    versions: dict[str, int]
    """By game, the newest rules that it has."""
    load: int
    room_for: int
    """How many more matches it takes: 0 when it is full, overloaded or draining, or could not keep a result."""
    reach: Reach = "untried"
    resting: bool = False
    """Nobody came to a recent match, so any other node is to be preferred."""


class NodeReport(Struct, frozen=True):
    """What has changed since the report before or, if it is `whole`, every match that the node is running."""

    node: str
    number: int
    state: NodeState
    whole: bool = False
    orders: tuple[Order, ...] = ()
    """Those taken. From them a new lobby gives players their seats back."""
    running: tuple[Running, ...] = ()
    ended: tuple[Ending, ...] = ()

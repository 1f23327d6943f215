"""All that passes between the lobby and its match nodes: instructions one way, reports the other.

Any message may be lost. Reports are numbered, so the lobby notices a gap, and asks for everything again.
"""

from typing import Any, Literal

from msgspec import Struct

from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.rules import Setup

CLUSTER_VERSION = 3
"""The version of the cluster's messages and lease. Processes of different versions refuse to share a Redis."""

ORDER_MS = 2000
"""The lobby cancels an order for a match if no node's report shows the match within this time."""
REPORT_EVERY_MS = 500
REPORT_LIFE_MS = 2000
"""A node that has not reported for this long is given no orders."""
SILENCE_MS = 5000
"""After this long without a report, the lobby asks the store what became of a node's matches."""

Reach = Literal["untried", "reached", "unreached"]


class GhostPlay(Struct, frozen=True):
    """What a node plays in the ghost's seat of a race."""

    raced: str
    """The match in which the moves were made."""
    seat: int
    """The ghost's seat in the race."""
    moves: tuple[tuple[int, Any], ...]
    """Each move's stamp and action, in order of time."""
    track: bytes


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
    """The lobby's public URL. The node accepts WebSockets from pages at that origin."""
    hurried: bool = False
    """True if an earlier opponent let one of the players down. The node then waits less long for the second seat."""
    late_seats: tuple[int, ...] = ()
    """The seats whose browsers open sockets seconds late. Unless it is hurried, the node waits longer for them."""
    ghost: GhostPlay | None = None


class Unlist(Struct, frozen=True, tag="unlist"):
    match: str


class Abort(Struct, frozen=True, tag="abort"):
    match: str


class Resend(Struct, frozen=True, tag="resend"):
    """The lobby asks a node for a whole report, with the endings of any of these matches that are over."""

    matches: tuple[str, ...]


Instruction = Order | Unlist | Abort | Resend


class Running(Struct, frozen=True, gc=False):
    """The progress of a running match, as a node reports it."""

    match: str
    started: bool
    scores: tuple[int, ...]
    spectators: int
    left: tuple[int, ...]
    """The seats that have forfeited."""


class Ending(Struct, frozen=True):
    """A node's news of a match that is over. If it has no result, the match never started or it failed."""

    match: str
    result: Result | None
    absent: tuple[int, ...] = ()
    """The seats whose players never came, unless the node itself is to blame."""
    refusal: str | None = None
    """Why the node refused the order for this match, if it did."""


class NodeState(Struct, frozen=True):
    address: str | None
    """Where clients dial the node. None if the node is in the lobby's own process."""
    versions: dict[str, int]
    """By game, the newest version of the rules that the node has."""
    load: int
    room_for: int
    """How many more matches the node takes: 0 when it is full, overloaded or draining, or could not keep a result."""
    reach: Reach = "untried"
    resting: bool = False
    """True if no player reached a recent match on this node, so that the lobby should prefer any other."""


class NodeReport(Struct, frozen=True):
    """What has changed on a node since its last report or, if the report is `whole`, every match that it is running."""

    node: str
    number: int
    state: NodeState
    whole: bool = False
    orders: tuple[Order, ...] = ()
    """The orders of the matches that the node has taken. From these a new lobby gives players their seats back."""
    running: tuple[Running, ...] = ()
    ended: tuple[Ending, ...] = ()

"""The interface of a game: a pure state machine over frozen, integer-only state."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Annotated, Any, Generic, Protocol, TypeVar

from msgspec import Meta, Struct, field

from deadheat_protocol.errors import MalformedError

MAX_SEATS = 8

State = TypeVar("State")
Action = TypeVar("Action")
World = TypeVar("World", covariant=True)  # noqa: PLC0105

Stamp = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
SeatIndex = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]

MoveName = tuple[int, int]
"""The seat and the number that together identify a move."""

Attempts = tuple[int | None, ...]
"""A seat's attempts in order: the timing of each hit, and None for each miss."""


class Options(Struct, frozen=True, omit_defaults=True):
    """The variations of a game that hold for every seat of a match."""

    large_dot: bool = False


NO_OPTIONS = Options()


class Setup(Struct, frozen=True, omit_defaults=True):
    """Everything that a match depends on, apart from its moves. One seat means solo rules."""

    version: Annotated[int, Meta(ge=1)]
    seed: Annotated[int, Meta(ge=0, lt=2**53)]
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)]
    # Readers count on the limit being written even when 0, and msgspec never omits a default from a factory.
    limit_ms: Annotated[int, Meta(ge=0, le=86_400_000)] = field(default_factory=int)
    """A time at which the match ends if its rules have not ended it sooner. 0 is no limit."""
    options: Options = NO_OPTIONS


class Move(Struct, Generic[Action], frozen=True, gc=False):
    """One press, at the match time at which the player made it."""

    stamp: int
    seat: int
    number: int
    action: Action

    @property
    def name(self) -> MoveName:
        return self.seat, self.number


class Verdict(Struct, frozen=True, gc=False):
    """What a move or a missed chance earned. A seat's score is the sum of its verdicts' points."""

    id: str
    """The verdict's id. It is unique in the match, and stays the same when a late move overturns the verdict."""
    seat: int
    at_ms: int
    kind: str
    points: int = 0
    detail: tuple[int, ...] = ()
    """Whatever the game's view needs to draw this verdict."""
    hit: bool | None = None
    """True for a hit and False for a miss, as accuracy counts them. None for news such as a new level."""
    timing_ms: int | None = None
    """The move's reaction time or timing error, from which a player's mean and spread are worked out."""
    margin_ms: int | None = None
    """Where seats competed: by how many milliseconds the first of `moves` beat the second. 0 is a dead heat."""
    moves: tuple[MoveName, ...] = ()


class Step(Struct, Generic[State], frozen=True, gc=False):
    """A game state, and the verdicts that were given on the way to it, in order of time."""

    state: State
    verdicts: tuple[Verdict, ...] = ()


class Standings(Struct, frozen=True, gc=False):
    """Scores by seat and, once play is over, the time at which it ended."""

    scores: tuple[int, ...]
    ended_ms: int | None = None
    ends_ms: int | None = None
    """When play will end, if no move can change that. The server then need not keep looking, and is never late."""


class Rules(Protocol[State, Action, World]):
    """A game for 1 to 8 seats.

    State and action are frozen, `array_like` Structs that hold only integers, booleans, tuples and
    other such Structs. The ranges that an action declares are its validation.
    """

    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def version(self) -> int:
        """The newest version of the rules. Every version from 1 up is still played, as `Setup.version` asks."""

    @property
    def state_type(self) -> type[State]: ...

    @property
    def action_type(self) -> type[Action]: ...

    def start(self, setup: Setup) -> State:
        """The game's state at time 0."""

    def advance(self, state: State, to_ms: int) -> Step[State]:
        """Advance the state through everything that is due up to and including `to_ms`, stopping at the game's end."""

    def apply(self, state: State, moves: Sequence[Move[Action]]) -> Step[State]:
        """Judge all the moves of one millisecond. The state has been advanced to it, and is not over."""

    def world(self, state: State) -> World:
        """The part of the state that all seats share and play against. No move changes it within `SETTLE_MS`."""

    def standings(self, state: State) -> Standings: ...


AnyRules = Rules[Any, Any, Any]


def action_type_of(rules: AnyRules, version: int) -> Any:
    """The type that validates a move under one version. Rules list any that differ in `earlier_action_types`."""
    return getattr(rules, "earlier_action_types", {}).get(version, rules.action_type)


def events_until(to_ms: int) -> Iterator[None]:
    """Loop over this in `advance`, and break when nothing more is due.

    A client takes states from a server, and types alone admit one whose events never end. This allows far more
    than any real match has by `to_ms`, and then refuses the state.
    """
    yield from repeat(None, 5000 + max(0, to_ms) // 20)
    raise MalformedError("a state that never comes to an end")

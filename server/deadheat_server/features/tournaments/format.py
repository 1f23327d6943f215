"""What heats and a knockout have in common: fixtures, and the questions that a format answers about them."""

from collections.abc import Collection, Sequence
from typing import Protocol

from msgspec import Struct

from deadheat_protocol.features.tournaments import FixtureKind
from deadheat_server.features.tournaments.events import Played

Merit = tuple[int, ...]
"""An entrant's sort key in the table: the greater is ahead, and equals share a place."""


class FixtureRecord(Struct, eq=False):
    """A heat, a tie or a final, and what has happened in it."""

    round: int
    kind: FixtureKind
    players: list[str | None]
    results: list[Played] = []
    ordered: str | None = None
    """The id of a match that was ordered for this fixture, and whose outcome is not yet known."""
    losses: int = 0
    """How many of this fixture's matches were aborted or lost with their server since its last result."""
    awarded_to: tuple[str, ...] | None = None
    """The players who were present, if the fixture was settled without play."""
    bye: bool = False

    @property
    def known_players(self) -> list[str]:
        return [player for player in self.players if player]


class Format(Protocol):
    """The rules of one tournament format. In every method, `seeds` is all the entrants' ids, best seed first."""

    fixtures: list[FixtureRecord]

    def start(self, seeds: Sequence[str]) -> None: ...

    def begin_round(self, number: int, present: Sequence[str]) -> None:
        """Draw the next round's fixtures. `present` lists the entrants who are here, in order of seed."""

    def follow(self, changed: FixtureRecord) -> None:
        """Carry a fixture's new outcome into the later fixtures that depend on it."""

    def is_decided(self, fixture: FixtureRecord) -> bool: ...

    def game(self, fixture: FixtureRecord) -> str: ...

    def scores(self, fixture: FixtureRecord) -> list[int]: ...

    def places(self, fixture: FixtureRecord) -> list[int | None]: ...

    def table(self, seeds: Sequence[str]) -> list[tuple[str, Merit, int]]:
        """The tournament's table: each entrant with their merit and points, best first."""

    def alive(self, seeds: Sequence[str]) -> Collection[str]:
        """The entrants who still have a match to play."""

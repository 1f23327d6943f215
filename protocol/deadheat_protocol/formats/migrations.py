"""How whatever an earlier Dead Heat stored is brought up to date: stores, backups, the outbox and the profile.

A format starts at version 1, and each step leads to the next version. Steps are only ever added, at the end.

- What is read whole goes through its steps in memory, so reading never writes.
- A store runs a step, notes the version that it reached, and goes on. A step is one transaction or can safely be run
  again, so a migration may be cut off at any point, or run by two processes at once.
"""

from collections.abc import Callable
from typing import Generic, TypeVar

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr

Step = TypeVar("Step")
Value = TypeVar("Value")


class NewerFormatError(DeadHeatError):
    """Data that a later version of Dead Heat stored, and that this one must leave alone."""


class Migrations(Generic[Step]):
    """The migration steps of one stored format, oldest first."""

    def __init__(self, *steps: Step) -> None:
        self._steps = steps
        self.version = len(steps) + 1

    def check(self, version: int, what: str) -> None:
        if version > self.version:
            raise NewerFormatError(
                tr(
                    "{what} has the newer format version {version}; update Dead Heat to use it",
                    what=what,
                    version=version,
                )
            )

    def after(self, version: int, what: str) -> list[tuple[int, Step]]:
        """The migration steps that data at `version` still needs, each with the version that it reaches."""
        self.check(version, what)
        return [(reached, step) for reached, step in enumerate(self._steps, 2) if reached > version]


class MigrationsInMemory(Migrations[Callable[[Value], Value]]):
    """The migrations of a format that is read whole. Each is given what was read, and returns it one version later."""

    def apply(self, value: Value, version: int, what: str) -> Value:
        for _, step in self.after(version, what):
            value = step(value)
        return value


def only_adds(value: Value) -> Value:
    """A migration step that changes nothing. The new version number keeps out older programs, which would drop new
    data.
    """
    return value

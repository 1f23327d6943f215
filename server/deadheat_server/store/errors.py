"""The errors of a store, in the same words for SQLite and Redis."""

from typing import Literal

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable

Trouble = Literal["away", "full", "read_only", "lost", "rolled_back", "unsafe", "damaged"]
_RESTORE = "import a backup with `deadheat-server admin import`, or start the server once with --new-store"


class StoreError(DeadHeatError):
    """The store is away, or cannot be used."""

    def __init__(self, text: str, kind: Trouble = "away") -> None:
        super().__init__(text)
        self.kind = kind


class NoStoreError(StoreError):
    def __init__(self, location: str) -> None:
        super().__init__(f"there is no store at {location}; give the server's --store, --data-dir or --config", "lost")
        self.location = location


def lost_store(location: str) -> StoreError:
    return StoreError(f"the store at {location} has been emptied or deleted; {_RESTORE} to begin with none", "lost")


def another_store(location: str) -> StoreError:
    cause = f"the store at {location} is not the one that this data folder serves"
    return StoreError(f"{cause}; check --store and --data-dir, {_RESTORE} to take this one", "lost")


def rolled_back_store(location: str, lost_writes: int) -> StoreError:
    cause = f"the store at {location} has gone backwards, and lacks its last {lost_writes} acknowledged writes"
    return StoreError(f"{cause}; put its latest data back, {_RESTORE} to accept the loss", "rolled_back")


def damaged_store(location: str, cause: object) -> StoreError:
    remedy = "`deadheat-server admin export` saves what is left, to import into a new store"
    return StoreError(f"the store at {location} is damaged ({printable(str(cause)[:120])}); {remedy}", "damaged")

"""What can be wrong with a store, in the same words for both."""

from typing import Literal

from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.names import printable

Trouble = Literal["away", "full", "read_only", "lost", "damaged"]


class StoreError(DeadHeatError):
    """The store is away, or cannot be used."""

    def __init__(self, text: str, kind: Trouble = "away") -> None:
        super().__init__(text)
        self.kind = kind


def no_store(location: str) -> StoreError:
    return StoreError(f"there is no store at {location}; give the server's --store, --data-dir or --config", "lost")


def lost_store(location: str) -> StoreError:
    remedy = "import a backup into it with `deadheat-server admin import`, or restart the server to begin with none"
    return StoreError(f"the store at {location} was emptied, deleted or replaced while in use; {remedy}", "lost")


def damaged_store(location: str, cause: object) -> StoreError:
    remedy = "`deadheat-server admin export` saves what is left, to import into a new store"
    return StoreError(f"the store at {location} is damaged ({printable(str(cause)[:120])}); {remedy}", "damaged")

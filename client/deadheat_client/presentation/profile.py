"""What is kept of a player between runs, wherever it is kept: in a folder, or in a browser's storage."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from time import time
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from deadheat_client.address import Address
from deadheat_client.presentation.preferences import Preferences
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.formats.migrations import MigrationsInMemory
from deadheat_protocol.names import TextError, clean_name
from deadheat_protocol.wire.messages import Seat

MIGRATIONS: MigrationsInMemory[dict[str, Any]] = MigrationsInMemory()
"""The migrations of the saved JSON object.

A new field with a default needs no step. It is rewritten at the next change.
"""

KEPT_REPLAYS = 500
_RECENT_SERVERS = 8
_SEAT_HELD_S = 90


class HeldSeat(Struct, frozen=True):
    """A seat in a running match, which a restarted client claims without waiting for its log-in."""

    address: Address
    seat: Seat
    since_s: int


class Saved(Struct, frozen=True):
    """All that a profile keeps, apart from its keys and replays."""

    version: int = 1
    preferences: Preferences = field(default_factory=Preferences)
    bests: dict[str, int] = {}
    best_replays: dict[str, str] = {}
    """By the names in `bests`, the match whose replay is kept however old it grows."""
    recent_servers: tuple[str, ...] = ()
    secure_servers: tuple[str, ...] = ()
    """The servers with which TLS has worked, so that nobody on the way can talk the client out of it."""
    held_seat: HeldSeat | None = None
    last_server_name: str = ""
    """What the newest of `recent_servers` calls itself, once it has said."""


class PlayerProfile(ABC):
    notices: list[str]
    """Sentences about what was damaged or could not be saved, to pop and show."""

    @property
    @abstractmethod
    def player_id(self) -> str: ...

    @property
    @abstractmethod
    def saved(self) -> Saved: ...

    @abstractmethod
    def change(self, edit: Callable[[Saved], Saved]) -> None:
        """Edit what is saved as it is at this moment, since another window may share it."""

    @abstractmethod
    def save_replay(self, match_id: str, data: bytes) -> None: ...

    @abstractmethod
    def load_replay(self, match_id: str) -> bytes | None: ...

    @property
    def preferences(self) -> Preferences:
        return self.saved.preferences

    def update(self, **changes: object) -> None:
        """Change and save preferences. A wrong value raises a `DeadHeatError` and changes nothing."""
        if isinstance(name := changes.get("name"), str):
            changes["name"] = clean_name(name)
        try:
            checked = msgspec.convert(asdict(replace(self.preferences, **changes)), Preferences)
        except msgspec.ValidationError as error:
            raise DeadHeatError(f"that setting cannot be used: {error}") from error
        values = {key: getattr(checked, key) for key in changes}
        self.change(lambda saved: replace(saved, preferences=replace(saved.preferences, **values)))

    def best(self, game: str) -> int | None:
        return self.saved.bests.get(game)

    def record_best(self, game: str, score: int, match_id: str = "") -> bool:
        """Keep the score if it is a new personal best, and say whether it is."""
        before = self.best(game)
        self.change(lambda saved: replace(saved, bests={**saved.bests, game: max(score, saved.bests.get(game, score))}))
        is_best = score != before and score == self.best(game)
        if is_best and match_id:
            self.change(lambda saved: replace(saved, best_replays={**saved.best_replays, game: match_id}))
        return is_best

    @property
    def recent_servers(self) -> tuple[str, ...]:
        """Addresses as a person would type them, newest first."""
        return self.saved.recent_servers

    def remember_server(self, address: Address | str) -> None:
        newest = str(address)
        if self.recent_servers[:1] != (newest,):
            self.change(lambda saved: replace(saved, last_server_name=""))
        self.change(
            lambda saved: replace(
                saved, recent_servers=tuple(dict.fromkeys([newest, *saved.recent_servers]))[:_RECENT_SERVERS]
            )
        )

    def hold_seat(self, address: Address, seat: Seat | None) -> None:
        """Note the seat that the player has on a server, or that they have none."""
        held = HeldSeat(address, seat, int(time())) if seat else None
        self.change(lambda saved: replace(saved, held_seat=held))

    def held_seat(self, addresses: Collection[Address]) -> HeldSeat | None:
        """The seat at any of these addresses, if its match may still be running."""
        held = self.saved.held_seat
        return held if held and held.address in addresses and time() - held.since_s < _SEAT_HELD_S else None


def read_saved(data: bytes | str, where: str) -> Saved:
    """Raises `ValueError` if it is damaged, and `NewerFormatError` if it is from a later version."""
    try:
        # The standard library's reader, since it takes the encodings and byte-order marks that editors save.
        fields = json.loads(data)
        if isinstance(fields, dict) and isinstance(version := fields.get("version", 1), int):
            fields = MIGRATIONS.apply(fields, version, where) | {"version": MIGRATIONS.version}
        return msgspec.convert(fields, Saved)
    except (msgspec.ValidationError, TextError, RecursionError) as error:
        raise ValueError(str(error)) from error

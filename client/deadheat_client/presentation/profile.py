"""What is kept of a player between runs, wherever it is kept: in a folder, or in a browser's storage."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from time import time
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from deadheat_client.address import Address
from deadheat_client.identity import Identity, SigningKey
from deadheat_client.presentation.preferences import Preferences, suggest_name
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
_MOST_MEMBERSHIPS = 100


class HeldSeat(Struct, frozen=True):
    """A seat in a running match, which a restarted client claims without waiting for its log-in."""

    address: Address
    seat: Seat
    since_s: int


class Membership(Struct, frozen=True):
    """What a profile knows of its player on one server."""

    player: str = ""
    name: str = ""
    """The profile's name at its last log-in there. Only a name that has been chosen since renames the player."""
    since_s: int = 0
    """When the profile changed to this player, or 0 if it has had no other there."""
    afresh: bool = False
    """Whether the next log-in may begin a new player, because the key has lost its own."""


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
    name_is_chosen: bool = False
    """Whether the player chose the name on this device. If not, it was suggested, or is an account's."""
    memberships: dict[str, Membership] = {}
    """By server, the most recent last."""


class PlayerProfile(ABC):
    notices: list[str]
    """Sentences about what was damaged or could not be saved, to pop and show."""
    device_label = ""
    """What an account's list of devices calls this one. A browser is named by the server."""
    account_id: str | None = None
    """The player as whom this profile last logged in during this run."""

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
        if "name" in changes:
            self.change(lambda saved: replace(saved, name_is_chosen=True))

    def membership(self, address: Address) -> Membership:
        return self.saved.memberships.get(address.http_url, Membership())

    def identity_on(self, address: Address, key: SigningKey, name: str) -> Identity:
        """Who logs in to a server. It renames its player only to a name that they asked for since last time."""
        known = self.membership(address)
        is_asked_for = name != known.name and (self.saved.name_is_chosen or name != self.preferences.name)
        return Identity(key, clean_name(name), keep_name=not is_asked_for, afresh=known.afresh)

    def note_account(self, address: Address, player_id: str, name: str, *, switched: bool = False) -> None:
        """Note a log-in as this player, made while the profile had this name."""
        known, self.account_id = self.membership(address), player_id
        is_another = known.player != player_id and (switched or known.afresh or known.player)
        self._keep_membership(address, Membership(player_id, name, int(time()) if is_another else known.since_s))

    def take_name(self, address: Address, name: str) -> None:
        """Make the account's name the profile's, without its counting as a request to be renamed anywhere."""
        with suppress(TextError):
            if (cleaned := clean_name(name)) != self.preferences.name:
                self.change(
                    lambda saved: replace(
                        saved, preferences=replace(saved.preferences, name=cleaned), name_is_chosen=False
                    )
                )
                self._keep_membership(address, replace(self.membership(address), name=cleaned))

    def begin_afresh(self, address: Address, *, forget_name: bool) -> None:
        self._keep_membership(address, replace(self.membership(address), afresh=True))
        if forget_name:
            self.take_name(address, suggest_name())

    def _keep_membership(self, address: Address, membership: Membership) -> None:
        def keep(saved: Saved) -> Saved:
            others = [pair for pair in saved.memberships.items() if pair[0] != address.http_url]
            return replace(saved, memberships=dict([*others, (address.http_url, membership)][-_MOST_MEMBERSHIPS:]))

        self.change(keep)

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


def salvage_saved(data: bytes | str) -> Saved | None:
    """What `read_saved` refused, less each value that is bad. None if it is not even a JSON object."""
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict):
        return None
    good: dict[str, object] = {}
    for name, value in fields.items():
        if isinstance(value, dict) and not _fits(name, value):
            good[name] = {key: each for key, each in value.items() if _fits(name, {key: each})}
        elif isinstance(value, list):
            good[name] = [each for each in value if _fits(name, [each])]
        else:
            good[name] = value
    return msgspec.convert({name: value for name, value in good.items() if _fits(name, value)}, Saved)


def _fits(name: str, value: object) -> bool:
    try:
        msgspec.convert({name: value}, Saved)
    except (ValueError, msgspec.ValidationError, TextError, RecursionError):
        return False
    return True

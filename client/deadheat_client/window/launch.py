"""Where the window opens: what the command line hands to it."""

from pathlib import Path

from msgspec import Struct


class Launch(Struct, frozen=True, kw_only=True):
    name: str | None = None
    """A name for this run only, in place of the profile's."""
    display: int = 0
    language: str | None = None
    """A language for this run only, in place of the profile's or the system's."""


class Menu(Launch, frozen=True):
    pass


class Solo(Launch, frozen=True):
    game: str
    timed: bool = False


class Host(Launch, frozen=True):
    pass


class Join(Launch, frozen=True):
    """The lobby, then the tournament, the room or else the game's queue. The address is as typed, for `api.reach`."""

    address: str
    game: str | None = None
    room: str | None = None
    lag_ms: int = 0
    jitter_ms: int = 0
    tournament: str | None = None


class Daily(Launch, frozen=True):
    """A try at the game's challenge, or else today's boards."""

    address: str
    game: str | None = None
    lag_ms: int = 0
    jitter_ms: int = 0


class Watch(Launch, frozen=True):
    """The match, the room or the tournament, or else the best live match. The address is as typed, for `api.reach`."""

    address: str
    match: str | None = None
    room: str | None = None
    tv: bool = False
    tournament: str | None = None
    at_ms: int | None = None
    """The moment at which to open the match's replay."""


class Replay(Launch, frozen=True):
    path: Path


class Demo(Launch, frozen=True):
    game: str

"""What a player chooses in the settings."""

import secrets
from typing import Annotated

from msgspec import Meta, Struct, field

from deadheat_protocol.names import clean_name

TAP_OFFSETS_MS = range(-30, 121, 5)

_MANNERS = "Agile Bold Brisk Electric Fleet Keen Lucky Neon Nimble Rapid Sharp Snappy Steady Sudden Swift Turbo"
_RACERS = "Cheetah Cobra Comet Dart Falcon Fox Gecko Hare Hornet Lynx Mantis Marlin Otter Photon Spark Wren"


def suggest_name() -> str:
    return f"{secrets.choice(_MANNERS.split())} {secrets.choice(_RACERS.split())}"


class Preferences(Struct, frozen=True, kw_only=True):
    name: str = field(default_factory=suggest_name)
    volume: Annotated[int, Meta(ge=0, le=100)] = 70
    muted: bool = False
    audio_offset_ms: Annotated[int, Meta(ge=-500, le=500)] = 0
    tap_offset_ms: Annotated[int, Meta(ge=TAP_OFFSETS_MS[0], le=TAP_OFFSETS_MS[-1])] = 0
    """How much further ahead than the device's lead a game of foreseeable timing is drawn."""
    bindings: dict[str, Annotated[int, Meta(ge=0, lt=512)]] = {}
    """Scancodes by action, for the actions that the player has rebound."""
    full_screen: bool = False
    frame_cap: Annotated[int, Meta(ge=20, le=240)] = 120
    reduced_flashing: bool = False
    language: str = ""
    """The window's language, or nothing for the system's."""

    def __post_init__(self) -> None:
        clean_name(self.name)

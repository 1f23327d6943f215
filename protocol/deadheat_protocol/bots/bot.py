"""The interface of a bot, and the person whom each one models."""

from typing import Any, Protocol

from deadheat_protocol.randomness import draw

_SLACK = {"easy": 1.5, "medium": 1.0, "hard": 0.68}
_FORM_SPREAD = 0.16

SKILLS = tuple(_SLACK)


class Bot(Protocol):
    """A bot reads only the game's world, its seed and its own memory, so that it plays alike on any connection."""

    def think(self, world: Any, at_ms: int) -> tuple[Any | None, int]:
        """The bot's action at `at_ms`, or None, and when it should think next: later, or at once after an action."""

    def pointer(self, at_ms: int) -> tuple[float, float] | None:
        """Where spectators see the bot's pointer, as shares of the play area. Asking changes nothing."""


class Person:
    """The person whom a bot models: how slow and unsteady they are in one match, and their luck.

    Luck is a function of a purpose and an occasion, such as a round's number, and not of how often it was asked.
    """

    __slots__ = ("_seed", "slack")

    def __init__(self, skill: str, seed: int) -> None:
        self._seed = seed
        self.slack = _SLACK[skill] * (1 + _FORM_SPREAD * self.wobble(-1, 0))
        """The factor on the bot's delays and errors: about 1 for `medium`, and less on a good day."""

    def chance(self, purpose: int, occasion: int) -> float:
        """A random number, uniform from 0 up to 1."""
        return (draw(self._seed, purpose, occasion) >> 11) / 2**53

    def wobble(self, purpose: int, occasion: int) -> float:
        """A random number, bell-shaped about 0, with a standard deviation of 1, and never beyond 3.5."""
        # Add four uniform draws. An exact normal distribution needs logarithms, which differ between machines.
        bits = draw(self._seed, purpose, occasion)
        return (sum(bits >> shift & 0xFFFF for shift in (0, 16, 32, 48)) - 131_070) / 37_837

    def delay_ms(self, purpose: int, occasion: int, least_ms: int, usual_ms: int) -> int:
        """A random delay that is never under `least_ms`, is `usual_ms` for a `medium` bot, and has a long tail."""
        stretch = 1 + 0.14 * self.wobble(purpose, occasion)
        return least_ms + round((usual_ms - least_ms) * self.slack * stretch * stretch)

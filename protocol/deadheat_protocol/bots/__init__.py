"""Players that model a person, at three levels, for every game."""

from collections.abc import Callable, Mapping

from deadheat_protocol.bots.bot import SKILLS, Bot, Person
from deadheat_protocol.bots.breakpoint import BreakpointBot
from deadheat_protocol.bots.groove import GrooveBot
from deadheat_protocol.bots.pendulum import PendulumBot
from deadheat_protocol.errors import DeadHeatError

__all__ = ["BOTS", "SKILLS", "Bot", "make_bot"]

BOTS: Mapping[str, Callable[[Person], Bot]] = {
    "breakpoint": BreakpointBot,
    "pendulum": PendulumBot,
    "groove": GrooveBot,
}


def make_bot(game: str, skill: str, seed: int) -> Bot:
    """A bot for one match. The same seed in the same world makes the same moves."""
    if game not in BOTS:
        raise DeadHeatError(f"there is no bot for the game {game!r}; choose from {', '.join(BOTS)}")
    if skill not in SKILLS:
        raise DeadHeatError(f"there is no skill {skill!r}; choose from {', '.join(SKILLS)}")
    return BOTS[game](Person(skill, seed))

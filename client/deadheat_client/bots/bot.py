"""The released path of these names."""

from deadheat_protocol.bots.bot import SKILLS, Bot, Person

__all__ = ["SKILLS", "Bot", "Person"]

"""Bots as clients. The bots themselves are in the protocol package, since a server plays them too."""

from deadheat_protocol.bots import BOTS, SKILLS, Bot, make_bot
from deadheat_protocol.bots.bot import Person

__all__ = ["BOTS", "SKILLS", "Bot", "Person", "make_bot"]

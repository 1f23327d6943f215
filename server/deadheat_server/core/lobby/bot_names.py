"""The skills and names of the bots that the server plays itself, in rooms and tournaments."""

from itertools import count

from deadheat_protocol.bots import SKILLS
from deadheat_protocol.language import sentence
from deadheat_server.core.effects import RefusedError


def check_skill(skill: str) -> None:
    if skill not in SKILLS:
        raise RefusedError("unknown_skill", sentence("A bot's skill is one of {skills}.", skills=", ".join(SKILLS)))


def name_bot(skill: str, taken: set[str]) -> str:
    check_skill(skill)
    return next(name for number in count(1) if (name := f"{skill.title()} Bot {number}") not in taken)

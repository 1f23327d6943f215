"""Members of a room that the server plays itself, so that a browser can add them too."""

from itertools import count

from deadheat_protocol.bots import BOTS, SKILLS
from deadheat_protocol.catalog import Catalog
from deadheat_protocol.results import Player
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.guest import Guest


class RoomBot(Guest):
    """It never has a connection, is always ready, and never owns the room."""

    __slots__ = ("skill",)

    def __init__(self, player: Player, skill: str, catalog: Catalog) -> None:
        versions = {game: frozenset(range(1, rules.version + 1)) for game, rules in catalog.items() if game in BOTS}
        super().__init__(player, "", versions)
        self.skill = skill


def check_skill(skill: str) -> None:
    if skill not in SKILLS:
        raise RefusedError("unknown_skill", f"A bot's skill is one of {', '.join(SKILLS)}.")


def name_bot(skill: str, taken: set[str]) -> str:
    check_skill(skill)
    return next(name for number in count(1) if (name := f"{skill.title()} Bot {number}") not in taken)

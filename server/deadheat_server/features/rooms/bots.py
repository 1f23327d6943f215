"""Members of a room that the server plays itself, so that a browser can add them too."""

from deadheat_protocol.bots import BOTS
from deadheat_protocol.catalog import Catalog
from deadheat_protocol.match.results import Player
from deadheat_server.core.lobby.guest import Guest


class RoomBot(Guest):
    """A room's bot never has a connection, is always ready, and never owns the room."""

    __slots__ = ("skill",)

    def __init__(self, player: Player, skill: str, catalog: Catalog) -> None:
        versions = {game: frozenset(range(1, rules.version + 1)) for game, rules in catalog.items() if game in BOTS}
        super().__init__(player, "", versions)
        self.skill = skill

"""Carries a name's reset, or its return, to what the lobby has in memory."""

from msgspec.structs import replace

from deadheat_protocol.match.results import Player
from deadheat_protocol.names import plain_name
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.records import Moderation, as_shown


class Resets(Feature):
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def moderated(self, before: Moderation) -> None:
        """Hide names in the lists of live matches."""
        names, playing = self._lobby.moderation.names, self._lobby.placements.by_player
        for player_id in names.keys() & playing.keys():
            order = playing[player_id].order
            playing[player_id].order = replace(order, players=tuple(as_shown(each, names) for each in order.players))

    def restored(self, stored: Player) -> None:
        """Give a guest who has the plain name the one that the store now has for them."""
        guest = self._lobby.guests.get(stored.id)
        if guest and guest.player.name == plain_name(stored.id):
            guest.player = replace(guest.player, name=stored.name)
            for feature in self._lobby.features:
                feature.changed(guest)

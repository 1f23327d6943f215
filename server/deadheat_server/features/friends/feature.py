"""Friendships and presence in the lobby."""

from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.friends.friendships import Friendships
from deadheat_server.features.friends.presence import Presence


def join(lobby: Lobby, services: Services) -> None:
    friendships = Friendships(lobby, services)
    lobby.add(friendships)
    lobby.add(Presence(lobby, friendships, is_public=services.settings.public_url is not None))

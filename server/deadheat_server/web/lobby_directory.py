"""What the web routes may ask of the lobby."""

from deadheat_protocol.api import Live, LiveMatch, Rooms, RoomView, ServerInfo
from deadheat_protocol.catalog import Catalog
from deadheat_protocol.login import PROTOCOL_VERSION
from deadheat_server.config.settings import Settings
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.runtime.clock import now_ms

LISTED = 100
"""The most rooms, or players present, that one answer names."""


class LobbyDirectory:
    def __init__(self, server_id: str, settings: Settings, catalog: Catalog, lobby: Lobby) -> None:
        self.addresses: tuple[str, ...] = ()
        self._id, self._settings, self._games, self._lobby = server_id, settings, tuple(catalog), lobby

    def live(self) -> Live:
        return self._lobby.placements.live()

    def live_match(self, match_id: str) -> LiveMatch | None:
        return self._lobby.placements.live_match(match_id)

    def rooms(self) -> Rooms:
        return Rooms(self._lobby.rooms.listed(LISTED, now_ms()))

    def room(self, typed_code: str, address: str) -> RoomView | None:
        room = self._lobby.rooms.find(typed_code, address, now_ms())
        return room.view(now_ms()) if room else None

    def info(self) -> ServerInfo:
        settings, guests = self._settings, self._lobby.connected.values()
        return ServerInfo(
            id=self._id,
            name=settings.name,
            protocol=PROTOCOL_VERSION,
            games=self._games,
            online=len(guests),
            players=() if settings.public_url else tuple(guest.player for guest in guests)[:LISTED],
            addresses=(settings.public_url,) if settings.public_url else self.addresses,
            public=settings.public_url is not None,
        )

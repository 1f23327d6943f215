"""What the web routes may ask of the lobby."""

from itertools import islice

from deadheat_protocol.catalog import Catalog
from deadheat_protocol.wire.api import Live, LiveMatch, ServerInfo
from deadheat_protocol.wire.login import PROTOCOL_VERSION
from deadheat_server.config.about import read_about, welcome_of
from deadheat_server.config.settings import Settings
from deadheat_server.core.lobby.lobby import Lobby

LISTED = 100
"""The most players that one answer about who is here names."""


class LobbyDirectory:
    def __init__(self, server_id: str, settings: Settings, catalog: Catalog, lobby: Lobby) -> None:
        self.addresses: tuple[str, ...] = ()
        self._welcome = welcome_of(read_about(settings.about))
        self._id, self._settings, self._games, self._lobby = server_id, settings, tuple(catalog), lobby

    def live(self) -> Live:
        return self._lobby.placements.live()

    def live_match(self, match_id: str) -> LiveMatch | None:
        return self._lobby.placements.live_match(match_id)

    def info(self) -> ServerInfo:
        settings, guests = self._settings, self._lobby.connected.values()
        shown = (guest.player for guest in guests if not any(each.hides(guest) for each in self._lobby.features))
        return ServerInfo(
            id=self._id,
            welcome=self._welcome,
            name=settings.name,
            protocol=PROTOCOL_VERSION,
            games=self._games,
            online=len(guests),
            players=() if settings.public_url else tuple(islice(shown, LISTED)),
            addresses=(settings.public_url,) if settings.public_url else self.addresses,
            public=settings.public_url is not None,
        )

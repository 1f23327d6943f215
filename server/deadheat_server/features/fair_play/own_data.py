"""A player's requests for an export of their data, and for their deletion."""

from msgspec import Struct

from deadheat_protocol.features.personal_data import DeleteAccount, ExportAccount, ExportReady
from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services

EXPORTS_PATH = "/api/exports"
EXPORT_MS = 300_000
FETCHES = 3
"""How often one export's link works, since a browser may ask for a download twice."""


class _Export(Struct):
    player: str
    until_ms: int
    fetches_left: int = FETCHES


class OwnData(Feature):
    requests = ExportAccount, DeleteAccount

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.leaving: dict[str, None] = {}
        """The players who have asked to be deleted. A background job takes them from here."""
        self._lobby, self._random_bytes = lobby, services.random_bytes
        self._exports: dict[str, _Export] = {}
        """The exports that can be fetched, by token, oldest first."""
        self._tokens: dict[str, str] = {}
        """By player id, the token of their one export."""

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        player_id = guest.player.id
        if isinstance(message, ExportAccount):
            self._exports.pop(self._tokens.get(player_id, ""), None)
            token = self._tokens[player_id] = self._random_bytes(16).hex()
            self._exports[token] = _Export(player_id, now_ms + EXPORT_MS)
            self._lobby.updates.send([guest], ExportReady(f"{EXPORTS_PATH}/{token}"))
        elif player_id in self._lobby.placements.by_player:
            raise RefusedError("busy", sentence("Finish your match first."))
        else:
            self._lobby.call_away(guest, now_ms)
            self.leaving[player_id] = None

    def take_export(self, token: str) -> str | None:
        """Count one fetch of an export, and say whose it is. None if the token is unknown, used up or too old."""
        export = self._exports.get(token)
        if export is None or not export.fetches_left or self._lobby.moderation.is_deleted(export.player):
            return None
        export.fetches_left -= 1
        return export.player

    def deletion_failed(self, player_id: str) -> None:
        if guest := self._lobby.guests.get(player_id):
            text = sentence("The server cannot reach its store, so you may not be deleted yet. Try again.")
            self._lobby.updates.tell([guest], "store_away", text)

    def tick(self, now_ms: int) -> None:
        while self._exports and now_ms >= self._exports[oldest := next(iter(self._exports))].until_ms:
            del self._tokens[self._exports.pop(oldest).player]

"""Fixed phrases, said to a room or to the others of the match just played."""

from deadheat_protocol.features.social import PHRASES, Said, Say
from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Result
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import Bucket
from deadheat_server.features.rooms.feature import RoomFeature
from deadheat_server.features.social.privacy import PrivacyChoices

PHRASE_BURST = 3
PHRASE_REFILL_MS = 15_000
AFTER_MATCH_MS = 120_000


class Phrases(Feature):
    requests = (Say,)

    def __init__(self, lobby: Lobby, privacy: PrivacyChoices) -> None:
        self._guests, self._rooms, self._placements = lobby.guests, lobby.feature(RoomFeature).rooms, lobby.placements
        self._privacy, self._updates = privacy, lobby.updates
        self._last_match: dict[str, tuple[list[str], int]] = {}
        """By player id, who played in their last match and when it ended. All players of one match share the same
        value.
        """
        self._allowed: dict[Guest, Bucket] = {}

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        assert isinstance(message, Say)
        if message.phrase not in PHRASES:
            raise RefusedError("unknown_phrase", sentence("This server does not have that phrase."))
        if self._is_playing(guest):
            raise RefusedError("busy", sentence("Phrases wait until the match is over."))
        company = [other for other in self._company(guest, now_ms) if not self._is_playing(other)]
        if not company:
            raise RefusedError("nobody_hears", sentence("There is nobody left to say that to."))
        if not self._allowed.setdefault(guest, Bucket(PHRASE_BURST, PHRASE_REFILL_MS)).take(now_ms):
            raise RefusedError("too_many_phrases", sentence("That is enough for a moment; wait a few seconds."))
        hearers = [other for other in company if self._privacy.takes_phrases(other, guest)]
        self._updates.send([guest, *hearers], Said(guest.player, message.phrase))

    def ended(self, result: Result, now_ms: int) -> None:
        here = [player.id for player in result.players if player.id in self._guests]
        self._last_match |= dict.fromkeys(here, (here, now_ms))

    def departed(self, guest: Guest, now_ms: int) -> None:
        self._last_match.pop(guest.player.id, None)
        self._allowed.pop(guest, None)

    def _company(self, guest: Guest, now_ms: int) -> list[Guest]:
        if room := self._rooms.by_guest.get(guest):
            return [member for member in room.members if member is not guest]
        last = self._last_match.get(guest.player.id)
        if last is None or now_ms - last[1] > AFTER_MATCH_MS:
            return []
        others = (self._guests[player_id] for player_id in last[0] if self._last_match.get(player_id) is last)
        return [other for other in others if other is not guest and other not in self._rooms.by_guest]

    def _is_playing(self, guest: Guest) -> bool:
        return guest.player.id in self._placements.by_player

"""How a moderator gets from the game to the moderator's page: a one-use pass in a link, which becomes a session."""

from hmac import compare_digest

from msgspec import Struct

from deadheat_protocol.features.fair_play import Moderator, ModeratorPass, OpenModeration, owner_pass
from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import HOUR_MS
from deadheat_server.core.services import Services
from deadheat_server.records import Moderation

OWNER = ""
"""Stands for the server's owner where a moderator's id is expected."""
PASS_MS = 120_000
SESSION_MS = 12 * HOUR_MS
_MOST_SESSIONS = 5
"""How many sessions one moderator can have. A new one ends the oldest."""


class _Grant(Struct, frozen=True):
    moderator: str
    until_ms: int


class Passes(Feature):
    """Passes and sessions are only in memory, so a restart ends them, as does the end of an appointment."""

    requests = (OpenModeration,)

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._lobby, self._random_bytes = lobby, services.random_bytes
        self._secret = (services.settings.moderator_secret or "").strip()
        self._passes: dict[str, _Grant] = {}
        self._sessions: dict[str, _Grant] = {}
        self._used_by_owner: set[str] = set()

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        player_id = guest.player.id
        if not self._lobby.moderation.is_moderator(player_id):
            raise RefusedError("not_moderator", sentence("You are not a moderator of this server."))
        code = self._grant(self._passes, _Grant(player_id, now_ms + PASS_MS))
        self._lobby.updates.send([guest], ModeratorPass(code))

    def redeem(self, code: str, now_ms: int) -> str | None:
        """Use up a pass, and return the token of the session that it begins. None if it is no good."""
        grant = self._passes.pop(code, None)
        if grant and now_ms < grant.until_ms:
            moderator = grant.moderator
        elif self._is_owners(code) and code not in self._used_by_owner:
            self._used_by_owner.add(code)
            moderator = OWNER
        else:
            return None
        return self._grant(self._sessions, _Grant(moderator, now_ms + SESSION_MS))

    def moderator_of(self, token: str, now_ms: int) -> str | None:
        grant = self._sessions.get(token)
        return grant.moderator if grant and now_ms < grant.until_ms else None

    def arrived(self, guest: Guest, now_ms: int) -> None:
        if self._lobby.moderation.is_moderator(guest.player.id):
            self._lobby.updates.send([guest], Moderator(appointed=True))

    def moderated(self, before: Moderation) -> None:
        now = self._lobby.moderation
        for player_id in sorted(before.moderators | now.moderators):
            appointed = now.is_moderator(player_id)
            if not appointed:
                self.revoke(player_id)
            if appointed != before.is_moderator(player_id) and (guest := self._lobby.guests.get(player_id)):
                self._lobby.updates.send([guest], Moderator(appointed))

    def revoke(self, player_id: str) -> None:
        """End a moderator's passes and sessions."""
        for grants in (self._passes, self._sessions):
            for token in _tokens_of(grants, player_id):
                del grants[token]

    def _grant(self, grants: dict[str, _Grant], grant: _Grant) -> str:
        token = self._random_bytes(16).hex()
        grants[token] = grant
        for old in _tokens_of(grants, grant.moderator)[:-_MOST_SESSIONS]:
            del grants[old]
        return token

    def _is_owners(self, code: str) -> bool:
        if not (self._secret and code.isascii()):
            return False
        return compare_digest(code, owner_pass(self._secret, code.partition(".")[0]))


def _tokens_of(grants: dict[str, _Grant], moderator: str) -> list[str]:
    return [token for token, grant in grants.items() if grant.moderator == moderator]

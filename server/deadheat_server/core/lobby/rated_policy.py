"""Whether a duel is rated."""

from collections.abc import Sequence
from datetime import datetime

from deadheat_protocol.results import Result
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.rate_limits import HOUR_MS
from deadheat_server.core.services import Services


class RatedPolicy:
    def __init__(self, services: Services, features: Sequence[Feature]) -> None:
        self._settings, self._wall_ms, self._features = services.settings, services.wall_ms, features
        self._meetings: dict[frozenset[str], dict[str, int]] = {}
        """By game and players, the pair that met longest ago first: when each of their rated matches ended."""
        services.journal.rated_since((self._wall_ms() - HOUR_MS) // 1000, self._restore)

    def why_unrated(self, one: Guest, other: Guest, game: str, now_ms: int) -> str | None:
        settings = self._settings
        if settings.public_url:
            if one.player.bot or other.player.bot:
                return "Bots are not rated on a public server."
            if one.household == other.household and not settings.rate_same_address:
                return "You are both at the same address."
        for feature in self._features:
            if why := feature.why_unrated(one) or feature.why_unrated(other):
                return why
        if len(self._recent(frozenset((game, one.player.id, other.player.id)), now_ms)) >= settings.max_pair_matches:
            return f"You two have had {settings.max_pair_matches} rated matches of this game in the last hour."
        return None

    def note(self, result: Result, ended_ms: int) -> None:
        if not result.rated:
            return
        key = frozenset((result.game, *(player.id for player in result.players)))
        meetings = self._recent(key, ended_ms) | {result.match: ended_ms}
        self._meetings.pop(key, None)
        self._meetings[key] = meetings
        while not self._recent(oldest := next(iter(self._meetings)), ended_ms):
            del self._meetings[oldest]

    def _recent(self, key: frozenset[str], now_ms: int) -> dict[str, int]:
        return {match: ms for match, ms in self._meetings.get(key, {}).items() if now_ms - ms < HOUR_MS}

    def _restore(self, results: list[Result], now_ms: int) -> None:
        """Count the matches from before the lobby started."""
        wall_ms = self._wall_ms()
        for result in results:
            age_ms = wall_ms - int(datetime.fromisoformat(result.ended_at).timestamp() * 1000)
            self.note(result, now_ms - max(0, age_ms))

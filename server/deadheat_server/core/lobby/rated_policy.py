"""Whether a duel is rated."""

from collections.abc import Sequence

from deadheat_protocol.results import Result
from deadheat_server.config.settings import Settings
from deadheat_server.core.addresses import household
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.rate_limits import HOUR_MS


class RatedPolicy:
    def __init__(self, settings: Settings, features: Sequence[Feature]) -> None:
        self._settings, self._features = settings, features
        self._meetings: dict[frozenset[str], list[int]] = {}
        """The times of rated matches, by game and players, the pair that met longest ago first."""

    def why_unrated(self, one: Guest, other: Guest, game: str, now_ms: int) -> str | None:
        settings = self._settings
        if settings.public_url:
            if one.player.bot or other.player.bot:
                return "Bots are not rated on a public server."
            if household(one.address) == household(other.address) and not settings.rate_same_address:
                return "You are both at the same address."
        for feature in self._features:
            if why := feature.why_unrated(one) or feature.why_unrated(other):
                return why
        times = self._meetings.get(frozenset((game, one.player.id, other.player.id)), ())
        if sum(now_ms - ms < HOUR_MS for ms in times) >= settings.max_pair_matches:
            return f"You two have had {settings.max_pair_matches} rated matches of this game in the last hour."
        return None

    def note(self, result: Result, now_ms: int) -> None:
        if not result.rated:
            return
        key = frozenset((result.game, *(player.id for player in result.players)))
        self._meetings[key] = [*self._meetings.pop(key, ()), now_ms][-self._settings.max_pair_matches :]
        while now_ms - self._meetings[oldest := next(iter(self._meetings))][-1] >= HOUR_MS:
            del self._meetings[oldest]

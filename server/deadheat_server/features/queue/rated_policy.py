"""Whether a duel is rated."""

from msgspec import Struct

from deadheat_protocol.catalog import traits_of
from deadheat_protocol.language import tr_later
from deadheat_protocol.match.results import Result
from deadheat_server.core.lobby.guest import Guest, shared_version
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.documents import DocumentKind

HOUR_S = 3600


class Meeting(Struct, frozen=True, array_like=True, gc=False):
    match: str
    game: str
    rival: str
    ended_s: int


MEETINGS: DocumentKind[tuple[Meeting, ...]] = DocumentKind("meetings", tuple[Meeting, ...], ())
"""The last hour's rated duels, for the limit on each pair. A duel is noted under the lower of its two player ids."""


class RatedPolicy:
    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._lobby, self._settings, self._wall_ms = lobby, services.settings, services.wall_ms
        self._catalog = services.catalog

    def why_unrated(self, one: Guest, other: Guest, game: str) -> str | None:
        settings = self._settings
        if settings.public_url:
            if one.player.bot or other.player.bot:
                return tr_later("Bots are not rated on a public server.")
            if one.address_group == other.address_group and not settings.rate_same_address:
                return tr_later("You are both at the same address.")
            if not traits_of(game, self._catalog).suits_touch(shared_version((one, other), game) or 1):
                return tr_later("One of you has an older Dead Heat, with the old rules of this game.")
        for feature in self._lobby.features:
            if why := feature.why_unrated(one) or feature.why_unrated(other):
                return why
        lower, higher = sorted((one, other), key=lambda guest: guest.player.id)
        meetings = _in_last_hour(self._lobby.documents.get(MEETINGS, lower), self._wall_ms() // 1000)
        if sum((each.game, each.rival) == (game, higher.player.id) for each in meetings) >= settings.max_pair_matches:
            return tr_later("You two have had all the rated matches of this game that one hour allows.")
        return None

    def note(self, result: Result) -> None:
        if not result.rated:
            return
        lower, higher = sorted(player.id for player in result.players)
        now_s = self._wall_ms() // 1000
        meeting = Meeting(result.match, result.game, higher, now_s)

        def add(meetings: tuple[Meeting, ...]) -> tuple[Meeting, ...]:
            return *(each for each in _in_last_hour(meetings, now_s) if each.match != meeting.match), meeting

        self._lobby.documents.change(MEETINGS, lower, add, expires_s=now_s + HOUR_S)


def _in_last_hour(meetings: tuple[Meeting, ...], now_s: int) -> list[Meeting]:
    """The times that lie in the last hour. One that a wrong clock put far in the future is left out too."""
    return [meeting for meeting in meetings if abs(now_s - meeting.ended_s) < HOUR_S]

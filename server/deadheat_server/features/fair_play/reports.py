"""Players' reports of each other: who may make how many, and where they go."""

from collections import deque

from msgspec import Struct

from deadheat_protocol.features.fair_play import Report
from deadheat_protocol.formats import codec
from deadheat_protocol.language import sentence
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.addresses import address_group
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import HOUR_MS
from deadheat_server.core.services import Services
from deadheat_server.features.fair_play.cases import CASES_STREAM, Reported

PLAYER_LIMIT, ADDRESS_LIMIT, SERVER_LIMIT = 5, 20, 1000
"""The most reports in any hour. New identities cost nothing, so an address has a limit too."""
_LONGEST_BACKLOG = 100


class _Recent(Struct, frozen=True):
    at_ms: int
    reporter: str
    address_group: str
    report: Report


class Reports(Feature):
    """Takes players' reports. A report only opens a case, so no number of them can harm an honest player."""

    requests = (Report,)

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self._services, self._updates, self._guests = services, lobby.updates, lobby.guests
        self._recent: deque[_Recent] = deque()

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        assert isinstance(message, Report)
        made = _Recent(now_ms, guest.player.id, address_group(guest.address), message)
        self._check(made)
        self._recent.append(made)
        at_s = self._services.wall_ms() // 1000
        reported = self._guests.get(message.player)
        name = reported.player.name if reported and message.complaint == "name" else ""
        event = Reported(message.player, at_s, guest.player, message.complaint, message.match, name)
        thanks = sentence("Thank you. Your report is with this server's moderators.")
        self._services.journal.append(
            CASES_STREAM, codec.pack(event), lambda _: self._updates.tell([guest], "reported", thanks)
        )

    def _check(self, made: _Recent) -> None:
        recent = self._recent
        while recent and made.at_ms - recent[0].at_ms >= HOUR_MS:
            recent.popleft()
        if made.report.player == made.reporter:
            raise RefusedError("bad_report", sentence("You cannot report yourself."))
        own = [other.report for other in recent if other.reporter == made.reporter]
        if any((report.player, report.complaint) == (made.report.player, made.report.complaint) for report in own):
            raise RefusedError("already_reported", sentence("You have already reported this player for that."))
        if len(own) >= PLAYER_LIMIT:
            raise RefusedError(
                "too_many_reports",
                sentence("You can make {player_limit} reports an hour. Try again later.", player_limit=PLAYER_LIMIT),
            )
        if sum(other.address_group == made.address_group for other in recent) >= ADDRESS_LIMIT:
            raise RefusedError(
                "too_many_reports", sentence("Too many reports have come from your address. Try again later.")
            )
        if len(recent) >= SERVER_LIMIT or self._services.journal.backlog >= _LONGEST_BACKLOG:
            raise RefusedError(
                "too_many_reports", sentence("The server cannot take a report just now. Try again later.")
            )

"""How a feature, such as rooms or tournaments, takes part in the lobby."""

from typing import Any, ClassVar

from deadheat_protocol.match.results import Result
from deadheat_protocol.wire.messages import FromClient
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.records import Moderation

StatusFields = dict[str, Any]
"""The fields of one guest's `Status` message, by name."""


class Feature:
    """The base class of a lobby feature, which overrides the hooks that it needs and is given to `Lobby.add`.

    The lobby calls no hook until the readings that the feature made through `Lobby.gate` have been answered.
    """

    requests: ClassVar[tuple[type[FromClient], ...]] = ()
    """The kinds of message that `receive` handles."""

    def receive(self, guest: Guest, message: FromClient, now_ms: int) -> None:
        """Carry out a request, or raise `RefusedError`."""

    def arrived(self, guest: Guest, now_ms: int) -> None:
        """A player has logged in, for the first time or again, and their documents have been read."""

    def signed_up(self, guest: Guest) -> None:
        """The log-in that `arrived` has just told of made the player's account."""

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        """A guest's connection has closed. They may be back in a moment."""

    def departed(self, guest: Guest, now_ms: int) -> None:
        """The lobby is forgetting a guest who stayed away or was banned. If they return, it is as a new `Guest`."""

    def called_away(self, guest: Guest, now_ms: int) -> None:
        """A guest is going to play something else, so take them out of any queue or room."""

    def changed(self, guest: Guest) -> None:
        """A guest's name has changed, or their match has begun or ended."""

    def moderated(self, before: Moderation) -> None:
        """`Lobby.moderation` has changed from `before`."""

    def ended(self, result: Result, now_ms: int) -> None:
        """A match has ended with a result, whichever feature asked for it."""

    def tick(self, now_ms: int) -> None:
        """Do timed work. The lobby calls this ten times a second, so it must not go through every guest."""

    def before_status(self, guest: Guest) -> None:
        """A guest's situation has changed, and their status is about to be sent."""

    def fill_statuses(self, statuses: dict[Guest, StatusFields], now_ms: int) -> None:
        """Add this feature's fields to the statuses that are about to be sent."""

    @property
    def promised_matches(self) -> int:
        """How many matches the feature has offered to players and not yet ordered."""
        return 0

    def code_names(self, code: str) -> str | None:
        """The kind of thing, such as "tournament", to which this feature has given a code.

        No two things share a code.
        """
        return None

    def hides(self, guest: Guest) -> bool:
        """Whether a guest is to be left out of public lists of who is here."""
        return False

    def why_busy(self, guest: Guest) -> str | None:
        """Why a guest may not queue, enter a room or take up a challenge just now, as a sentence. None if they may."""
        return None

    def why_unrated(self, guest: Guest) -> str | None:
        """Why this guest's duels are not to be rated, as a sentence for both players. None if they are."""
        return None

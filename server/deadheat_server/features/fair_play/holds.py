"""What it means in the lobby to be held for suspected cheating: unrated duels, and notices to all whom it concerns."""

from collections.abc import Iterable
from functools import partial

from deadheat_protocol.features.fair_play import Held
from deadheat_protocol.language import sentence, tr_later
from deadheat_protocol.match.results import Result
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.documents import DocumentKind
from deadheat_server.features.fair_play.notices import ACTION_NOTICES, NOTICES, Notices, without_notices
from deadheat_server.records import Moderation, Ruling


class Holds(Feature):
    """Tells players of holds, refunds and moderators' other actions.

    A notice waits until its player is here and between matches, across restarts.
    """

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._due: dict[str, None] = {}
        """The players who may have unread notices."""

    def notices_added(
        self, kind: DocumentKind[Notices], documents: Iterable[tuple[str, bytes | None]], now_ms: int
    ) -> None:
        """Take in the notices that a job has stored, as each player's id and document."""
        for player_id, data in documents:
            self._lobby.documents.note_stored(player_id, kind.name, data, now_ms)
            self._due[player_id] = None

    def apply_refunds(self, ruling: Ruling) -> None:
        """Apply a cheat's refunds to the ratings of guests who are already logged in, by which the queue pairs them."""
        for refund in ruling.refunds:
            if guest := self._lobby.guests.get(refund.player):
                guest.ratings[refund.game] = guest.rating(refund.game) + (
                    refund.points if ruling.held else -refund.points
                )

    def moderated(self, before: Moderation) -> None:
        guests = self._lobby.guests
        for player_id in sorted((before.held ^ self._lobby.moderation.held) & guests.keys()):
            self._say_if_held(guests[player_id])

    def why_unrated(self, guest: Guest) -> str | None:
        return tr_later("One of you is held for review.") if guest.player.id in self._lobby.moderation.held else None

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self._say_if_held(guest)
        self._due[guest.player.id] = None

    def ended(self, result: Result, now_ms: int) -> None:
        self._due |= dict.fromkeys(player.id for player in result.players)

    def tick(self, now_ms: int) -> None:
        due, self._due = self._due, {}
        for player_id in due:
            guest = self._lobby.guests.get(player_id)
            if guest and guest.connection is not None and player_id not in self._lobby.placements.by_player:
                self._deliver(NOTICES, guest)
                self._deliver(ACTION_NOTICES, guest)

    def _say_if_held(self, guest: Guest) -> None:
        self._lobby.updates.send([guest], Held(guest.player.id in self._lobby.moderation.held))
        # Send the guest a new status, since it says whether a rematch would be rated.
        self._lobby.updates.touch([guest])

    def _deliver(self, kind: DocumentKind[Notices], guest: Guest) -> None:
        documents = self._lobby.documents
        if waiting := documents.get(kind, guest).waiting:
            for notice in waiting:
                self._lobby.updates.tell([guest], notice.code, sentence(notice.key, **notice.arguments))
            documents.change(kind, guest.player.id, partial(without_notices, waiting[-1].ruling))

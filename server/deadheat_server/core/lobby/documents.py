"""Players' documents as the lobby sees them: read with the log-in, and changed through the journal."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import TypeVar

from msgspec import Struct

from deadheat_protocol.language import sentence
from deadheat_protocol.timing import LOBBY_SILENCE_MS
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.journal import Journal
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.documents import DocumentChange, DocumentKind

T = TypeVar("T")

MOST_UNSTORED = 200
"""How many changes to one document may wait for the store."""
_RECENT_MS = 2 * LOBBY_SILENCE_MS
"""How long a changed document is remembered. A log-in that read it just before the change is answered well within this.
"""


class _Unstored(Struct):
    change: DocumentChange
    stored: Callable[[bytes | None], object] | None


class Documents:
    """Players' documents.

    A change applies to the guest's copy at once, and the store applies the same edit to its own.
    """

    def __init__(self, journal: Journal, guests: Mapping[str, Guest]) -> None:
        self._journal, self._guests = journal, guests
        self._unstored: dict[str, dict[str, list[_Unstored]]] = {}
        """By player id and name, the changes that the store has yet to confirm."""
        self._recent: dict[str, tuple[dict[str, bytes | None], int]] = {}
        """By player id, the documents that were stored lately, and when. The oldest come first."""

    def get(self, kind: DocumentKind[T], guest: Guest) -> T:
        return kind.read(guest.documents.get(kind.name))

    def is_stored(self, kind: DocumentKind[T], guest: Guest) -> bool:
        """Whether the store has confirmed every change to the guest's document."""
        return kind.name not in self._unstored.get(guest.player.id, ())

    def change(
        self,
        kind: DocumentKind[T],
        player_id: str,
        edit: Callable[[T], T],
        stored: Callable[[T], object] | None = None,
        expires_s: int | None = None,
    ) -> None:
        """Change a player's document, whether they are here or not. `stored` gets the value once the store has it."""
        unstored = self._unstored.setdefault(player_id, {}).setdefault(kind.name, [])
        if len(unstored) >= MOST_UNSTORED:
            raise RefusedError("store_away", sentence("The server cannot save that just now; try again in a moment."))
        change = kind.change(player_id, edit, expires_s)
        unstored.append(_Unstored(change, (lambda data: stored(kind.read(data))) if stored else None))
        if guest := self._guests.get(player_id):
            _put(guest, kind.name, change.edit(guest.documents.get(kind.name)))
        if len(unstored) == 1:
            self._send(unstored)

    def note_stored(self, player_id: str, name: str, data: bytes | None, now_ms: int) -> None:
        """Update a guest's document to what the store now holds.

        A background job that changes a document calls this.
        """
        recent, _ = self._recent.pop(player_id, ({}, 0))
        self._recent[player_id] = recent | {name: data}, now_ms
        if guest := self._guests.get(player_id):
            self.bring_up_to_date(guest)

    def bring_up_to_date(self, guest: Guest) -> None:
        """Add the changes that a guest's documents may lack, since the log-in read them a moment ago."""
        recent, _ = self._recent.get(guest.player.id, ({}, 0))
        for name, data in recent.items():
            _put(guest, name, data)
        for name, unstored in self._unstored.get(guest.player.id, {}).items():
            _put(guest, name, _edited(unstored, guest.documents.get(name)))

    def tick(self, now_ms: int) -> None:
        while self._recent and now_ms - self._recent[oldest := next(iter(self._recent))][1] >= _RECENT_MS:
            del self._recent[oldest]

    def _send(self, unstored: list[_Unstored]) -> None:
        """Send a document's waiting changes to the store as one request, so that no player can fill the journal."""
        batch, last = [*unstored], unstored[-1].change
        change = DocumentChange(last.owner, last.name, partial(_edited, batch), last.expires_s)
        self._journal.ask(change, partial(self._stored, change, batch))

    def _stored(self, change: DocumentChange, batch: list[_Unstored], data: bytes | None, now_ms: int) -> None:
        by_name = self._unstored[change.owner]
        unstored = by_name[change.name]
        del unstored[: len(batch)]
        if unstored:
            self._send(unstored)
        else:
            del by_name[change.name]
            if not by_name:
                del self._unstored[change.owner]
        self.note_stored(change.owner, change.name, data, now_ms)
        for each in batch:
            if each.stored:
                each.stored(data)


def _edited(changes: list[_Unstored], data: bytes | None) -> bytes | None:
    return reduce(lambda so_far, each: each.change.edit(so_far), changes, data)


def _put(guest: Guest, name: str, data: bytes | None) -> None:
    if data is None:
        guest.documents.pop(name, None)
    else:
        guest.documents[name] = data

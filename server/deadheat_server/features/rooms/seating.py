"""Who in a room plays and who watches."""

from collections.abc import Mapping

from msgspec import Struct

from deadheat_protocol.language import sentence
from deadheat_protocol.rules import MAX_SEATS
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.features.rooms.bots import RoomBot


class Membership(Struct):
    marker: int | None = None
    """A seated member's colour and shape. A watcher has none."""
    benched: bool = False
    """True if the member was made a watcher on purpose, and so is not waiting for a seat."""
    ready: bool = False
    since_turn: int = 0
    """When the member last took or gave up a seat."""

    @property
    def seated(self) -> bool:
        return self.marker is not None


class Seating:
    def __init__(self) -> None:
        self.members: dict[Guest, Membership] = {}
        """The room's members, in order of arrival."""
        self.absent: dict[str, Membership] = {}
        """By player id, the members who lost their connection for long and may come back. Their seats are not kept."""
        self._turn = 0

    def seated(self) -> list[Guest]:
        return [guest for guest, member in self.members.items() if member.seated]

    def add(self, guest: Guest) -> None:
        before = self.absent.pop(guest.player.id, Membership())
        member = self.members[guest] = Membership(benched=before.benched, since_turn=self._turn)
        if not member.benched and len(self.seated()) < MAX_SEATS:
            self._seat(guest, before.marker)

    def remove(self, guest: Guest) -> Membership:
        member = self.members.pop(guest)
        if member.seated and (waiting := self._waiting()):
            self._seat(waiting[0])
        return member

    def swap(self, seat: Guest | None, unseat: Guest | None) -> None:
        if seat and len({*self.seated()} - {unseat} | {seat}) > MAX_SEATS:
            raise RefusedError(
                "seats_full", sentence("All {max_seats} seats are taken; swap someone out.", max_seats=MAX_SEATS)
            )
        if unseat:
            self.members[unseat] = Membership(benched=seat is None, since_turn=self._turn)
        if seat and not self.members[seat].seated:
            self._seat(seat)

    def take_turns(self, places: Mapping[str, int | None]) -> None:
        """Seat those who have watched longest. They replace bots, then any who sat the match out, then the longest
        seated.
        """
        self._turn += 1

        def claim_to_stay(guest: Guest) -> tuple[bool, bool, int, int]:
            place = places.get(guest.player.id)
            return not isinstance(guest, RoomBot), place is not None, self.members[guest].since_turn, -(place or 0)

        for guest in self._waiting()[: MAX_SEATS - len(self.seated())]:
            self._seat(guest)
        staying = [guest for guest in self.seated() if self.members[guest].since_turn < self._turn]
        for seat, unseat in zip(self._waiting(), sorted(staying, key=claim_to_stay), strict=False):
            self.swap(seat, unseat)

    def _waiting(self) -> list[Guest]:
        """The room's watchers who want a seat, the longest wait first."""
        watchers = [g for g, m in self.members.items() if not m.seated and not m.benched and g.connection is not None]
        return sorted(watchers, key=lambda guest: self.members[guest].since_turn)

    def _seat(self, guest: Guest, wished: int | None = None) -> None:
        free = {*range(MAX_SEATS)} - {member.marker for member in self.members.values()}
        missed = {member.marker for member in self.absent.values()}
        marker = min(free, key=lambda marker: (marker != wished, marker in missed, marker))
        self.members[guest] = Membership(marker, since_turn=self._turn)

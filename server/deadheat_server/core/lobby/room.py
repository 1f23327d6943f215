"""One room: its members, their seats, ready-up and the tally."""

from msgspec import Struct

from deadheat_protocol.api import Member, RoomView
from deadheat_protocol.results import Result
from deadheat_protocol.rules import MAX_SEATS
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placement

MAX_MEMBERS = 32
PATIENCE_MS = 20_000
"""How long ready players wait for the others before they play without them."""


class Membership(Struct):
    seated: bool
    ready: bool = False
    wins: int = 0


class Room:
    def __init__(self, code: str, game: str, owner: Guest, *, locked: bool) -> None:
        self.code, self.game, self.owner, self.locked = code, game, owner, locked
        self.members: dict[Guest, Membership] = {}
        self.placement: Placement | None = None
        self._deadline_ms: int | None = None
        self.changed = False

    def touch(self) -> None:
        self.changed = True

    def add(self, guest: Guest) -> None:
        self.members[guest] = Membership(seated=self._seated() < MAX_SEATS)
        self._choose_owner()

    def remove(self, guest: Guest) -> None:
        seat_freed = self.members.pop(guest).seated and self._seated() == MAX_SEATS - 1
        if seat_freed and (waiting := next((m for m in self.members.values() if not m.seated), None)):
            waiting.seated = True
        if self.members:
            self._choose_owner()

    def find(self, player_id: str) -> Guest:
        for guest in self.members:
            if guest.player.id == player_id:
                return guest
        raise RefusedError("no_such_member", "That player is not in the room.")

    def set_ready(self, guest: Guest, *, ready: bool) -> None:
        self.members[guest].ready = ready and self.members[guest].seated

    def set_game(self, game: str) -> None:
        if game != self.game:
            self.game = game
            for member in self.members.values():
                member.ready = False

    def swap(self, seat: Guest | None, unseat: Guest | None) -> None:
        seated = {guest for guest, member in self.members.items() if member.seated and guest is not unseat}
        if seat and len(seated | {seat}) > MAX_SEATS:
            raise RefusedError("seats_full", f"All {MAX_SEATS} seats are taken; swap someone out.")
        if unseat:
            self.members[unseat].seated = self.members[unseat].ready = False
        if seat:
            self.members[seat].seated = True

    def starters(self, now_ms: int) -> list[Guest]:
        """Who plays, if a match is due now."""
        ready = [guest for guest, member in self.members.items() if member.ready and guest.connection is not None]
        if len(ready) >= 2 and len(ready) == self._seated():
            return ready
        # Bots are always ready, so they alone do not hurry anyone.
        waiting = len(ready) >= 2 and not all(guest.player.bot for guest in ready)
        if waiting != (self._deadline_ms is not None):
            self._deadline_ms = now_ms + PATIENCE_MS if waiting else None
            self.touch()
        return ready if self._deadline_ms is not None and now_ms >= self._deadline_ms else []

    def finished(self, result: Result, now_ms: int) -> None:
        places = {player.id: player.place for player in result.players}
        for guest, member in self.members.items():
            member.wins += places.get(guest.player.id) == 1
        self.called_off(set(places), now_ms)

    def called_off(self, absent: set[str], now_ms: int) -> None:
        for guest, member in self.members.items():
            if guest.player.id in absent:
                member.ready = False
        self.placement = self._deadline_ms = None
        self.touch()

    def lost(self, now_ms: int) -> None:
        """Everyone is still ready, so the match starts again."""
        self.called_off(set(), now_ms)

    def view(self, now_ms: int) -> RoomView:
        members = tuple(
            Member(g.player.id, g.player.name, g.player.bot, m.seated, m.ready, g.connection is None, m.wins)
            for g, m in self.members.items()
        )
        placement = self.placement
        match = placement.order.match if placement and placement.running else None
        starts_in_ms = None if placement or self._deadline_ms is None else max(0, self._deadline_ms - now_ms)
        return RoomView(self.code, self.game, self.locked, self.owner.player.id, members, match, starts_in_ms)

    def _seated(self) -> int:
        return sum(member.seated for member in self.members.values())

    def _choose_owner(self) -> None:
        """The room stays its owner's, or passes to the person who has been in it longest."""
        if self.owner not in self.members or self.owner.player.bot:
            self.owner = min(self.members, key=lambda guest: guest.player.bot)
        self.touch()

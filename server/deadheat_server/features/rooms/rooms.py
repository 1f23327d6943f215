"""All rooms: their codes, who is in which, and when their matches start."""

from itertools import islice

from deadheat_protocol.language import sentence
from deadheat_protocol.names import CODE_LENGTH, CODE_LETTERS, TextError, clean_code
from deadheat_protocol.wire.api import RoomView
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guesses import WRONG_CODES_MS
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.rate_limits import AddressBuckets
from deadheat_server.core.services import Services
from deadheat_server.features.rooms.bots import RoomBot
from deadheat_server.features.rooms.room import MAX_MEMBERS, Options, Room
from deadheat_server.features.rooms.saved import STREAM_PREFIX, SavedRooms

NEW_ROOMS = 120
"""The most rooms that one address may make in `WRONG_CODES_MS`. Endless new rooms would reveal the codes in use."""
RETURN_MS = 600_000
"""A member who lost their connection, or their server, is put back in their room if they log in within this time."""
_CODE_TRIES = 100


class Rooms:
    def __init__(self, lobby: Lobby, services: Services, feature: Feature) -> None:
        self.by_code: dict[str, Room] = {}
        self.by_guest: dict[Guest, Room] = {}
        self._lobby, self._feature = lobby, feature
        self._placements, self._updates, self._random_bytes = lobby.placements, lobby.updates, services.random_bytes
        self._start_locked = not services.settings.lan
        self._creations = AddressBuckets(NEW_ROOMS, WRONG_CODES_MS)
        self._saved = SavedRooms(services)
        self._vacant: dict[str, Room] = {}
        """By code, the rooms whose members are all absent."""
        self._absent: dict[str, tuple[Room, int]] = {}
        """By player id, each absent member's room and when they left. The longest absent come first."""
        self._changed: dict[Room, None] = {}
        self._starting: dict[Room, None] = {}
        """The rooms that are counting down to a match, or waiting for a node to have space for one."""

        lobby.gate.read_each(feature, STREAM_PREFIX, self._restore)

    def has_code(self, code: str) -> bool:
        return code in self.by_code or code in self._vacant

    def listed(self, most: int, now_ms: int) -> tuple[RoomView, ...]:
        """The rooms that the lobby lists, and that anyone may enter."""
        rooms = (room for room in self.by_code.values() if not room.locked and not room.is_closed)
        return tuple(room.view(now_ms) for room in islice(rooms, most))

    def create(self, guest: Guest, game: str, now_ms: int) -> None:
        guest.check_games([game])
        options = Options((game,), self._start_locked)
        self._enter(guest, self._make_room(self._new_code(guest, now_ms), options, guest.player.id))

    def join(self, guest: Guest, typed_code: str, now_ms: int) -> None:
        room = self.find(typed_code, guest.address, now_ms)
        if room is None:
            raise RefusedError("no_such_room", sentence("There is no room with that code. Check its four letters."))
        if guest in room.members:
            return
        if guest.player.id in room.removed:
            raise RefusedError(
                "removed", sentence("The owner removed you from that room, and only they can let you back.")
            )
        if room.is_closed and guest.player.id not in room.seating.absent:
            # Tell a simple client that the room is full, since it would wait for ever on a refusal that it does not
            # know.
            code = "room_full" if guest.is_simple else "room_closed"
            raise RefusedError(code, sentence("That room's door is closed. Ask its owner to open it."))
        if len(room.members) >= MAX_MEMBERS:
            raise RefusedError(
                "room_full", sentence("That room is full: it holds {max_members}.", max_members=MAX_MEMBERS)
            )
        guest.check_games(room.options.playlist)
        self._enter(guest, room)

    def welcome_back(self, guest: Guest) -> None:
        """Put someone who has logged in back in the room from which they are absent, if there is one."""
        if guest.player.id in self._absent:
            room, _ = self._absent[guest.player.id]
            if len(room.members) < MAX_MEMBERS and guest.versions.keys() >= {*room.options.playlist}:
                self._enter(guest, room)

    def leave(self, guest: Guest) -> None:
        self._forget_absence(guest.player.id)
        if room := self.by_guest.pop(guest, None):
            room.seating.remove(guest)
            self._updates.touch([guest])
            self._refile(room)

    def mark_absent(self, guest: Guest, now_ms: int) -> None:
        """Free the seat of a room's member who has been disconnected too long, but let them come back."""
        room = self.by_guest.get(guest)
        if room is None or guest.player.bot:
            return self.leave(guest)
        del self.by_guest[guest]
        room.seating.absent[guest.player.id] = room.seating.remove(guest)
        self._absent[guest.player.id] = room, now_ms
        return self._refile(room)

    def change_code(self, room: Room, owner: Guest, now_ms: int) -> None:
        code = self._new_code(owner, now_ms)
        self._saved.drop(room.code)
        self.by_code[code] = self.by_code.pop(room.code)
        room.code = code

    def touch(self, guest: Guest) -> None:
        if room := self.by_guest.get(guest):
            room.touch()

    def tick(self, now_ms: int) -> None:
        """Start the matches that are due, and tell members of changes. Only this sends a room's news, which limits its
        rate.
        """
        while self._absent and now_ms - self._absent[longest := next(iter(self._absent))][1] >= RETURN_MS:
            self._forget_absence(longest)
        for room in self._changed | self._starting:
            guests = room.starters(now_ms)
            if guests and self._lobby.spare_capacity(now_ms) > 0:
                self._start(room, guests, now_ms)
            if not room.match and (guests or room.deadline_ms is not None):
                self._starting[room] = None
            else:
                self._starting.pop(room, None)
        for room in self._changed:
            self._updates.touch(room.members)
            if room.clients or room.seating.absent:
                self._saved.save(room)
        self._changed.clear()

    def _start(self, room: Room, guests: list[Guest], now_ms: int) -> None:
        if any(guest.player.id in self._placements.by_player for guest in guests):
            return
        skills = tuple(guest.skill if isinstance(guest, RoomBot) else None for guest in guests)
        placement = self._placements.place(
            guests,
            room.game,
            room,
            now_ms,
            rated=False,
            listed=not room.locked,
            markers=room.markers(guests),
            house=skills if any(skills) else (),
        )
        if placement:
            room.begin(placement.order.match)
            room.touch()

    def find(self, typed_code: str, address: str, now_ms: int) -> Room | None:
        """The room with a code, even if its members are all away: its link works as long as its code does."""
        try:
            code = clean_code(typed_code)
        except TextError:
            return None
        other = self._lobby.code_names(code, self._feature)
        self._lobby.guesses.check(code, address, now_ms, found=self.has_code(code) or other is not None)
        if other:
            raise RefusedError(
                "no_such_room", sentence("{code} is a tournament, not a room. Open it under Tournaments.", code=code)
            )
        return self.by_code.get(code) or self._vacant.get(code)

    def _new_code(self, guest: Guest, now_ms: int) -> str:
        if not self._creations.take(guest.address, now_ms):
            raise RefusedError("rate", sentence("Too many new rooms from your address; wait a minute and try again."))
        for _ in range(_CODE_TRIES):
            code = "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in self._random_bytes(CODE_LENGTH))
            if not self.has_code(code) and not self._lobby.code_names(code):
                return code
        raise RefusedError("room_full", sentence("This server has no room codes left; try again later."))

    def _restore(self, code: str, events: list[bytes], now_ms: int) -> None:
        """Bring back a room of an earlier lobby, with all its members absent."""
        if self.has_code(code) or (room := self._saved.restore(code, events, self._make_room)) is None:
            return
        self._vacant[code] = room
        if room.match:
            self._placements.resume(room.match, room, now_ms)
        for player_id in [*room.seating.absent]:
            self._forget_absence(player_id)
            self._absent[player_id] = room, now_ms
        room.touch()

    def _enter(self, guest: Guest, room: Room) -> None:
        if guest.player.id in room.seating.absent:
            del self._absent[guest.player.id]
        self.leave(guest)
        self.by_guest[guest] = room
        room.seating.add(guest)
        self._refile(room)

    def _forget_absence(self, player_id: str) -> None:
        if absence := self._absent.pop(player_id, None):
            room = absence[0]
            del room.seating.absent[player_id]
            self._refile(room)

    def _refile(self, room: Room) -> None:
        """Sort a room whose members have changed into the open or the vacant rooms, or delete it."""
        room.update_owner()
        if room.clients:
            self._vacant.pop(room.code, None)
            self.by_code[room.code] = room
            return
        self.by_code.pop(room.code, None)
        if room.seating.absent:
            self._vacant[room.code] = room
        else:
            self._vacant.pop(room.code, None)
            self._saved.drop(room.code)

    def _make_room(self, code: str, options: Options, owner: str) -> Room:
        return Room(code, options, owner, self._placements, self._changed.setdefault)

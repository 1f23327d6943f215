"""All rooms: their codes, who is in which, and what members may ask of theirs."""

from collections.abc import Sequence

from deadheat_protocol.messages import FromClient, LeaveRoom, Ready, Remove, SetRoom, Swap
from deadheat_protocol.names import CODE_LENGTH, CODE_LETTERS, TextError, clean_code
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guesses import WRONG_CODES_MS, Guesses
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.core.lobby.room import MAX_MEMBERS, Room
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.rate_limits import AddressBuckets
from deadheat_server.core.services import Services

NEW_ROOMS = 120
"""From one address in `WRONG_CODES_MS`. Making rooms without end would show which codes are never given out."""
_CODE_TRIES = 100


class Rooms:
    def __init__(
        self,
        services: Services,
        placements: Placements,
        updates: Updates,
        guesses: Guesses,
        features: Sequence[Feature],
    ) -> None:
        self.by_code: dict[str, Room] = {}
        self.by_guest: dict[Guest, Room] = {}
        self._placements, self._updates, self._random_bytes = placements, updates, services.random_bytes
        self._guesses, self._features = guesses, features
        self._start_locked = not services.settings.lan
        self._creations = AddressBuckets(NEW_ROOMS, WRONG_CODES_MS)

    def has_code(self, code: str) -> bool:
        return code in self.by_code

    def find(self, typed_code: str, address: str, now_ms: int) -> Room | None:
        try:
            code = clean_code(typed_code)
        except TextError:
            return None
        other = self._other_use(code)
        self._guesses.check(code, address, now_ms, found=code in self.by_code or other is not None)
        if other:
            advice = f"Enter it as a {other}; if your client has no such thing, update Dead Heat."
            raise RefusedError("no_such_room", f"{code} is a {other}, not a room. {advice}")
        return self.by_code.get(code)

    def create(self, guest: Guest, game: str, now_ms: int) -> None:
        if not self._creations.take(guest.address, now_ms):
            raise RefusedError("rate", "Too many new rooms from your address; wait a minute and try again.")
        for _ in range(_CODE_TRIES):
            code = "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in self._random_bytes(CODE_LENGTH))
            if code not in self.by_code and not self._other_use(code):
                self.by_code[code] = Room(code, game, guest, locked=self._start_locked)
                return self._enter(guest, self.by_code[code])
        raise RefusedError("room_full", "This server has no room codes left; try again later.")

    def join(self, guest: Guest, typed_code: str, now_ms: int) -> None:
        room = self.find(typed_code, guest.address, now_ms)
        if room is None:
            raise RefusedError("no_such_room", "There is no room with that code. Check its four letters.")
        if guest in room.members:
            return
        if len(room.members) >= MAX_MEMBERS:
            raise RefusedError("room_full", f"That room is full: it holds {MAX_MEMBERS}.")
        check_games(guest, (room.game,))
        self._enter(guest, room)

    def leave(self, guest: Guest) -> None:
        if room := self.by_guest.pop(guest, None):
            room.remove(guest)
            self._updates.touch([guest])
            if not room.members:
                del self.by_code[room.code]

    def ask(self, guest: Guest, request: FromClient) -> None:
        """Carry out what a member asks of their room."""
        room = self.by_guest.get(guest)
        if isinstance(request, LeaveRoom):
            return self.leave(guest)
        if room is None:
            raise RefusedError("not_in_room", "You are not in a room.")
        if isinstance(request, Ready):
            check_games(guest, (room.game,))
            room.set_ready(guest, ready=request.ready)
        elif guest is not room.owner:
            raise RefusedError("not_owner", "Only the room's owner can do that.")
        elif isinstance(request, SetRoom):
            check_games(guest, (request.game,))
            room.set_game(request.game)
            room.locked = request.locked
        elif isinstance(request, Remove):
            removed = room.find(request.player)
            self.leave(removed)
            self._updates.tell([removed], "removed", "The owner removed you from the room.")
        elif isinstance(request, Swap):
            room.swap(*(room.find(player) if player else None for player in (request.seat, request.unseat)))
        return room.touch()

    def touch(self, guest: Guest) -> None:
        if room := self.by_guest.get(guest):
            room.touch()

    def tick(self, now_ms: int) -> None:
        """Start the matches that are due. Members hear of changes only here, however fast someone makes them."""
        for room in self.by_code.values():
            guests = room.starters(now_ms) if room.placement is None else []
            if guests and not any(guest.player.id in self._placements.by_player for guest in guests):
                room.placement = self._placements.place(
                    guests, room.game, room, now_ms, rated=False, listed=not room.locked
                )
            if room.changed:
                room.changed = False
                self._updates.touch(room.members)

    def _other_use(self, code: str) -> str | None:
        return next(filter(None, (feature.code_names(code) for feature in self._features)), None)

    def _enter(self, guest: Guest, room: Room) -> None:
        self.leave(guest)
        self.by_guest[guest] = room
        room.add(guest)


def check_games(guest: Guest, games: tuple[str, ...]) -> None:
    for game in games:
        if game not in guest.versions:
            raise RefusedError("unknown_game", f"This server and your client do not both have the game {game}.")

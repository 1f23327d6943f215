"""What members may ask of their room, and what only its owner may."""

from deadheat_protocol import messages
from deadheat_protocol.login import player_id
from deadheat_protocol.results import Player
from deadheat_protocol.rules import MAX_SEATS
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.feature import Feature
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.core.lobby.room import MAX_MEMBERS, Room
from deadheat_server.core.lobby.room_bots import RoomBot, name_bot
from deadheat_server.core.lobby.rooms import Rooms, check_games
from deadheat_server.core.lobby.tally import Tally
from deadheat_server.core.lobby.updates import Updates
from deadheat_server.core.services import Services


class RoomControls(Feature):
    requests = (
        messages.LeaveRoom,
        messages.Ready,
        messages.SetRoom,
        messages.RoomOptions,
        messages.Remove,
        messages.Readmit,
        messages.Swap,
        messages.AddBot,
        messages.NewCode,
        messages.ResetTally,
    )

    def __init__(self, services: Services, rooms: Rooms, placements: Placements, updates: Updates) -> None:
        self._services, self._rooms, self._placements, self._updates = services, rooms, placements, updates

    def receive(self, guest: Guest, message: messages.FromClient, now_ms: int) -> None:
        room = self._rooms.by_guest.get(guest)
        if isinstance(message, messages.LeaveRoom):
            return self._rooms.leave(guest)
        if room is None:
            raise RefusedError("not_in_room", "You are not in a room.")
        if isinstance(message, messages.Ready):
            check_games(guest, (room.game,))
            room.set_ready(guest, ready=message.ready)
        elif guest is room.acting_owner:
            self._obey(guest, room, message, now_ms)
        else:
            raise RefusedError("not_owner", "Only the room's owner can do that.")
        return room.touch()

    def _obey(self, owner: Guest, room: Room, request: messages.FromClient, now_ms: int) -> None:
        match request:
            case messages.SetRoom(game, locked):
                playlist = None if game == room.game else (game,)
                self._set_options(owner, room, messages.RoomOptions(playlist, locked=locked))
            case messages.RoomOptions():
                self._set_options(owner, room, request)
            case messages.Remove(player):
                self._remove(owner, room, room.find(player))
            case messages.Readmit():
                room.removed = []
            case messages.Swap(seat, unseat):
                room.seating.swap(room.find(seat) if seat else None, room.find(unseat) if unseat else None)
            case messages.AddBot(skill):
                self._add_bot(room, skill)
            case messages.NewCode():
                self._rooms.change_code(room, owner, now_ms)
            case messages.ResetTally():
                room.tally = Tally()

    def _set_options(self, owner: Guest, room: Room, request: messages.RoomOptions) -> None:
        for guest in (owner, *(member for member in room.members if isinstance(member, RoomBot))):
            check_games(guest, request.playlist or ())
        room.set_options(request)
        if request.locked and room.match:
            self._placements.unlist(room.match)

    def _remove(self, owner: Guest, room: Room, member: Guest) -> None:
        room.tally.scores.pop(member.player.id, None)
        if isinstance(member, RoomBot):
            room.seating.remove(member)
            return
        if member is not owner:
            room.keep_out(member.player.id)
        self._rooms.leave(member)
        self._updates.tell([member], "removed", "The owner removed you from the room.")

    def _add_bot(self, room: Room, skill: str) -> None:
        if len(room.seating.seated()) >= MAX_SEATS or len(room.members) >= MAX_MEMBERS:
            raise RefusedError("seats_full", "There is no seat left for a bot.")
        name = name_bot(skill, {member.player.name for member in room.members})
        bot = RoomBot(Player(player_id(self._services.random_bytes(32)), name, bot=True), skill, self._services.catalog)
        check_games(bot, room.options.playlist)
        room.seating.add(bot)

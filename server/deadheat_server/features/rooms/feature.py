"""Rooms in the lobby: making and joining one, what members may ask of it, and what only its owner may."""

from msgspec.structs import replace

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player
from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import RoomView
from deadheat_protocol.wire.login import player_id
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.bot_names import name_bot
from deadheat_server.core.lobby.feature import Feature, StatusFields
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.lobby import Lobby
from deadheat_server.core.services import Services
from deadheat_server.features.rooms.bots import RoomBot
from deadheat_server.features.rooms.room import MAX_MEMBERS, Room
from deadheat_server.features.rooms.rooms import Rooms
from deadheat_server.features.rooms.tally import Tally
from deadheat_server.records import Moderation, as_shown


def join(lobby: Lobby, services: Services) -> None:
    lobby.add(RoomFeature(lobby, services))


class RoomFeature(Feature):
    requests = (
        messages.CreateRoom,
        messages.JoinRoom,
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

    def __init__(self, lobby: Lobby, services: Services) -> None:
        self.rooms = Rooms(lobby, services, self)
        self._lobby, self._services = lobby, services

    def receive(self, guest: Guest, message: messages.FromClient, now_ms: int) -> None:
        if not isinstance(message, messages.CreateRoom | messages.JoinRoom):
            return self._receive_from_member(guest, message, now_ms)
        self._lobby.check_free(guest)
        if isinstance(message, messages.CreateRoom):
            self.rooms.create(guest, message.game, now_ms)
        else:
            self.rooms.join(guest, message.code, now_ms)
        return self._lobby.call_away(guest, now_ms, self)

    def arrived(self, guest: Guest, now_ms: int) -> None:
        self.rooms.welcome_back(guest)
        self.rooms.touch(guest)

    def disconnected(self, guest: Guest, now_ms: int) -> None:
        self.rooms.touch(guest)

    def changed(self, guest: Guest) -> None:
        self.rooms.touch(guest)

    def moderated(self, before: Moderation) -> None:
        if before.names != self._lobby.moderation.names:
            for room in self.rooms.by_code.values():
                if room.tally.played:
                    room.touch()

    def called_away(self, guest: Guest, now_ms: int) -> None:
        self.rooms.leave(guest)

    def departed(self, guest: Guest, now_ms: int) -> None:
        self.rooms.mark_absent(guest, now_ms)

    def tick(self, now_ms: int) -> None:
        self.rooms.tick(now_ms)
        self._services.counters.rooms = len(self.rooms.by_code)

    def fill_statuses(self, statuses: dict[Guest, StatusFields], now_ms: int) -> None:
        views: dict[Room, RoomView] = {}
        for guest, fields in statuses.items():
            if room := self.rooms.by_guest.get(guest):
                if room not in views:
                    # A room's winner may have left, and is then named by its tally.
                    view = room.view(now_ms)
                    winner = view.winner and as_shown(view.winner, self._lobby.moderation.names)
                    views[room] = replace(view, winner=winner)
                fields["room"] = views[room]

    def code_names(self, code: str) -> str | None:
        return "room" if self.rooms.has_code(code) else None

    def _receive_from_member(self, guest: Guest, message: messages.FromClient, now_ms: int) -> None:
        room = self.rooms.by_guest.get(guest)
        if isinstance(message, messages.LeaveRoom):
            return self.rooms.leave(guest)
        if room is None:
            raise RefusedError("not_in_room", sentence("You are not in a room."))
        if isinstance(message, messages.Ready):
            guest.check_games((room.game,))
            room.set_ready(guest, ready=message.ready)
        elif guest is room.acting_owner:
            self._obey(guest, room, message, now_ms)
        else:
            raise RefusedError("not_owner", sentence("Only the room's owner can do that."))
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
                self.rooms.change_code(room, owner, now_ms)
            case messages.ResetTally():
                room.tally = Tally()

    def _set_options(self, owner: Guest, room: Room, request: messages.RoomOptions) -> None:
        for guest in (owner, *(member for member in room.members if isinstance(member, RoomBot))):
            guest.check_games(request.playlist or ())
        room.set_options(request)
        if request.locked and room.match:
            self._lobby.placements.unlist(room.match)

    def _remove(self, owner: Guest, room: Room, member: Guest) -> None:
        room.tally.scores.pop(member.player.id, None)
        if isinstance(member, RoomBot):
            room.seating.remove(member)
            return
        if member is not owner:
            room.keep_out(member.player.id)
        self.rooms.leave(member)
        self._lobby.updates.tell([member], "removed", sentence("The owner removed you from the room."))

    def _add_bot(self, room: Room, skill: str) -> None:
        if len(room.seating.seated()) >= MAX_SEATS or len(room.members) >= MAX_MEMBERS:
            raise RefusedError("seats_full", sentence("There is no seat left for a bot."))
        name = name_bot(skill, {member.player.name for member in room.members})
        bot = RoomBot(Player(player_id(self._services.random_bytes(32)), name, bot=True), skill, self._services.catalog)
        bot.check_games(room.options.playlist)
        room.seating.add(bot)

"""Rooms in the journal, so that they and their tallies outlast the lobby."""

from collections.abc import Callable

from msgspec import Struct

from deadheat_protocol import codec
from deadheat_protocol.errors import MalformedError
from deadheat_protocol.results import Player
from deadheat_server.core.lobby.room import Options, Room
from deadheat_server.core.lobby.room_bots import RoomBot
from deadheat_server.core.lobby.seating import Membership
from deadheat_server.core.lobby.tally import Tally
from deadheat_server.core.rate_limits import HOUR_MS
from deadheat_server.core.services import Services

STALE_MS = 6 * HOUR_MS
"""A room that has not changed for this long belongs to another evening, and is not restored."""
_PREFIX = "room/"


class _Saved(Struct, frozen=True):
    options: Options
    game: str
    owner: str
    members: dict[str, Membership]
    removed: list[str]
    tally: Tally
    match: str | None
    bots: list[tuple[Player, str]]
    """The server's own among the members, each with its skill."""


class SavedRooms:
    def __init__(self, services: Services) -> None:
        self._journal, self._wall_ms, self._catalog = services.journal, services.wall_ms, services.catalog
        self._written: dict[str, bytes] = {}

    def save(self, room: Room) -> None:
        """Most changes, such as getting ready, are to nothing that is kept, and write nothing."""
        everyone = room.seating.absent | {guest.player.id: member for guest, member in room.members.items()}
        members = {player_id: Membership(member.marker, member.benched) for player_id, member in everyone.items()}
        bots = [(guest.player, guest.skill) for guest in room.members if isinstance(guest, RoomBot)]
        saved = _Saved(room.options, room.game, room.owner, members, room.removed, room.tally, room.match, bots)
        event = codec.pack(saved)
        if self._written.get(room.code) != event:
            self._written[room.code] = event
            self._journal.replace(_PREFIX + room.code, [codec.pack(self._wall_ms()), event])

    def drop(self, code: str) -> None:
        if self._written.pop(code, None):
            self._journal.drop(_PREFIX + code)

    def load(self, make_room: Callable[[str, Options, str], Room], then: Callable[[list[Room], int], None]) -> None:
        """Hand over the rooms of an earlier lobby, each with all its members absent."""

        def read(streams: dict[str, list[bytes]], now_ms: int) -> None:
            rooms = []
            for stream, events in streams.items():
                code = stream.removeprefix(_PREFIX)
                if code in self._written:
                    continue
                if saved := self._unpack(events):
                    self._written[code] = events[1]
                    rooms.append(self._restore(make_room(code, saved.options, saved.owner), saved))
                else:
                    self._journal.drop(stream)
            then(rooms, now_ms)

        self._journal.load(_PREFIX, read)

    def _unpack(self, events: list[bytes]) -> _Saved | None:
        """None for a room that is stale, damaged, or for a game that this server lacks."""
        try:
            saved_ms, saved = codec.convert([*map(codec.unpack, events)], tuple[int, _Saved])
        except MalformedError:
            return None
        playable = saved.game in saved.options.playlist and all(g in self._catalog for g in saved.options.playlist)
        return saved if playable and self._wall_ms() - saved_ms < STALE_MS else None

    def _restore(self, room: Room, saved: _Saved) -> Room:
        room.game, room.removed, room.tally, room.match = saved.game, saved.removed, saved.tally, saved.match
        room.seating.absent = saved.members
        for player, skill in saved.bots:
            room.seating.add(RoomBot(player, skill, self._catalog))
        return room

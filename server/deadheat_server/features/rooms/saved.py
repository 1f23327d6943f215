"""Rooms in the journal, so that they and their tallies outlast the lobby."""

from collections.abc import Callable

from msgspec import Struct

from deadheat_protocol.errors import MalformedError
from deadheat_protocol.formats import codec
from deadheat_protocol.match.results import Player
from deadheat_server.core.rate_limits import HOUR_MS
from deadheat_server.core.services import Services
from deadheat_server.features.rooms.bots import RoomBot
from deadheat_server.features.rooms.room import Options, Room
from deadheat_server.features.rooms.seating import Membership
from deadheat_server.features.rooms.tally import Tally

STALE_MS = 6 * HOUR_MS
"""A stored room that has not changed for this long is not restored: its evening is over."""
STREAM_PREFIX = "room/"


class _Saved(Struct, frozen=True):
    options: Options
    game: str
    owner: str
    members: dict[str, Membership]
    removed: list[str]
    tally: Tally
    match: str | None
    bots: list[tuple[Player, str]]
    """The members that are the server's own bots, each with its skill."""


class SavedRooms:
    def __init__(self, services: Services) -> None:
        self._journal, self._wall_ms, self._catalog = services.journal, services.wall_ms, services.catalog
        self._written: dict[str, bytes] = {}

    def save(self, room: Room) -> None:
        """Store a room if its stored part has changed. Most changes, such as getting ready, write nothing."""
        everyone = room.seating.absent | {guest.player.id: member for guest, member in room.members.items()}
        members = {player_id: Membership(member.marker, member.benched) for player_id, member in everyone.items()}
        bots = [(guest.player, guest.skill) for guest in room.members if isinstance(guest, RoomBot)]
        saved = _Saved(room.options, room.game, room.owner, members, room.removed, room.tally, room.match, bots)
        event = codec.pack(saved)
        if self._written.get(room.code) != event:
            self._written[room.code] = event
            self._journal.replace(STREAM_PREFIX + room.code, [codec.pack(self._wall_ms()), event])

    def drop(self, code: str) -> None:
        if self._written.pop(code, None):
            self._journal.drop(STREAM_PREFIX + code)

    def restore(self, code: str, events: list[bytes], make_room: Callable[[str, Options, str], Room]) -> Room | None:
        """The room that a journal stream holds. A stream with no usable room is dropped."""
        if (saved := self._unpack(events)) is None:
            self._journal.drop(STREAM_PREFIX + code)
            return None
        self._written[code] = events[1]
        return self._fill(make_room(code, saved.options, saved.owner), saved)

    def _unpack(self, events: list[bytes]) -> _Saved | None:
        """The saved room, or None if it is stale, damaged, or for a game that this server lacks."""
        try:
            saved_ms, saved = codec.convert([*map(codec.unpack, events)], tuple[int, _Saved])
        except MalformedError:
            return None
        playable = saved.game in saved.options.playlist and all(g in self._catalog for g in saved.options.playlist)
        return saved if playable and self._wall_ms() - saved_ms < STALE_MS else None

    def _fill(self, room: Room, saved: _Saved) -> Room:
        room.game, room.removed, room.tally, room.match = saved.game, saved.removed, saved.tally, saved.match
        room.seating.absent = saved.members
        for player, skill in saved.bots:
            room.seating.add(RoomBot(player, skill, self._catalog))
        return room

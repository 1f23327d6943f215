"""One room: its owner and options, ready-up, and what its matches add to the tally."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import asdict, replace

from deadheat_protocol.language import sentence
from deadheat_protocol.match.results import Player, Result
from deadheat_protocol.wire.api import Member, RoomView
from deadheat_protocol.wire.messages import RoomOptions
from deadheat_server.core.effects import RefusedError
from deadheat_server.core.lobby.guest import Guest
from deadheat_server.core.lobby.placement import Placements
from deadheat_server.features.rooms.bots import RoomBot
from deadheat_server.features.rooms.seating import Seating
from deadheat_server.features.rooms.tally import Tally

MAX_MEMBERS = 32
PATIENCE_MS = 20_000
"""How long a room's ready players wait for the others, before the match starts without them."""
MOST_REMOVED = 200


class Options(Struct, frozen=True):
    """The options that a room's owner has chosen. `RoomView` says what each means."""

    playlist: tuple[str, ...]
    locked: bool
    closed: bool = False
    held: bool = False
    turns: bool = False
    first_to: int = 0
    by_place: bool = False


class Room:
    def __init__(
        self, code: str, options: Options, owner: str, placements: Placements, changed: Callable[["Room"], object]
    ) -> None:
        self.code, self.options, self.game = code, options, options.playlist[0]
        self.owner = owner
        """The id of the room's owner. While that player is absent, another member acts for them."""
        self.seating, self.tally = Seating(), Tally()
        self.members = self.seating.members
        self.removed: list[str] = []
        self.match: str | None = None
        self.deadline_ms: int | None = None
        self._placements, self._changed = placements, changed

    @property
    def clients(self) -> list[Guest]:
        """The members who are not the server's own bots. Without any, the room is vacant."""
        return [guest for guest in self.members if not isinstance(guest, RoomBot)]

    @property
    def acting_owner(self) -> Guest:
        """The owner, or else the person who has been in the room longest. A bot gives way to any person."""
        return min(self.clients, key=lambda guest: (guest.player.bot, guest.player.id != self.owner))

    @property
    def winner(self) -> Player | None:
        winner = self.tally.winner(self.options.first_to, by_place=self.options.by_place)
        # Look the winner up afresh, since they may have changed their name or had it reset by a moderator.
        return winner and next((guest.player for guest in self.members if guest.player.id == winner.id), winner)

    @property
    def locked(self) -> bool:
        return self.options.locked

    @property
    def is_closed(self) -> bool:
        return self.options.closed and self._owner_can_undo()

    def touch(self) -> None:
        self._changed(self)

    def update_owner(self) -> None:
        """Choose a new owner if the room needs one. Call this whenever the members have changed."""
        if self.clients and self.owner not in self.seating.absent:
            self.owner = self.acting_owner.player.id
        self.touch()

    def find(self, player_id: str) -> Guest:
        for guest in self.members:
            if guest.player.id == player_id:
                return guest
        raise RefusedError("no_such_member", sentence("That player is not in the room."))

    def keep_out(self, player_id: str) -> None:
        self.removed = [*self.removed, player_id][-MOST_REMOVED:]

    def set_ready(self, guest: Guest, *, ready: bool) -> None:
        self.members[guest].ready = ready and self.members[guest].seated

    def set_options(self, request: RoomOptions) -> None:
        changes = {name: value for name, value in asdict(request).items() if value is not None}
        if request.playlist:
            changes["playlist"] = tuple(dict.fromkeys(request.playlist))
        self.options = replace(self.options, **changes)
        if self.game not in self.options.playlist:
            self._set_game(self.options.playlist[0])

    def starters(self, now_ms: int) -> list[Guest]:
        """The members who play, if a match is due to start now."""
        if self.match or self._is_held():
            self.deadline_ms = None
            return []
        ready = [guest for guest in self.members if self._is_ready(guest) and not _is_away(guest)]
        if len(ready) >= 2 and ready == self.seating.seated() and not all(isinstance(g, RoomBot) for g in ready):
            return ready
        # Bots are always ready, so ready bots alone do not start the countdown for the others.
        if len(ready) < 2 or all(guest.player.bot for guest in ready):
            self.deadline_ms = None
        elif self.deadline_ms is None:
            self.deadline_ms = now_ms + PATIENCE_MS
        return ready if self.deadline_ms is not None and now_ms >= self.deadline_ms else []

    def markers(self, guests: list[Guest]) -> tuple[int, ...]:
        """The colours and shapes that these members keep in their match.

        Empty if they are simply those of the seats.
        """
        markers = tuple(self.members[guest].marker or 0 for guest in guests)
        return () if markers == tuple(range(len(guests))) else markers

    def begin(self, match_id: str) -> None:
        self.match, self.deadline_ms = match_id, None
        if self.winner:
            self.tally = Tally()

    def finished(self, result: Result, now_ms: int) -> None:
        places = {player.id: player.place for player in result.players}
        if result.end != "aborted":
            self.tally.add(result)
            for player_id in places.keys() & self.removed:
                del self.tally.scores[player_id]
            if result.game == self.game:
                playlist = self.options.playlist
                self._set_game(playlist[(playlist.index(self.game) + 1) % len(playlist)])
            if self.options.turns:
                self.seating.take_turns(places)
        self.called_off(set(places), now_ms)

    def called_off(self, absent: set[str], now_ms: int) -> None:
        for guest, member in self.members.items():
            if guest.player.id in absent:
                member.ready = False
        self.match = None
        self.touch()

    def lost(self, now_ms: int) -> None:
        """The room's match was lost with its node. Everyone is still ready, so it starts again."""
        self.called_off(set(), now_ms)

    def view(self, now_ms: int) -> RoomView:
        options, placement = self.options, self._placements.by_match.get(self.match or "")
        return RoomView(
            code=self.code,
            game=self.game,
            locked=self.locked,
            owner=self.acting_owner.player.id if self.clients else self.owner,
            members=tuple(map(self._show, self.members)),
            match=self.match if placement and placement.running else None,
            starts_in_ms=None if self.deadline_ms is None else max(0, self.deadline_ms - now_ms),
            playlist=options.playlist,
            first_to=options.first_to,
            by_place=options.by_place,
            turns=options.turns,
            held=self._is_held(),
            closed=self.is_closed,
            removed=len(self.removed),
            played=self.tally.played,
            winner=self.winner,
        )

    def _show(self, guest: Guest) -> Member:
        player, member, score = guest.player, self.members[guest], self.tally.of(guest.player)
        ready, away = self._is_ready(guest), _is_away(guest)
        return Member(
            player.id, player.name, player.bot, member.seated, ready, away, score.wins, score.points, member.marker
        )

    def _is_ready(self, guest: Guest) -> bool:
        return self.members[guest].seated if isinstance(guest, RoomBot) else self.members[guest].ready

    def _set_game(self, game: str) -> None:
        if game != self.game:
            self.game = game
            for member in self.members.values():
                member.ready = False

    def _is_held(self) -> bool:
        return self.options.held and self._owner_can_undo()

    def _owner_can_undo(self) -> bool:
        """Open and unpause a room that passes to a simple client, which has no way to do that and would be stuck for
        good.
        """
        return not self.clients or not self.acting_owner.is_simple


def _is_away(guest: Guest) -> bool:
    return guest.connection is None and not isinstance(guest, RoomBot)

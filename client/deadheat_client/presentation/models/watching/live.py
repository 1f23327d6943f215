"""What can be watched on a server now."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.model import App, Model
from deadheat_client.presentation.models.watching.director import tournament_route, tournaments_route
from deadheat_client.presentation.models.watching.spectate import SpectateModel
from deadheat_client.presentation.theme import Colour
from deadheat_client.presentation.views import VIEWS
from deadheat_client.presentation.wording import counted
from deadheat_protocol.features.tournaments import Tournament, clean_tournament_code
from deadheat_protocol.names import CODE_LENGTH, clean_code, code_letters, printable, shown_names
from deadheat_protocol.text.tournament_words import progress
from deadheat_protocol.wire.api import LiveMatch, RoomView

_POLL_MS = 1500
_TOURNAMENTS_POLL_MS = 5000


class LiveRow(NamedTuple):
    match: str
    accent: Colour
    heading: str
    audience: str
    leaders: list[tuple[int, str, str]]
    """The seat, name and score of the two who are ahead."""
    watch: Callable[[], None]


class RoomRow(NamedTuple):
    code: str
    game: str
    state: str
    watch: Callable[[], None]


class LiveModel(Model):
    title, matches_heading, rooms_heading = "Watch", "Live now, best first", "Follow a room or tournament"
    no_matches = "Nobody is playing just now.\nMatches appear here as they start, or go back and start one."
    no_rooms = "No open rooms. A locked room is watched by its code."

    def __init__(self, app: App, address: Address) -> None:
        super().__init__(app)
        self.address = address
        self.live = Feed.of(self, "the live matches", address, routes.live, _POLL_MS)
        self._tournaments = Feed.of(self, "the tournaments", address, tournaments_route, _TOURNAMENTS_POLL_MS)
        self._rooms = Feed.of(self, "the rooms", address, routes.rooms, _POLL_MS)

    @property
    def matches(self) -> list[LiveRow]:
        return list(map(self._match_row, self.live.value.matches if self.live.value else ()))

    @property
    def rooms(self) -> list[RoomRow]:
        """Tournaments in progress come first."""
        tournaments = self._tournaments.value.tournaments if self._tournaments.value else ()
        rows = [self._tournament_row(tournament) for tournament in tournaments if not tournament.over]
        return [*rows, *map(self._room_row, self._rooms.value.rooms if self._rooms.value else ())]

    def watch_room(self, typed: str) -> None:
        self._follow(typed, tv=False)

    def start_tv(self, typed_room: str = "") -> None:
        if typed_room.strip():
            self._follow(typed_room, tv=True)
        else:
            self.app.push(SpectateModel(self.app, self.address, tv=True))

    def update(self, now_ms: float) -> None:
        self.live.update(now_ms)
        self._rooms.update(now_ms)
        if self.on_top:
            self._tournaments.update(now_ms)

    def _follow(self, typed: str, *, tv: bool) -> None:
        """Rooms and tournaments have codes alike, and only the server knows which this is."""
        code = clean_tournament_code(typed) if len(code_letters(typed)) > CODE_LENGTH else clean_code(typed)

        def as_tournament(_: Tournament) -> None:
            self.app.push(SpectateModel(self.app, self.address, tv=tv, tournament=code))

        def as_room(_: str) -> None:
            self.app.push(SpectateModel(self.app, self.address, room=code, tv=tv))

        if any(room.code == code for room in (self._rooms.value.rooms if self._rooms.value else ())):
            as_room(code)
        else:
            self.fetch(self.address, tournament_route(code), as_tournament, as_room)

    def _tournament_row(self, tournament: Tournament) -> RoomRow:
        watch = self.opener(SpectateModel, self.address, tournament=tournament.tournament)
        return RoomRow(tournament.tournament, printable(tournament.title), progress(tournament), watch)

    def _match_row(self, match: LiveMatch) -> LiveRow:
        players, names = match.players, shown_names(match.players)
        ahead = sorted(sorted(range(len(players)), key=lambda seat: -players[seat].score)[:2])
        return LiveRow(
            match.match,
            VIEWS[match.game].accent if match.game in VIEWS else theme.MUTED,
            wording.title(match.game) + f" · {len(players)} players" * (len(players) > 2),
            f"{match.spectators} watching" * bool(match.spectators),
            [(seat, names[seat], f"{players[seat].score:,}") for seat in ahead],
            self.opener(SpectateModel, self.address, match.match),
        )

    def _room_row(self, room: RoomView) -> RoomRow:
        state = counted(len(room.members), "player") + " · playing" * bool(room.match)
        return RoomRow(room.code, wording.title(room.game), state, partial(self.watch_room, room.code))

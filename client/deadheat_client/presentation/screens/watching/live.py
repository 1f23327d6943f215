"""What can be watched on a server now."""

from functools import partial

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.games import accent_of
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.watching.director import tournament_route, tournaments_route
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.ui.controls import Action, Card, Field, Run, Toggle
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, Text, muted, seat_mark, section
from deadheat_protocol.features.tournaments import Tournament, clean_tournament_code
from deadheat_protocol.language import number, tr, trn
from deadheat_protocol.names import CODE_LENGTH, clean_code, code_letters, printable, shown_names
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import player_count
from deadheat_protocol.text.results import game_title
from deadheat_protocol.text.tournament_words import progress, title_of
from deadheat_protocol.wire.api import LiveMatch, RoomView

_POLL_MS = 1500
_TOURNAMENTS_POLL_MS = 5000


class LiveModel(Model):
    def __init__(self, app: App, address: Address) -> None:
        super().__init__(app)
        self.address, self._as_tv = address, False
        self.live = Feed.of(self, address, routes.live, _POLL_MS)
        self._tournaments = Feed.of(self, address, tournaments_route, _TOURNAMENTS_POLL_MS)
        self._rooms = Feed.of(self, address, routes.rooms, _POLL_MS)

    def layout(self, now_ms: float) -> Screen:
        matches = [*map(self._match_card, self.live.value.matches if self.live.value else ())]
        nobody = muted(tr("Nobody is playing just now. Matches appear here as they start."))
        tournaments = self._tournaments.value.tournaments if self._tournaments.value else ()
        followed = section(
            tr("Follow a room or tournament"),
            Field("code", tr("Code"), tr("Watch"), self.watch_room, longest=200, capitals=True),
            (self._tournament_card(tournament) for tournament in tournaments if not tournament.over),
            map(self._room_card, self._rooms.value.rooms if self._rooms.value else ()),
            Toggle("tv", tr("In TV mode, for a projector"), self._as_tv, self._set_as_tv, colour=theme.MAGENTA),
        )
        body = Columns(section(tr("Live now, best first"), self.live.instead() or matches or nobody), followed)
        tv = Action(
            "tv_mode", tr("TV mode"), self.opener(SpectateModel, self.address, tv=True), "primary", icon=icons.EYE
        )
        return Page(tr("Watch"), self.back, body, actions=tv, colour=theme.MAGENTA)

    def watch_room(self, typed: str) -> None:
        self._follow(typed, tv=self._as_tv)

    def _set_as_tv(self, on: bool) -> None:
        self._as_tv = on

    def update(self, now_ms: float) -> None:
        self.live.update(now_ms)
        self._rooms.update(now_ms)
        if self.on_top:
            self._tournaments.update(now_ms)

    def _follow(self, typed: str, *, tv: bool) -> None:
        """Follow whatever has this code or link.

        Rooms and tournaments have codes alike, and only the server knows which it is.
        """
        if "/" in typed:
            to = links.destination(typed)
            typed = to.room or to.tournament or typed
        code = clean_tournament_code(typed) if len(code_letters(typed)) > CODE_LENGTH else clean_code(typed)

        def as_tournament(_: Tournament) -> None:
            self.app.push(SpectateModel(self.app, self.address, tv=tv, tournament=code))

        def as_room(_: str) -> None:
            self.app.push(SpectateModel(self.app, self.address, room=code, tv=tv))

        if any(room.code == code for room in (self._rooms.value.rooms if self._rooms.value else ())):
            as_room(code)
        else:
            self.fetch(self.address, tournament_route(code), as_tournament, as_room)

    def _tournament_card(self, tournament: Tournament) -> Card:
        watch = self.opener(SpectateModel, self.address, tv=self._as_tv, tournament=tournament.tournament)
        return _followed(tournament.tournament, title_of(tournament), progress(tournament), watch)

    def _room_card(self, room: RoomView) -> Card:
        state = figures.joined(player_count(len(room.members)), tr("playing") if room.match else "")
        return _followed(room.code, game_title(room.game), state, partial(self.watch_room, room.code))

    def _match_card(self, match: LiveMatch) -> Card:
        players, names, colour = match.players, shown_names(match.players), accent_of(match.game)
        heading = figures.joined(game_title(match.game), player_count(len(players)) if len(players) > 2 else "")
        audience = bool(match.spectators) and muted(trn("{count} watching", "{count} watching", match.spectators))
        ahead = sorted(sorted(range(len(players)), key=lambda seat: -players[seat].score)[:2])
        leaders = (
            Line(seat_mark(seat), printable(names[seat]), Text(number(players[seat].score), "bold"), wide=1)
            for seat in ahead
        )
        watch = self.opener(SpectateModel, self.address, match.match)
        return Card("match", match.match, watch, Line(Text(heading, "bold", colour), audience), leaders, colour=colour)


def _followed(code: str, title: str, state: str, watch: Run) -> Card:
    return Card(
        "follow", code, watch, Line(Text(code, "bold", theme.GOLD), title, wide=1), muted(state), colour=theme.GOLD
    )

"""The way from the lobby to a tournament: the server's list, a code, or a new one."""

from collections.abc import Callable
from functools import partial

from deadheat_client import links
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.tournaments.making import MakingModel
from deadheat_client.presentation.screens.tournaments.participation import Participation
from deadheat_client.presentation.screens.tournaments.tournament import TournamentModel
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.watching.director import tournament_route, tournaments_route
from deadheat_client.presentation.ui.controls import Action, Card, Field
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, Stack, Text, muted, section
from deadheat_protocol.features.tournaments import (
    CALL_MS,
    WALKOVER_MS,
    Tournament,
    TournamentReminder,
    clean_tournament_code,
)
from deadheat_protocol.language import tr
from deadheat_protocol.names import CODE_LENGTH, clean_code, code_letters, printable
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import player_count
from deadheat_protocol.text.results import isolated
from deadheat_protocol.text.tournament_words import badges, coming_up, format_name, progress, start_time, title_of

_POLL_MS = 4000
_LOBBY_POLL_MS = 30_000
"""How often the lobby of a public server asks for the list, since everyone who is online does."""
_MOST_IN_LOBBY = 2


class TournamentsPart(LobbyPart):
    """Opens tournaments from the lobby.

    It takes a player who logs in back to theirs, and on a LAN announces new ones.
    """

    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        self.latest: str | None = None
        """The code last opened, since an unlisted tournament is found by nothing else."""
        self._typed: str | None = None
        self._listed = Feed.of(
            lobby, visit.address, tournaments_route, _POLL_MS if visit.address.local else _LOBBY_POLL_MS
        )
        self._known: set[str] = set()
        self._called_until_ms: dict[str, float] = {}
        """By code, until when the player is to be taken to a scheduled tournament, as soon as they are idle."""

    @property
    def action(self) -> Action:
        return Action("tournaments", tr("Tournaments"), self.lobby.opener(ListingModel, self), icon=icons.CROWN)

    @property
    def home(self) -> TournamentModel | None:
        return next((model for model in self.app.models if isinstance(model, TournamentModel)), None)

    def match_model(self) -> Model | None:
        return self.home.match_model() if self.home else None

    def open(self, typed_code: str, *, enter: bool = False) -> None:
        code = clean_tournament_code(_linked_code(typed_code) or typed_code)
        self.app.pop_to(self.lobby)
        part = Participation(self.visit)
        part.follow(code)
        if enter:
            part.enter()
        self.show(part)

    def show(self, part: Participation) -> None:
        self.latest = part.code
        self._known.add(part.code)
        self.app.pop_to(self.lobby)
        self.app.push(TournamentModel(self.app, part, self.open))

    def takes_code(self, typed: str) -> bool:
        """Hear of a code that was typed as a room's. True if it is too long to be one, and has been opened here."""
        if _linked_code(typed) or len(code_letters(typed)) > CODE_LENGTH:
            self.open(typed)
            return True
        self._typed = clean_code(typed)
        return False

    def update(self, now_ms: float) -> None:
        if self._typed:
            self._try_typed(self._typed)
        if reminder := self.visit.latest(TournamentReminder):
            self._heed(reminder, now_ms)
        if self.lobby.on_top:
            self._listed.update(now_ms)
            if self.visit.address.local:
                self._announce()

    def coming_up(self) -> Columns | None:
        """The tournaments that can be entered, for the top of the lobby."""
        shown = coming_up(self._listed.value.tournaments if self._listed.value else (), _MOST_IN_LOBBY)
        return Columns((_card(each, self.open) for each in shown), least_em=16) if shown else None

    def _heed(self, reminder: TournamentReminder, now_ms: float) -> None:
        """Take an idle player to their tournament, unless it is far off. A busy one is told that it is starting."""
        status = self.visit.now.status
        idle = self.lobby.on_top and not (status.queued or status.room or status.offer)
        if reminder.starts_in_ms is None:
            if self.latest is None and idle:
                self.open(reminder.code)
        elif reminder.starts_in_ms > CALL_MS:
            self.latest = self.latest or reminder.code
        elif self.home and self.home.code == reminder.code:
            self._called_until_ms[reminder.code] = 0
        elif reminder.code not in self._called_until_ms:
            self._called_until_ms[reminder.code] = now_ms + reminder.starts_in_ms + WALKOVER_MS
            self.latest = reminder.code
            if not idle:
                words = tr("“{title}” is about to start: press Tournaments.", title=isolated(printable(reminder.title)))
                self.app.toast(words, theme.GOLD)
        elif idle and now_ms < self._called_until_ms[reminder.code]:
            self.open(reminder.code)

    def _announce(self) -> None:
        for tournament in self._listed.value.tournaments if self._listed.value else ():
            if tournament.takes_entries and not tournament.starts_at and tournament.tournament not in self._known:
                self._known.add(tournament.tournament)
                self.app.toast(
                    tr("“{title}” is open for entries.", title=isolated(title_of(tournament))),
                    theme.GOLD,
                )

    def _try_typed(self, code: str) -> None:
        """If no room has the code, the refusal is held back while the server is asked for such a tournament."""
        with self.visit.online.session() as session:
            if refusal := next((notice for notice in session.notices if notice.code == "no_such_room"), None):
                session.notices.remove(refusal)
        if refusal:
            self._typed, route, text = None, tournament_route(code), refusal.text
            self.lobby.fetch(self.visit.address, route, lambda _: self.open(code), lambda _: self.app.toast(text))


class ListingModel(Model):
    def __init__(self, app: App, opener: TournamentsPart) -> None:
        super().__init__(app)
        visit = opener.visit
        self.listed = Feed.of(self, visit.address, tournaments_route, _POLL_MS)
        self._part = opener

    def layout(self, now_ms: float) -> Screen:
        part = self._part
        make = self.opener(MakingModel, part.visit, part.show)
        ways_in = Stack(
            Action("new", tr("New tournament"), make, "primary", icon=icons.CROWN),
            Field("code", tr("Tournament code"), tr("Open"), part.open, capitals=True),
            part.latest and Action("resume", tr("Back to {code}", code=part.latest), partial(part.open, part.latest)),
        )
        cards = [_card(each, part.open) for each in (self.listed.value.tournaments if self.listed.value else ())]
        empty = muted(tr("None is listed. Make one, or type the code of a friend's."))
        body = Columns(
            ways_in,
            section(tr("On this server"), self.listed.instead() or cards or empty),
            least_em=16,
            weights=(1, 1.6),
        )
        return Page(tr("Tournaments"), self.back, body, colour=theme.GOLD)

    def update(self, now_ms: float) -> None:
        if self.on_top:
            self.listed.update(now_ms)


def _card(tournament: Tournament, open_code: Callable[[str], None]) -> Card:
    code, colour = tournament.tournament, theme.GREEN if tournament.takes_entries else None
    top = Line(Text(title_of(tournament), "bold"), Text(code, "bold", theme.GOLD))
    state = progress(tournament)
    if tournament.starts_at and tournament.state == "open":
        state = start_time(tournament.starts_at)
    players = player_count(len(tournament.standings))
    detail = figures.joined(state, badges(tournament), format_name(tournament.format), players)
    return Card("tournament", code, partial(open_code, code), top, Text(detail, "muted", colour), colour=theme.GOLD)


def _linked_code(typed: str) -> str | None:
    """The code in a pasted link to a tournament or its TV mode."""
    return links.destination(typed.lower()).tournament if "/" in typed else None

"""The way from the lobby to a tournament: the server's list, a code, or a new one."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from deadheat_client.presentation import icons, theme, wording
from deadheat_client.presentation.models.feed import Feed
from deadheat_client.presentation.models.lobby_part import LobbyPart
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.tournaments.making import MakingModel
from deadheat_client.presentation.models.tournaments.participation import Participation
from deadheat_client.presentation.models.tournaments.tournament import TournamentModel
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.models.watching.director import tournament_route, tournaments_route
from deadheat_protocol.features.tournaments import Tournament, TournamentReminder, clean_tournament_code
from deadheat_protocol.names import CODE_LENGTH, clean_code, code_letters, printable
from deadheat_protocol.text.tournament_words import progress

_POLL_MS = 4000


class TournamentRow(NamedTuple):
    code: str
    title: str
    detail: str
    inviting: bool
    open: Callable[[], None]


class TournamentsPart(LobbyPart):
    """It also takes someone who logs in afresh back to their tournament, and on a LAN announces new ones."""

    icon = icons.CROWN

    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        self.latest: str | None = None
        """The code last opened, since an unlisted tournament is found by nothing else."""
        self._typed: str | None = None
        self._listed = Feed.of(lobby, "the tournaments", visit.address, tournaments_route, _POLL_MS)
        self._known: set[str] = set()

    @property
    def action(self) -> Action:
        return Action("Tournaments", self.lobby.opener(ListingModel, self))

    @property
    def home(self) -> TournamentModel | None:
        return next((model for model in self.app.models if isinstance(model, TournamentModel)), None)

    def match_model(self) -> Model | None:
        return self.home.match_model() if self.home else None

    def open(self, typed_code: str, *, enter: bool = False) -> None:
        code = clean_tournament_code(typed_code)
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
        self.app.push(TournamentModel(self.app, part))

    def takes_code(self, typed: str) -> bool:
        """Hear of a code that was typed as a room's. True if it is too long to be one, and has been opened here."""
        if len(code_letters(typed)) > CODE_LENGTH:
            self.open(typed)
            return True
        self._typed = clean_code(typed)
        return False

    def update(self, now_ms: float) -> None:
        if self._typed:
            self._try_typed(self._typed)
        if self.latest is None and self.lobby.on_top and (reminder := self.visit.latest(TournamentReminder)):
            status = self.visit.now.status
            if not (status.queued or status.room or status.offer):
                self.open(reminder.code)
        if self.lobby.on_top and self.visit.address.local:
            self._announce(now_ms)

    def _announce(self, now_ms: float) -> None:
        self._listed.update(now_ms)
        for tournament in self._listed.value.tournaments if self._listed.value else ():
            if tournament.takes_entries and tournament.tournament not in self._known:
                self._known.add(tournament.tournament)
                self.app.toast(f"You can enter “{printable(tournament.title)}”: press Tournaments.", theme.GOLD)

    def _try_typed(self, code: str) -> None:
        """If no room has the code, the refusal is held back while the server is asked for such a tournament."""
        with self.visit.online.session() as session:
            if refusal := next((notice for notice in session.notices if notice.code == "no_such_room"), None):
                session.notices.remove(refusal)
        if refusal:
            self._typed, route, text = None, tournament_route(code), refusal.text
            self.lobby.fetch(self.visit.address, route, lambda _: self.open(code), lambda _: self.app.toast(text))


class ListingModel(Model):
    title, heading, hint = "Tournaments", "On this server", "Tournament code"
    empty = "None is listed. Make one, or type the code of a friend's."

    def __init__(self, app: App, opener: TournamentsPart) -> None:
        super().__init__(app)
        visit = opener.visit
        self.listed = Feed.of(self, "the tournaments", visit.address, tournaments_route, _POLL_MS)
        self.make = Action("New tournament", self.opener(MakingModel, visit, opener.show))
        self.open = opener.open
        self.resume = Action(f"Back to {opener.latest}", partial(opener.open, opener.latest)) if opener.latest else None

    @property
    def rows(self) -> list[TournamentRow]:
        return list(map(self._row, self.listed.value.tournaments if self.listed.value else ()))

    def update(self, now_ms: float) -> None:
        if self.on_top:
            self.listed.update(now_ms)

    def _row(self, tournament: Tournament) -> TournamentRow:
        code, entered = tournament.tournament, wording.counted(len(tournament.standings), "player")
        detail = f"{tournament.format.title()} · {entered} · {progress(tournament)}"
        return TournamentRow(
            code, printable(tournament.title), detail, tournament.takes_entries, partial(self.open, code)
        )

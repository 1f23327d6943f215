"""A ghost, before it is raced: whose it is, what a race means, and who has tried."""

from functools import partial

from deadheat_client import routes
from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.games import accent_of
from deadheat_client.presentation.screens.ghosts.asking import Asking, Question
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import own_name
from deadheat_client.presentation.screens.visit import Visit, VisitOwner
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import (
    Line,
    NameTag,
    Panel,
    Row,
    Text,
    Widget,
    muted,
    problem,
    section,
    waiting,
)
from deadheat_protocol.features.ghosts import GhostPage, Race, RaceGhost
from deadheat_protocol.language import tr
from deadheat_protocol.names import printable
from deadheat_protocol.text import figures, ghosts
from deadheat_protocol.text.people import listed
from deadheat_protocol.wire.messages import Queue


def recorded(race: Race) -> str:
    return tr("A recording from {time}", time=figures.local_time(race.ghost.ended_at))


class RaceModel(Model):
    def __init__(self, app: App, visit: Visit, question: Question, *, start: bool = False) -> None:
        """With `start`, the race begins as soon as the lobby has found the ghost."""
        super().__init__(app)
        self._visit, self._asking, self._start = visit, Asking(visit, question), start
        self._page: Feed[GhostPage] | None = None

    @property
    def race(self) -> Race | None:
        return self._asking.offer.race if self._asking.offer else None

    @property
    def path(self) -> str | None:
        return f"/matches/{self.race.ghost.match}/race/{self.race.ghost.seat}" if self.race else None

    def layout(self, now_ms: float) -> Screen:
        offer, race = self._asking.offer, self.race
        if offer and offer.refusal:
            find = Action("find_match", tr("Find a match"), self._find_match, "primary")
            return Page(tr("No ghost to race"), self.back, problem(printable(offer.refusal.words)), actions=find)
        if race is None:
            return Page(tr("Race a ghost"), self.back, waiting(tr("Loading…")))
        ghost, now = race.ghost, self._visit.now
        about = Panel(
            Text(ghosts.scored(ghost), "bold", theme.GOLD),
            muted(figures.joined(recorded(race), ghosts.attempt(race.attempt))),
            tr("You race a recording of that run, and the race is unrated."),
            race.answers_run and tr("This attempt counts in your record against them."),
            race.enlarged and tr("You play by touch, so you and the ghost both get the large dot."),
            problem(tr("Racing takes you out of your room.") if now.status.room else ""),
            colour=accent_of(ghost.game),
        )
        start = Action("race", tr("Race"), partial(self._visit.request, RaceGhost(ghost.match, ghost.seat)), "primary")
        name = Row(own_name(self, now.you.name), small=True) if now.you else None
        return Page(tr("Race a ghost"), self.back, about, name, self._tries(), actions=start)

    def update(self, now_ms: float) -> None:
        self._asking.update(now_ms)
        self.refresh_ms = None if self._asking.offer else theme.SPINNER_MS
        if self.race is None:
            return
        ghost = self.race.ghost
        if self._page is None:
            route = partial(routes.json_route, GhostPage, "matches", ghost.match, "race", str(ghost.seat))
            self._page = Feed.of(self, self._visit.address, route)
            if self._start:
                self._visit.request(RaceGhost(ghost.match, ghost.seat))
        self._page.update(now_ms)

    def _tries(self) -> Widget | None:
        if self._page is None or self._page.value is None:
            return None
        tries = self._page.value.tries
        lines = [
            Line(NameTag(name), muted(ghosts.attempt(each.attempt)), Text(ghosts.try_scores(each), "bold"))
            for each, name in zip(tries, listed([each.player for each in tries]), strict=True)
        ]
        return section(tr("Who has tried"), lines or muted(tr("Nobody has tried yet. Be the first.")))

    def _find_match(self) -> None:
        visit, app = self._visit, self.app
        with visit.online.session() as session:
            if session.match and session.match.over:
                session.dismiss_match()
        app.pop_to(next(model for model in app.models if isinstance(model, VisitOwner) and model.visit is visit))
        visit.request(Queue(visit.now.games))

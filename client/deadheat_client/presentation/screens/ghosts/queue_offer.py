"""The ghost that is offered to a player who waits alone in the queue."""

from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.ghosts.asking import Asking
from deadheat_client.presentation.screens.ghosts.race import recorded
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Panel, Text, Widget, muted
from deadheat_protocol.features.ghosts import FindGhost, RaceGhost
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures, ghosts

ALONE_MS = 4000
_LOOK_AGAIN_MS = 60_000


class QueueGhost:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._games: tuple[str, ...] = ()
        self._since_ms = 0.0
        self._asking: Asking | None = None

    def layout(self) -> Widget | None:
        race = self._asking.offer.race if self._asking and self._asking.offer else None
        if race is None:
            return None
        start = partial(self._visit.request, RaceGhost(race.ghost.match, race.ghost.seat))
        return Panel(
            Text(ghosts.scored(race.ghost), "bold", theme.GOLD, live=True),
            muted(figures.joined(recorded(race), tr("unrated"), tr("You keep your place in the queue"))),
            Action("race_ghost", tr("Race their ghost"), start, colour=theme.GOLD, subject=race.ghost.match),
        )

    def update(self, now_ms: float) -> None:
        now = self._visit.now
        games = () if now.in_match or now.status.seat else now.status.queued
        if games != self._games:
            self._games, self._since_ms, self._asking = games, now_ms, None
        if games and self._asking is None and now_ms - self._since_ms >= ALONE_MS:
            self._asking = Asking(self._visit, lambda asked: FindGhost(asked, games), none_lasts_ms=_LOOK_AGAIN_MS)
        if self._asking:
            self._asking.update(now_ms)

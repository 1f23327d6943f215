"""The lobby's queue: one ticket for any of several games, and practice while it waits."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import NamedTuple

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.choose import ChooseBotModel, ChooseSoloModel
from deadheat_client.presentation.models.model import Action, Model
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.wire.messages import Cancel, Crowd, Queue

_PRACTICE_NOTE = "You keep your place in the queue"
_CROWD_LAG_MS = 1500


class QueueGame(NamedTuple):
    game: str
    wanted: bool
    want: Callable[[bool], None]
    waiting: int
    note: str


class QueueModel:
    """A part of the lobby's model."""

    heading = "Rated duel: any of"

    def __init__(self, lobby: Model, visit: Visit) -> None:
        self.queued: tuple[str, ...] = ()
        self.practise = Action("Practise solo", lobby.opener(ChooseSoloModel, _PRACTICE_NOTE))
        self.play_bot = Action("Play a bot", lobby.opener(ChooseBotModel, _PRACTICE_NOTE))
        self._visit = visit
        self._wanted = tuple(VIEWS)
        self._since_ms = self._changed_ms = 0.0
        self._crowd: Crowd = visit.now.crowd
        self._counted_for: tuple[str, ...] = ()
        """The games in whose crowds the player is counted. News of the crowd lags behind their ticket."""

    @property
    def first_game(self) -> str:
        """The game to open other screens at."""
        return next(iter(self._ticket or VIEWS))

    @property
    def games(self) -> list[QueueGame]:
        now = self._visit.now
        others = {
            game: self._crowd.waiting.get(game, 0) - (game in self._counted_for) for game in VIEWS if game in now.games
        }
        return [
            QueueGame(game, game in self._wanted, partial(self._want, game), max(0, number), self._note(game, number))
            for game, number in others.items()
        ]

    @property
    def action(self) -> Action:
        if self.queued:
            return Action("Leave the queue", partial(self._visit.request, Cancel()))
        return Action("Find a match", self._send_ticket if self._ticket else None)

    def note(self, now_ms: float) -> str:
        now = self._visit.now
        if self.queued and (wait_ms := now.status.queue_wait_ms - (now_ms - now.status_ms)) > 0:
            return f"Your search starts in {ceil(wait_ms / 1000)} s"
        if self.queued:
            return f"Looking for an opponent  {wording.clock(int(now_ms - self._since_ms))}"
        return "You can practise while you wait." if self._ticket else "Switch on at least one game."

    def update(self, now_ms: float) -> None:
        queued = self._visit.now.status.queued
        if queued and queued != self.queued:
            self._wanted = queued
            self._since_ms = self._since_ms if self.queued else now_ms
        if queued != self.queued:
            self.queued, self._changed_ms = queued, now_ms
        if self._visit.now.crowd != self._crowd or now_ms - self._changed_ms > _CROWD_LAG_MS:
            self._crowd, self._counted_for = self._visit.now.crowd, queued

    @property
    def _ticket(self) -> tuple[str, ...]:
        return tuple(game for game in VIEWS if game in self._wanted and game in self._visit.now.games)

    def _note(self, game: str, others: int) -> str:
        if others > 0:
            return f"{wording.counted(others, 'other')} waiting" if game in self.queued else f"{others:,} waiting"
        return "only you" if game in self.queued else "nobody waiting"

    def _send_ticket(self) -> None:
        self._visit.request(Queue(self._ticket) if self._ticket else Cancel())

    def _want(self, game: str, wanted: bool) -> None:
        self._wanted = (*self._wanted, game) if wanted else tuple(other for other in self._wanted if other != game)
        if self.queued:
            self._send_ticket()

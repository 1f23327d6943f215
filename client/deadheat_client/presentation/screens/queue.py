"""The lobby's queue: one ticket for any of several games, and practice while it waits."""

from functools import partial
from math import ceil

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.choose import ChooseBotModel, ChooseSoloModel
from deadheat_client.presentation.screens.ghosts.queue_offer import QueueGhost
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action, Toggle
from deadheat_client.presentation.ui.widgets import Row, Stack, Widget, muted, section
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.language import tr, trn
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.messages import Cancel, Crowd, Queue

_CROWD_LAG_MS = 1500


class QueueModel:
    """The queue's part of the lobby screen."""

    def __init__(self, lobby: Model, visit: Visit) -> None:
        self.queued: tuple[str, ...] = ()
        self._lobby, self._visit = lobby, visit
        self._ghost = QueueGhost(visit)
        self._joins_once_online = False
        self._wanted = tuple(VIEWS)
        self._since_ms = self._changed_ms = 0.0
        self._crowd: Crowd = visit.now.crowd
        self._counted_for: tuple[str, ...] = ()
        """The games in whose crowds the player is counted. News of the crowd lags behind their ticket."""

    @property
    def first_game(self) -> str:
        """The first game that the player wants to queue for, at which other screens open."""
        return next(iter(self._ticket or VIEWS))

    def layout(self, now_ms: float) -> Widget:
        toggles = (
            Toggle(
                "want",
                game_title(game),
                game in self._wanted,
                partial(self._want, game),
                colour=view.accent,
                subject=game,
                note=self._crowd_note(game),
            )
            for game, view in VIEWS.items()
            if game in self._visit.now.games
        )
        main = Action("find_match", tr("Find a match"), self._send_ticket if self._ticket else None, "primary")
        practice = None
        if self.queued:
            leave = partial(self._visit.request, Cancel())
            main = Action("leave_queue", tr("Leave the queue"), leave, "primary", colour=theme.ORANGE)
            kept, opener = tr("You keep your place in the queue"), self._lobby.opener
            practice = Row(
                Action("practise", tr("Practise solo"), opener(ChooseSoloModel, kept), icon=icons.TARGET),
                Action("play_bot", tr("Play a bot"), opener(ChooseBotModel, kept), icon=icons.BOT),
            )
        note = Stack(muted(self.note(now_ms)), centred=True)
        alone = bool(self.queued) and self._crowd.online == 1
        nobody = alone and Stack(muted(tr("Nobody else is online just now.")), centred=True)
        return section(tr("Rated duel: any of"), toggles, main, note, practice, self._ghost.layout() or nobody)

    def join_once_online(self) -> None:
        self._joins_once_online = True

    def note(self, now_ms: float) -> str:
        now = self._visit.now
        if self.queued and (wait_ms := now.status.queue_wait_ms - (now_ms - now.status_ms)) > 0:
            return tr("Your search starts in {seconds} s", seconds=ceil(wait_ms / 1000))
        if self.queued:
            return tr("Looking for an opponent: {time}", time=figures.clock(int(now_ms - self._since_ms)))
        return tr("You can practise while you wait.") if self._ticket else tr("Switch on at least one game.")

    def update(self, now_ms: float) -> None:
        if self._joins_once_online and self._visit.now.phase == "online":
            self._joins_once_online = False
            self._send_ticket()
        self._ghost.update(now_ms)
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

    def _crowd_note(self, game: str) -> str:
        others = self._crowd.waiting.get(game, 0) - (game in self._counted_for)
        return trn("{count} waiting", "{count} waiting", others) if others > 0 else ""

    def _send_ticket(self) -> None:
        self._visit.request(Queue(self._ticket) if self._ticket else Cancel())

    def _want(self, game: str, wanted: bool) -> None:
        self._wanted = (*self._wanted, game) if wanted else tuple(other for other in self._wanted if other != game)
        if self.queued:
            self._send_ticket()

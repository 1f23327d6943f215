"""The lobby's queue: one ticket for any of several games, and practice while it waits."""

from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect, columns, rows
from deadheat_client.presentation.views import VIEWS
from deadheat_client.window.app import App
from deadheat_client.window.screens import games
from deadheat_client.window.screens.choose import ChooseBotScreen, ChooseSoloScreen
from deadheat_client.window.toolkit.ui import Ui
from deadheat_client.window.visit import Visit
from deadheat_protocol.messages import Cancel, Queue


class QueuePanel:
    def __init__(self, app: App, visit: Visit) -> None:
        self._app, self._visit = app, visit
        self._wanted = tuple(VIEWS)
        self._queued: tuple[str, ...] = ()
        self._since_ms = 0.0

    @property
    def first_game(self) -> str:
        """The game to open other screens at."""
        return next(iter(self._ticket or VIEWS))

    def update(self, now_ms: float) -> None:
        queued = self._visit.now.status.queued
        if queued and queued != self._queued:
            self._wanted = queued
            self._since_ms = self._since_ms if self._queued else now_ms
        self._queued = queued

    def draw(self, ui: Ui, box: Rect, now_ms: float) -> None:
        now = self._visit.now
        ui.caption("Rated duel: any of", (box.x, box.y + 10))
        offered = [game for game in VIEWS if game in now.games]
        for game, row in zip(offered, rows((box.x, box.y + 32, box.width, 188), len(offered) or 1, 10), strict=False):
            waiting = now.crowd.waiting.get(game, 0)
            ui.toggle(row, games.title(game), game in self._wanted, partial(self._want, game), VIEWS[game].accent)
            ink = theme.GOLD if waiting else theme.MUTED
            ui.text(f"{waiting:,} waiting", (row.right - 88, row.centery), theme.SMALL, ink, "midright")
        button = Rect(box.x, box.y + 236, box.width, 68)
        if not self._queued:
            find = self._find if self._ticket else None
            ui.button(button, "Find a match", find, colour=theme.GREEN, primary=True, size=26, key="queue")
            note = "You can practise while you wait." if self._ticket else "Switch on at least one game."
            ui.paragraph(note, (box.x, box.y + 316, box.width, 50), theme.SMALL, centred=True)
            return
        cancel = partial(self._visit.request, Cancel())
        ui.button(button, "Leave the queue", cancel, colour=theme.ORANGE, primary=True, size=26, key="queue")
        minutes, seconds = divmod(max(int(now_ms - self._since_ms), 0) // 1000, 60)
        ui.spinner((box.x + 34, box.y + 341), now_ms, theme.GREEN)
        ui.text(f"Looking for an opponent  {minutes}:{seconds:02}", (box.x + 84, box.y + 341))
        solo, bot = columns((box.x, box.bottom - 56, box.width, 56), 2, 10)
        app, note = self._app, "You keep your place in the queue"
        ui.button(solo, "Practise solo", lambda: app.push(ChooseSoloScreen(app, note)), icon=icons.TARGET, size=19)
        ui.button(bot, "Play a bot", lambda: app.push(ChooseBotScreen(app, note)), icon=icons.BOT, size=19)

    @property
    def _ticket(self) -> tuple[str, ...]:
        return tuple(game for game in VIEWS if game in self._wanted and game in self._visit.now.games)

    def _find(self) -> None:
        self._visit.request(Queue(self._ticket))

    def _want(self, game: str, wanted: bool) -> None:
        self._wanted = (*self._wanted, game) if wanted else tuple(other for other in self._wanted if other != game)
        if self._queued:
            self._visit.request(Queue(self._ticket) if self._ticket else Cancel())

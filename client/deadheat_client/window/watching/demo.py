"""`deadheat demo` in a window: two bots, one of them far away, then the result and the rankings."""

from functools import partial

from deadheat_client.address import Address
from deadheat_client.hosting.demo import LAG_MS, Demo
from deadheat_client.net.api import Api
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.geometry import Rect
from deadheat_client.window.app import App
from deadheat_client.window.dialogs import Notice, draw_wait
from deadheat_client.window.feed import Feed
from deadheat_client.window.screen import Screen
from deadheat_client.window.screens.rankings import RankingsScreen
from deadheat_client.window.toolkit.ui import Ui
from deadheat_client.window.watching.spectate import SpectateScreen
from deadheat_protocol.api import Live
from deadheat_protocol.errors import DeadHeatError

_POLL_MS = 150


class DemoScreen(Screen):
    """Holds the server and the bots for as long as their match is looked at."""

    refresh_ms = theme.SPINNER_MS

    def __init__(self, app: App, game: str) -> None:
        super().__init__(app)
        self._demo = Demo(game)
        self._live: tuple[Address, Feed[Live]] | None = None
        self._shown = False
        self.work(self._demo.start, self._started, self._failed)

    def update(self, now_ms: float) -> None:
        if self._live is None or self._shown:
            return
        try:
            self._demo.check()
        except DeadHeatError as error:
            self._failed(str(error))
            return
        address, live = self._live
        live.update(now_ms)
        if live.value and live.value.matches:
            self._shown = True
            self.app.push(DemoMatchScreen(self.app, address, live.value.matches[0].match))

    def entered(self) -> None:
        if self._shown:
            self.close()

    def closed(self) -> None:
        self._demo.stop(wait=False)

    def draw(self, ui: Ui, now_ms: float) -> None:
        ui.backdrop()
        what = "Waiting for the two bots to meet" if self._live else "Starting a server on this computer"
        draw_wait(ui, what, self.back, now_ms)

    def _started(self, address: Address) -> None:
        self._live = address, Feed(self, Api(address).live, _POLL_MS)

    def _failed(self, reason: str) -> None:
        self.close()
        self.app.push(Notice(self.app, "The demo could not start", reason))


class DemoMatchScreen(SpectateScreen):
    def draw_waiting(self, ui: Ui, now_ms: float) -> None:
        if self.report is None:
            super().draw_waiting(ui, now_ms)
            return
        self.report.draw(ui, f"Far played over a {LAG_MS} ms link, and was judged as if it sat on the server.")
        self.report.draw_buttons(ui, self.back, partial(self._draw_rankings_button, ui, self.report.result.game))

    def _draw_rankings_button(self, ui: Ui, game: str, box: Rect) -> None:
        def show() -> None:
            self.app.push(RankingsScreen(self.app, self.address, game))

        ui.button(box, "Rankings", show, colour=theme.GREEN, icon=icons.BARS, primary=True)

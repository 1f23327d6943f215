"""`deadheat demo` in a window: two bots, one of them far away, then the result and the rankings."""

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation.screens.dialogs import Notice, Wait
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.rankings import RankingsModel
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.ui.controls import Action
from deadheat_protocol.errors import DeadHeatError
from deadheat_protocol.language import tr
from deadheat_protocol.wire.api import Live

_POLL_MS = 150


class DemoModel(Wait):
    """Holds the server and the bots for as long as their match is looked at."""

    overlay = False

    def __init__(self, app: App, game: str) -> None:
        super().__init__(app, tr("Starting a server on this computer"))
        self._demo = self.desktop.start_demo(game)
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
            self.app.push(DemoMatchModel(self.app, address, live.value.matches[0].match))

    def entered(self) -> None:
        if self._shown:
            self.close()

    def closed(self) -> None:
        self._demo.stop(wait=False)

    def _started(self, address: Address) -> None:
        self.what = tr("Waiting for the two bots to meet")
        self._live = address, Feed.of(self, address, routes.live, _POLL_MS)

    def _failed(self, reason: str) -> None:
        self.close()
        self.app.push(Notice(self.app, tr("The demo could not start"), reason))


class DemoMatchModel(SpectateModel):
    @property
    def line(self) -> str:
        return tr(
            "Far played over a {ms} ms link, and was judged as if it sat on the server.", ms=self.desktop.demo_lag_ms
        )

    @property
    def next_action(self) -> Action:
        return Action(
            "rankings",
            tr("Rankings"),
            self.opener(RankingsModel, self.address, self.report and self.report.result.game),
            "primary",
        )

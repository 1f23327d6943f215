"""What a player is offered when the one whom they challenged is not here."""

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_protocol.features.ghosts import ChallengeMissed, SendRun
from deadheat_protocol.language import tr
from deadheat_protocol.text.results import game_title


class AwayModel(Model):
    overlay = True

    def __init__(self, app: App, visit: Visit, missed: ChallengeMissed) -> None:
        super().__init__(app)
        self._visit, self._missed = visit, missed

    def layout(self, now_ms: float) -> Screen:
        return Dialog(
            tr("They cannot play now"),
            tr(
                "Play {game} against a bot now, and they will find your run waiting.",
                game=game_title(self._missed.game),
            ),
            actions=(
                Action("send_run", tr("Send a run"), self._send, "primary"),
                Action("cancel", tr("Cancel"), self.close, "back"),
            ),
            colour=theme.GOLD,
        )

    def _send(self) -> None:
        self.close()
        self._visit.request(SendRun(self._missed.player, self._missed.game))

"""What a player is told when their match can be shown no further: what became of it, and what comes next."""

from functools import partial

from deadheat_client import routes
from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.dialogs import Interruption
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Text, muted
from deadheat_protocol.language import capitalised, tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import outcome, rating_status


class InterruptedModel(Interruption):
    """The server is asked for the match's result, since one that went on without this client may well have counted."""

    def __init__(self, app: App, address: Address, match_id: str | None, reason: str) -> None:
        super().__init__(app)
        self._address, self._reason = address, capitalised(reason)
        self._stored = Feed.of(self, address, partial(routes.match, match_id)) if match_id else None

    def layout(self, now_ms: float) -> Screen:
        ok, result = Action("ok", tr("OK"), self.close, "primary"), self._stored and self._stored.value
        if result and result.end != "aborted":
            replay = self.opener(OpenReplayModel, match=result.match, address=self._address)
            return Dialog(
                tr("The match ended while you were away"),
                Text(figures.joined(outcome(result), rating_status(result)), "bold"),
                actions=(ok, Action("replay", tr("Replay"), replay, icon=icons.PLAY)),
                at_top=self.at_top,
            )
        following = tr("A match that the server could not finish does not count, and you are offered it again.")
        title = tr("The match was interrupted")
        return Dialog(title, self._reason, muted(following), actions=ok, colour=theme.ORANGE, at_top=self.at_top)

    def update(self, now_ms: float) -> None:
        if self._stored:
            self._stored.update(now_ms)

"""The fixed phrases that players say to each other between matches."""

from collections.abc import Callable
from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.dialogs import cancel
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.privacy import privacy_of
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Row
from deadheat_protocol.features.social import PHRASES, Said, Say, SetPrivacy
from deadheat_protocol.language import tr
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import isolated
from deadheat_protocol.wire.messages import FromClient


def phrase_actions(visit: Visit, ask: Callable[[FromClient], object]) -> list[Action]:
    """A button for each phrase, and then one that mutes or unmutes the other players' phrases."""
    shown = privacy_of(visit).phrases
    action_id, label = ("mute_them", tr("Mute them")) if shown else ("unmute_them", tr("Unmute them"))
    return [
        *(Action("say", tr(words), partial(ask, Say(phrase)), subject=phrase) for phrase, words in PHRASES.items()),
        Action(action_id, label, partial(ask, SetPrivacy(phrases=not shown)), "back"),
    ]


class PhrasePart(LobbyPart):
    def update(self, now_ms: float) -> None:
        status = self.visit.now.status
        # What is said as a match ends waits for the result. What is still unread when the next begins is dropped.
        if self.app.models[-1].playing and not status.seat:
            return
        for said in self.visit.take(Said):
            if said.phrase in PHRASES and not status.seat:
                name = listed([said.player], status.room.members if status.room else ())[0]
                own = said.player.id == self.visit.your_id
                words = tr(
                    "{name}: {phrase}", name=tr("You") if own else isolated(name), phrase=tr(PHRASES[said.phrase])
                )
                self.app.toast(words, theme.MUTED if own else theme.GOLD)


class PhrasesModel(Model):
    """The dialog in which the player picks a phrase."""

    overlay = True

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app)
        self._visit = visit

    def layout(self, now_ms: float) -> Screen:
        *phrases, mute = phrase_actions(self._visit, self._ask)
        return Dialog(tr("Say something"), Row(phrases), actions=(mute, cancel(self.close)), colour=theme.GOLD)

    def _ask(self, request: FromClient) -> None:
        self.close()
        self._visit.request(request)

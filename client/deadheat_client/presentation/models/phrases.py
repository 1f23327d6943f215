"""The fixed phrases that players say to each other between matches."""

from functools import partial

from deadheat_client.presentation import theme, wording
from deadheat_client.presentation.models.lobby_part import LobbyPart
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.privacy import privacy_of
from deadheat_client.presentation.models.visit import Visit
from deadheat_protocol.features.social import PHRASES, Said, Say, SetPrivacy


def phrase_actions(visit: Visit) -> list[Action]:
    """One for each phrase, and then one that mutes or unmutes the other players'."""
    shown = privacy_of(visit).phrases
    mute = Action("Mute them" if shown else "Unmute them", partial(visit.request, SetPrivacy(phrases=not shown)))
    return [*(Action(words, partial(visit.request, Say(phrase))) for phrase, words in PHRASES.items()), mute]


class PhrasePart(LobbyPart):
    def update(self, now_ms: float) -> None:
        status = self.visit.now.status
        # What is said as a match ends waits for the result. What is still unread when the next begins is dropped.
        if self.app.models[-1].playing and not status.seat:
            return
        for said in self.visit.take(Said):
            if said.phrase in PHRASES and not status.seat:
                name = wording.listed([said.player], status.room.members if status.room else ())[0]
                own = said.player.id == self.visit.your_id
                self.app.toast(f"{'You' if own else name}: {PHRASES[said.phrase]}", theme.MUTED if own else theme.GOLD)


class PhrasesModel(Model):
    """All the phrases, for a screen that has no room for them."""

    overlay = True
    title = "Say something"

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app)
        *phrases, mute = (Action(action.label, partial(self._choose, action)) for action in phrase_actions(visit))
        self.phrases, self.mute, self.cancel = phrases, mute, Action("Cancel", self.close)

    def _choose(self, action: Action) -> None:
        self.close()
        if action.run:
            action.run()

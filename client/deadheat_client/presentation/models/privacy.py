"""Whom the player hears from on this server."""

from functools import partial

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.settings import Switch
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.wording import Name
from deadheat_protocol.features.social import Block, Privacy, SetPrivacy


def privacy_of(visit: Visit) -> Privacy:
    return visit.latest(Privacy) or Privacy()


class PrivacyModel(Model):
    overlay = True
    title, blocked_heading = "Challenges and phrases", "Blocked"
    nobody = "Nobody. Block a player from their profile or their challenge, and you hear nothing from them."

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app)
        self._visit = visit
        self.done = Action("Done", self.close)

    @property
    def switches(self) -> list[Switch]:
        privacy, request = privacy_of(self._visit), self._visit.request
        return [
            Switch("Take challenges", privacy.challenges, lambda on: request(SetPrivacy(challenges=on))),
            Switch("Show others' phrases", privacy.phrases, lambda on: request(SetPrivacy(phrases=on))),
        ]

    @property
    def blocked(self) -> list[tuple[Name, Action]]:
        return [
            (name, Action("Unblock", partial(self._visit.request, Block(name.id, blocked=False))))
            for name in wording.listed(privacy_of(self._visit).blocked, always_tagged=True)
        ]

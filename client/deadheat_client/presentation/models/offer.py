"""A match that the queue has found, to accept or decline."""

from functools import partial
from math import ceil

from deadheat_client.presentation.models.dialogs import Interruption
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.wording import sentence
from deadheat_protocol.timing import ACCEPT_MS
from deadheat_protocol.wire.messages import Accept, Cancel, Offer


class OfferModel(Interruption):
    refresh_ms, stray_ms = 100, 400
    title = "MATCH FOUND"

    def __init__(self, app: App, visit: Visit, offer: Offer) -> None:
        super().__init__(app, after_play=visit.was_just_playing)
        self.offer, self._visit = offer, visit
        self.decline = Action("Decline", self.back)
        self.sound.play("found")

    @property
    def rating_note(self) -> str:
        return f"Unrated. {sentence(self.offer.unrated)}" if self.offer.unrated else "Rated"

    @property
    def accept(self) -> Action:
        # It stays enabled, or a second Enter would fall on Decline.
        return Action("Accepted" if self.offer.accepted else "Accept", partial(self._visit.request, Accept()))

    def time_left(self, now_ms: float) -> tuple[float, str]:
        """As a share of the whole, and in words."""
        left_ms = max(self.offer.left_ms - (now_ms - self._visit.now.status_ms), 0)
        waiting = "Waiting for the other player" if self.offer.accepted else "Time to accept"
        return left_ms / ACCEPT_MS, f"{waiting}: {ceil(left_ms / 1000)} s"

    def update(self, now_ms: float) -> None:
        before, self.offer = self.offer, self._visit.now.status.offer or self.offer
        # When the other player declines, the next one's offer can follow with no gap.
        if self.offer.left_ms > before.left_ms:
            self.sound.play("found")

    def back(self) -> None:
        self._visit.request(Cancel())
        self.app.toast("You declined the match, and have left the queue.")
        self.close()

"""A match that the queue has found, to accept or decline."""

from functools import partial
from math import ceil

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.dialogs import Interruption
from deadheat_client.presentation.screens.games import accent_of
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Bar, Text, Widget
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.text.results import game_title
from deadheat_protocol.timing import ACCEPT_MS
from deadheat_protocol.wire.messages import Accept, Cancel, Offer


class OfferModel(Interruption):
    refresh_ms = 100

    def __init__(self, app: App, visit: Visit, offer: Offer) -> None:
        super().__init__(app)
        self.offer, self._visit = offer, visit
        self._number = 1
        """Counts the offers that this dialog has shown, so that each one's buttons are guarded afresh."""
        self.sound.play("found")

    @property
    def calls_player(self) -> str:
        return tr("Match found")

    def layout(self, now_ms: float) -> Screen:
        offer, subject = self.offer, "" if self._number == 1 else str(self._number)
        left_ms = max(offer.left_ms - (now_ms - self._visit.now.status_ms), 0)
        label, waits = tr("Accept"), tr_later("Time to accept: {seconds} s")
        if offer.accepted:
            label, waits = tr("Accepted"), tr_later("Waiting for the other player: {seconds} s")
        return Dialog(
            tr("Match found"),
            Text(game_title(offer.game), "headline", accent_of(offer.game)),
            rating_note(offer.unrated),
            time_left(left_ms, ACCEPT_MS, waits),
            actions=(
                Action("accept", label, partial(self._visit.request, Accept()), "primary", subject=subject),
                Action("decline", tr("Decline"), self.back, "dangerous", subject=subject),
            ),
            colour=theme.GREEN,
            at_top=self.at_top,
        )

    def update(self, now_ms: float) -> None:
        before, self.offer = self.offer, self._visit.now.status.offer or self.offer
        # When the other player declines, the next one's offer can follow with no gap.
        if self.offer.left_ms > before.left_ms:
            self._number += 1
            self.sound.play("found")
            self.app.redraw()

    def back(self) -> None:
        self._visit.request(Cancel())
        self.app.toast(tr("You declined the match, and have left the queue."))
        self.close()


def rating_note(why_unrated: str | None) -> Text:
    if why_unrated:
        return Text(tr("Unrated. {reason}", reason=tr(why_unrated)), colour=theme.ORANGE)
    return Text(tr("Rated"), colour=theme.GOLD)


def time_left(left_ms: float, whole_ms: int, message: str) -> list[Widget]:
    """A bar that runs out, over a message that names the `{seconds}` left."""
    words = tr(message, seconds=ceil(left_ms / 1000))
    return [Bar(words, left_ms / whole_ms, theme.GREEN), Text(words, "muted")]

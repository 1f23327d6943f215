"""Fair play's news for a player, and a moderator's way to the moderator's page."""

from deadheat_client.address import Address
from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.dialogs import Notice
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.sharing import open_link
from deadheat_client.presentation.ui.controls import Action
from deadheat_protocol.features.fair_play import Held, Moderator, ModeratorPass, OpenModeration, owner_pass
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.wire.messages import Error

_HEADINGS = {
    "held": tr_later("Held for review"),
    "cleared": tr_later("You are cleared"),
    "refunded": tr_later("Rating given back"),
    "refund_undone": tr_later("Refund taken back"),
    "name_reset": tr_later("Your name was reset"),
    "name_restored": tr_later("Your name is restored"),
    "moderator": tr_later("Moderation"),
}
_HELD = tr_later(
    "You are held for review. You are off the rankings and daily boards, your matches are unrated, and you cannot "
    "enter tournaments. A moderator can clear this."
)
_REPORT_ANSWERS = ("reported", "bad_report", "already_reported", "too_many_reports")


class FairPlayPart(LobbyPart):
    """A held player has a button in the lobby that says so, and a moderator one for the moderator's page."""

    @property
    def action(self) -> Action | None:
        if self.visit.latest(Held) == Held(held=True):
            explain = self.lobby.opener(Notice, tr(_HEADINGS["held"]), tr(_HELD))
            return Action("held", tr("On hold"), explain, icon=icons.PAUSE)
        if self.visit.latest(Moderator) == Moderator(appointed=True):
            return Action("moderate", tr("Moderate"), lambda: self.visit.request(OpenModeration()))
        return None

    def update(self, now_ms: float) -> None:
        """Show fair play's notices. Any other becomes a toast, once no match or result is on screen."""
        for answer in self._take(_REPORT_ANSWERS):
            (self.app.toast if answer.code == "reported" else self.app.warn)(answer.text)
        for granted in self.visit.take(ModeratorPass)[-1:]:
            _open_page(self.lobby, self.visit.address, granted.code)
        for refusal in self._take(("not_moderator",)):
            self.visit.forget(Moderator)
            self.app.warn(refusal.text)
        # An offer, a room or a match is about to close whatever lies over the lobby.
        status = self.visit.now.status
        if self.lobby.on_top and not (status.queued or status.offer or status.room or status.seat):
            for news in reversed(self._take(tuple(_HEADINGS))):
                self.app.push(Notice(self.app, tr(_HEADINGS[news.code]), news.text))

    def _take(self, codes: tuple[str, ...]) -> list[Error]:
        with self.visit.online.session() as session:
            taken = [notice for notice in session.notices if notice.code in codes]
            for notice in taken:
                session.notices.remove(notice)
        return taken


def moderate_action(model: Model, address: Address, secret: str) -> Action:
    """Opens the moderator's page of the server that this computer hosts."""

    def open_page() -> None:
        _open_page(model, address, owner_pass(secret, f"{model.platform.now_ms():.0f}"))

    return Action("moderate", tr("Moderate"), open_page)


def _open_page(model: Model, address: Address, code: str) -> None:
    if run := open_link(model, "moderate", "", f"{address.http_url}/moderate#{code}").run:
        run()

"""Reporting a player to a server's moderators, from a result or a profile."""

from collections.abc import Sequence
from functools import partial

from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.dialogs import cancel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import people_list
from deadheat_client.presentation.screens.visit import Visit, visit_to
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Row, muted
from deadheat_protocol.features.fair_play import Complaint, Report
from deadheat_protocol.language import tr, tr_later
from deadheat_protocol.text.people import Name, Person, listed
from deadheat_protocol.text.results import isolated

_COMPLAINTS: dict[Complaint, str] = {
    "cheating": tr_later("Cheating"),
    "name": tr_later("Their name"),
    "spoiling": tr_later("Spoiling matches"),
}


def report_action(
    model: Model, address: Address | None, players: Sequence[Person], match: str | None = None
) -> Action | None:
    """The Report button. None if there is no other person to report, or the player is not logged in to that server."""
    visit = address and visit_to(model.app, address)
    if not visit:
        return None
    # A bot's profile can be reported for its name, but playing like a program is what a bot is for.
    others = [name for name in listed(players) if name.id != visit.your_id and not (name.bot and match)]
    return (
        Action("report", tr("Report"), model.opener(ReportPlayerModel, visit, others, match), "back")
        if others
        else None
    )


class ReportPlayerModel(Model):
    """Asks whom to report, if there is a choice, and then what for. `FairPlayPart` shows the server's answer."""

    overlay = True

    def __init__(self, app: App, visit: Visit, others: Sequence[Name], match: str | None) -> None:
        super().__init__(app)
        self._visit, self._others, self._match = visit, others, match
        self._target = others[0] if len(others) == 1 else None

    def layout(self, now_ms: float) -> Screen:
        leave = cancel(self.close).in_role("primary")
        if (target := self._target) is None:
            people = people_list(self._others, self._choose)
            return Dialog(tr("Report a player"), tr("Who is it about?"), people, actions=leave, colour=theme.ORANGE)
        seen = tr("A moderator sees your name. The player is not told.")
        if self._match:
            seen = tr("A moderator sees your name and this match. The player is not told.")
        is_online = self._visit.now.phase == "online"
        complaints = Row(
            Action(kind, tr(label), partial(self._send, Report(target.id, kind, self._match)) if is_online else None)
            for kind, label in _COMPLAINTS.items()
        )
        title = tr("Report {name}", name=isolated(target))
        return Dialog(title, tr("What for?"), complaints, muted(seen), actions=leave, colour=theme.ORANGE)

    def _choose(self, player_id: str) -> None:
        self._target = next(other for other in self._others if other.id == player_id)

    def _send(self, report: Report) -> None:
        self._visit.request(report)
        self.close()

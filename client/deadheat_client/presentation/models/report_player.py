"""Reporting a player to a server's moderators, from a result or a profile."""

from collections.abc import Callable, Sequence
from functools import partial

from deadheat_client.address import Address
from deadheat_client.presentation import wording
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.visit import Visit, visit_to
from deadheat_client.presentation.wording import Name, Person
from deadheat_protocol.features.fair_play import Complaint, Report

_COMPLAINTS: dict[Complaint, str] = {"cheating": "Cheating", "name": "Their name", "spoiling": "Spoiling matches"}


def report_action(
    model: Model, address: Address | None, players: Sequence[Person], match: str | None = None
) -> Action | None:
    """None if there is nobody to report, or the player is not logged in to that server."""
    visit = address and visit_to(model.app, address)
    if not visit:
        return None
    others = [name for name in wording.listed(players) if name.id != visit.your_id]
    return Action("Report", model.opener(ReportPlayerModel, visit, others, match)) if others else None


class ReportPlayerModel(Model):
    """Asks who, if there is a choice, and then what for. `FairPlayPart` shows the server's answer."""

    overlay = True

    def __init__(self, app: App, visit: Visit, others: Sequence[Name], match: str | None) -> None:
        super().__init__(app)
        self._visit, self._others, self._match = visit, others, match
        self._target = others[0] if len(others) == 1 else None
        self.cancel = Action("Cancel", self.close)

    @property
    def title(self) -> str:
        return f"Report {self._target or 'a player'}"

    @property
    def text(self) -> str:
        if self._target is None:
            return "Who is it about?"
        return (
            f"What for?\nA moderator sees your name{' and this match' if self._match else ''}. The player is not told."
        )

    @property
    def people(self) -> list[tuple[Name, Callable[[], None]]]:
        return [] if self._target else [(other, partial(self._choose, other)) for other in self._others]

    @property
    def complaints(self) -> list[Action]:
        if self._target is None:
            return []
        online = self._visit.now.phase == "online"
        return [
            Action(label, partial(self._send, Report(self._target.id, complaint, self._match)) if online else None)
            for complaint, label in _COMPLAINTS.items()
        ]

    def _choose(self, other: Name) -> None:
        self._target = other

    def _send(self, report: Report) -> None:
        self._visit.request(report)
        self.close()

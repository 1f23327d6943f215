"""The cases that wait for a moderator.

They follow from one stream of reports, audit verdicts and moderators' actions.
"""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from deadheat_protocol.features.fair_play import Complaint
from deadheat_protocol.match.results import Player
from deadheat_server.features.fair_play.audit import Finding, Judgement

CASES_STREAM = "fair-play/cases"

ModeratorAction = Literal["hold", "clear", "dismiss", "ban", "unban", "reset-name", "restore-name"]
Action = Literal[ModeratorAction, "forget", "appoint", "unappoint", "recover"]
"""All that the log records. What is not a `ModeratorAction` is for the server's owner alone."""
BY_AUDIT = "the audit"


class _Event(Struct, frozen=True, tag_field="kind"):
    player: str
    at_s: int


class Reported(_Event, tag="reported", frozen=True):
    reporter: Player
    complaint: Complaint
    match: str | None
    name: str = ""
    """For a report of a name, what the player was called at the time."""


class Flagged(_Event, tag="flagged", frozen=True):
    """The event that the audit's verdict on a player in one game has become graver."""

    game: str
    verdict: Judgement
    grounds: tuple[Finding, ...]


class Acted(_Event, tag="acted", frozen=True):
    """A line of the moderators' log."""

    action: Action
    by: str
    outcome: str
    moderator: Player | None = None
    name: str = ""
    """The name that was reset or restored."""


CaseEvent = Reported | Flagged | Acted

_ANSWERS: dict[Action, tuple[Complaint, ...]] = {
    "hold": ("cheating",),
    "clear": ("cheating", "spoiling"),
    "reset-name": ("name",),
    "dismiss": get_args(Complaint),
    "ban": get_args(Complaint),
    "forget": get_args(Complaint),
}
"""The complaints that each action closes. One that closes cheating closes the audit's verdicts too."""


class Case:
    """The reports and audit verdicts against one player."""

    def __init__(self, player: str) -> None:
        self.player = player
        self.flags: dict[str, Flagged] = {}
        """The audit's latest verdict, by game."""
        self.reports: list[Reported] = []
        self.upheld: list[Flagged | Reported] = []
        """What a hold or a ban has answered. It is no longer open, but stays as evidence until they are cleared."""

    @property
    def ground(self) -> str:
        """The gravest thing that is open against the player: `audit`, a complaint, or nothing."""
        complaints = {report.complaint for report in self.reports}
        return "audit" if self.flags else next((each for each in ("cheating", "spoiling") if each in complaints), "")

    @property
    def urgency(self) -> tuple[bool, bool, int]:
        """How urgently a moderator should look at this player, as a sort key.

        Many reports by one reporter count once.
        """
        held = any(flag.verdict == "held" for flag in self.flags.values())
        return held, bool(self.flags), len({report.reporter.id for report in self.reports})

    def close(self, action: Action) -> None:
        """Close the reports and verdicts that a moderator's action answers."""
        answered = ("spoiling",) if (action, self.ground) == ("hold", "spoiling") else _ANSWERS.get(action, ())
        if action in ("hold", "ban"):
            self.upheld += [*self.flags.values(), *(each for each in self.reports if each.complaint in answered)]
        elif action in ("clear", "forget"):
            self.upheld.clear()
        if "cheating" in answered:
            self.flags.clear()
        self.reports = [report for report in self.reports if report.complaint not in answered]


def matches_in(events: Iterable[CaseEvent]) -> set[str]:
    """The matches that reports and the audit's verdicts name as evidence."""
    matches = set()
    for event in events:
        if isinstance(event, Flagged):
            matches |= {finding.match for finding in event.grounds}
        elif isinstance(event, Reported) and event.match:
            matches.add(event.match)
    return matches


def cases_in(events: Iterable[CaseEvent]) -> dict[str, Case]:
    """Every case, by player id. A hold that the audit made stays open until a moderator has looked at it."""
    cases: dict[str, Case] = {}
    for event in events:
        case = cases.setdefault(event.player, Case(event.player))
        if isinstance(event, Reported):
            case.reports.append(event)
        elif isinstance(event, Flagged):
            case.flags[event.game] = event
        elif event.by != BY_AUDIT:
            case.close(event.action)
    return cases


def open_cases(events: Iterable[CaseEvent]) -> list[Case]:
    """The open cases, most urgent first."""
    still_open = (case for case in cases_in(events).values() if case.flags or case.reports)
    return sorted(still_open, key=lambda case: case.urgency, reverse=True)

"""The cases that wait for a moderator.

They follow from one stream of reports, audit verdicts and moderators' actions.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from deadheat_protocol.features.fair_play import Complaint
from deadheat_protocol.match.results import Player
from deadheat_server.features.fair_play.audit import Finding, Judgement

CASES_STREAM = "fair-play/cases"

Action = Literal["hold", "clear", "dismiss", "ban", "unban", "reset-name"]
BY_AUDIT = "the audit"


class _Event(Struct, frozen=True, tag_field="kind"):
    player: str
    at_s: int


class Reported(_Event, tag="reported", frozen=True):
    reporter: Player
    complaint: Complaint
    match: str | None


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


CaseEvent = Reported | Flagged | Acted


class Case:
    """All the open reports and audit verdicts against one player."""

    def __init__(self, player: str) -> None:
        self.player = player
        self.flags: dict[str, Flagged] = {}
        """The audit's latest verdict, by game."""
        self.reports: list[Reported] = []

    @property
    def urgency(self) -> tuple[bool, bool, int]:
        """How urgently a moderator should look at this player, as a sort key.

        Many reports by one reporter count once.
        """
        held = any(flag.verdict == "held" for flag in self.flags.values())
        return held, bool(self.flags), len({report.reporter.id for report in self.reports})

    def close(self, action: Action) -> None:
        """Close the reports and verdicts that a moderator's action answers."""
        if action in ("hold", "clear", "dismiss", "ban"):
            self.flags.clear()
        answered = {"hold": ("cheating",), "reset-name": ("name",), "unban": ()}.get(action)
        self.reports = [] if answered is None else [r for r in self.reports if r.complaint not in answered]


def matches_in(events: Iterable[CaseEvent]) -> set[str]:
    """The matches that reports and the audit's verdicts name as evidence."""
    matches = set()
    for event in events:
        if isinstance(event, Flagged):
            matches |= {finding.match for finding in event.grounds}
        elif isinstance(event, Reported) and event.match:
            matches.add(event.match)
    return matches


def open_cases(events: Iterable[CaseEvent]) -> list[Case]:
    """The open cases, most urgent first. A hold that the audit made stays open until a moderator has looked at it."""
    cases: dict[str, Case] = {}
    for event in events:
        case = cases.setdefault(event.player, Case(event.player))
        if isinstance(event, Reported):
            case.reports.append(event)
        elif isinstance(event, Flagged):
            case.flags[event.game] = event
        elif event.by != BY_AUDIT:
            case.close(event.action)
    still_open = (case for case in cases.values() if case.flags or case.reports)
    return sorted(still_open, key=lambda case: case.urgency, reverse=True)

"""Reporting a player, and hearing that your own play is held. docs/moderation.md describes both."""

from typing import Literal

from deadheat_protocol.language import tr_later
from deadheat_protocol.match.results import MatchId, PlayerId
from deadheat_protocol.wire.messages import FromClient, FromServer, register

Complaint = Literal["cheating", "name", "spoiling"]

HELD_TEXT = tr_later(
    "Your play is held for review, because it looked like a program's. You are off the rankings and "
    "daily boards, your matches are unrated, and you cannot enter tournaments. A moderator can clear "
    "this."
)


@register
class Report(FromClient, tag="report", frozen=True):
    """A report of another player. It is answered by the notice `reported` once it is stored, or else by a refusal."""

    player: PlayerId
    complaint: Complaint
    match: MatchId | None = None


@register
class Held(FromServer, tag="held", frozen=True):
    """Whether the player is held for review. It is sent at each log-in, and whenever it changes."""

    held: bool

"""Reporting a player, hearing that you are held, and moderating. docs/moderation.md describes them."""

from hashlib import sha256
from typing import Annotated, Literal

from msgspec import Meta

from deadheat_protocol.match.results import MatchId, PlayerId
from deadheat_protocol.wire.messages import FromClient, FromServer, register

Complaint = Literal["cheating", "name", "spoiling"]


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


@register
class Moderator(FromServer, tag="moderator", frozen=True):
    """Whether the player is a moderator. A moderator is sent it at each log-in, and anyone when it changes."""

    appointed: bool


@register
class OpenModeration(FromClient, tag="open_moderation", frozen=True):
    """A moderator asks for a pass to the moderator's page."""


@register
class ModeratorPass(FromServer, tag="moderator_pass", frozen=True):
    """A code that opens `/moderate#CODE` once, within two minutes."""

    code: Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,64}\Z")]


def owner_pass(secret: str, nonce: str) -> str:
    """A pass that whoever has the server's secret can make, so that the secret is in no link. A nonce works once."""
    return f"{nonce}.{sha256(f'moderator pass {nonce} {secret}'.encode(errors='replace')).hexdigest()}"

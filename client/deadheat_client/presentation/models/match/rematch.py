"""What may follow a result: the next match of a series, or of a room."""

from msgspec import Struct

from deadheat_protocol import messages
from deadheat_protocol.api import HeadToHead, RoomView

_TALLY_NAMES = 4


class Prospect(Struct, frozen=True):
    """The rematch button, and the line above it."""

    label: str = "No rematch"
    request: messages.FromClient | None = None
    asked: bool = False
    line: str = ""


def prospect_of(status: messages.Status, you: str | None, status_age_ms: float, record: HeadToHead | None) -> Prospect:
    ever = f"All time: won {record.won}, drew {record.drawn}, lost {record.lost}" if record else ""
    if status.seat and not status.room:
        return Prospect("One moment…", line=ever)
    if status.room:
        return _in_room(status.room, you, status_age_ms, ever)
    series = status.series
    if series is None:
        return Prospect(line=_joined("Your opponent has left", ever))
    score = series_score(series.won, series.drawn, series.lost)
    unrated = f"Next is unrated: {series.unrated}" if series.unrated else ever
    line = _joined(score, "They want a rematch" * series.they_ask, unrated)
    return Prospect(
        "Waiting for them" if series.you_ask else "Rematch (Enter)", messages.Rematch(), series.you_ask, line
    )


def series_score(won: int, drawn: int, lost: int) -> str:
    return f"Series {won}–{lost}" + f" ({drawn} drawn)" * bool(drawn)


def tally(room: RoomView) -> str:
    leaders = sorted(room.members, key=lambda member: -member.wins)[:_TALLY_NAMES]
    return "Wins: " + ", ".join(f"{member.name} {member.wins}" for member in leaders)


def _in_room(room: RoomView, you: str | None, status_age_ms: float, ever: str) -> Prospect:
    seated = [member for member in room.members if member.seated]
    me = next((member for member in seated if member.id == you), None)
    news = f"{sum(member.ready for member in seated)} of {len(seated)} ready"
    if room.starts_in_ms is not None:
        news = f"Starts in {max(0, round((room.starts_in_ms - status_age_ms) / 1000))} s"
    line = _joined(news, tally(room), ever)
    if me is None:
        return Prospect("You are watching", line=line)
    return Prospect("Ready" if me.ready else "Rematch (Enter)", messages.Ready(not me.ready), me.ready, line)


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))

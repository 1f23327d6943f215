"""What may follow a result: the next match of a series, or of a room."""

from msgspec import Struct

from deadheat_client.presentation import wording
from deadheat_client.progress.figures import Tally
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import HeadToHead, Member, RoomView

_TALLY_NAMES = 3

Record = HeadToHead | Tally


class Prospect(Struct, frozen=True):
    """The rematch button, and the line above it."""

    label: str = "No rematch"
    request: messages.FromClient | None = None
    asked: bool = False
    line: str = ""
    opponent_left: bool = False


def prospect_of(status: messages.Status, you: str | None, status_age_ms: float, record: Record | None) -> Prospect:
    ever = (
        f"All time: won {record.won}, drew {record.drawn}, lost {record.lost}" if record and matches_in(record) else ""
    )
    if status.seat and not status.room:
        return Prospect("One moment…", line=ever)
    if status.room:
        return _in_room(status.room, you, status_age_ms, ever)
    series = status.series
    if series is None:
        return Prospect(line=_joined("Your opponent has left", ever), opponent_left=True)
    score = series_score(series.won, series.drawn, series.lost)
    unrated = f"Next is unrated: {series.unrated}" if series.unrated else ever
    line = _joined(score, "They want a rematch" * series.they_ask, unrated)
    return Prospect(
        "Waiting for them" if series.you_ask else "Rematch (Enter)", messages.Rematch(), series.you_ask, line
    )


def matches_in(record: Record) -> int:
    return record.won + record.drawn + record.lost


def series_score(won: int, drawn: int, lost: int) -> str:
    return f"Series {won}–{lost}" + f" ({drawn} drawn)" * bool(drawn)


def room_score(room: RoomView, member: Member) -> tuple[int, str]:
    """What counts in this room, as a number and in words."""
    total = member.points if room.by_place else member.wins
    return total, wording.counted(total, "point" if room.by_place else "win")


def room_winner(room: RoomView) -> str | None:
    if room.winner is None:
        return None
    target = wording.counted(room.first_to, "point" if room.by_place else "win")
    return f"{wording.listed([room.winner], room.members)[0]} is the winner: first to {target}!"


def tally(room: RoomView) -> str:
    """The winner, or else the leaders."""
    scores = zip(wording.listed(room.members), (room_score(room, member) for member in room.members), strict=True)
    leaders = sorted(scores, key=lambda each: -each[1][0])[:_TALLY_NAMES]
    standing = ", ".join(f"{name} has {words}" for name, (total, words) in leaders if total)
    return room_winner(room) or standing + f" (first to {room.first_to})" * bool(standing and room.first_to)


def _in_room(room: RoomView, you: str | None, status_age_ms: float, ever: str) -> Prospect:
    seated = [member for member in room.members if member.seated]
    me = next((member for member in seated if member.id == you), None)
    news = f"{sum(member.ready for member in seated)} of {len(seated)} ready"
    if room.starts_in_ms is not None:
        news = f"Starts in {max(0, round((room.starts_in_ms - status_age_ms) / 1000))} s"
    following = f"Next: {wording.title(room.game)}" * (len(room.playlist) > 1)
    line = _joined(
        tally(room),
        following,
        "The owner is holding the next match" if room.held else news,
        "" if room.first_to else ever,
    )
    if me is None:
        return Prospect("You are watching", line=line)
    label = "Next match (Enter)" if following else "Rematch (Enter)"
    return Prospect("Ready" if me.ready else label, messages.Ready(not me.ready), me.ready, line)


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))

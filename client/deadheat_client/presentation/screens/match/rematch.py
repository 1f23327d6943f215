"""What may follow a result on a server: the next match of a series, or of a room."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from deadheat_client.presentation.screens.room_words import ready_action, tally
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.progress.figures import Tally
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire import messages
from deadheat_protocol.wire.api import HeadToHead, RoomView
from deadheat_protocol.wire.messages import FromClient, Status

Record = HeadToHead | Tally
Request = Callable[[FromClient], object]


class Prospect(NamedTuple):
    """The primary button of a result, and the line above it."""

    action: Action | None = None
    line: str = ""
    opponent_left: bool = False


def prospect_of(status: Status, you: str | None, age_ms: float, record: Record | None, request: Request) -> Prospect:
    """`age_ms` is the age of the status, and `record` the player's against this opponent."""
    if status.seat and not status.room:
        return Prospect(Action("starting", tr("One moment…"), None), all_time(record))
    if status.room:
        return _in_room(status.room, you, age_ms, all_time(record), request)
    if (series := status.series) is None:
        return Prospect(line=figures.joined(tr("Your opponent has left"), all_time(record)), opponent_left=True)
    line = figures.joined(
        tr("They want a rematch") if series.they_ask else "",
        series_score(series.won, series.drawn, series.lost),
        tr("The next is unrated. {reason}", reason=tr(series.unrated)) if series.unrated else all_time(record),
    )
    label = tr("Waiting for them") if series.you_ask else tr("Rematch")
    return Prospect(Action("rematch", label, partial(request, messages.Rematch()), "primary"), line)


def all_time(record: Record | None) -> str:
    if record is None or not record.won + record.drawn + record.lost:
        return ""
    return tr("All time: won {won}, drew {drawn}, lost {lost}", won=record.won, drawn=record.drawn, lost=record.lost)


def series_score(won: int, drawn: int, lost: int) -> str:
    if drawn:
        return tr("Series {won}–{lost} ({drawn} drawn)", won=won, lost=lost, drawn=drawn)
    return tr("Series {won}–{lost}", won=won, lost=lost)


def _in_room(room: RoomView, you: str | None, age_ms: float, ever: str, request: Request) -> Prospect:
    seated = [member for member in room.members if member.seated]
    news = tr("{ready} of {seated} ready", ready=sum(member.ready for member in seated), seated=len(seated))
    if room.held:
        news = tr("The owner has paused the room.")
    elif room.starts_in_ms is not None:
        news = tr("Starts in {seconds} s", seconds=max(0, round((room.starts_in_ms - age_ms) / 1000)))
    following = tr("Next: {game}", game=game_title(room.game)) if len(room.playlist) > 1 else ""
    me = next((member for member in seated if member.id == you), None)
    line = figures.joined(tally(room), following, news, "" if room.first_to else ever)
    return Prospect(ready_action(me, request) if me else None, line)

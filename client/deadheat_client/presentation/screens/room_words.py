"""What a room's screen, its results and TV mode say of the room's tally, and the button that gets ready."""

from collections.abc import Callable
from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.ui.controls import Action
from deadheat_protocol.language import tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import isolated
from deadheat_protocol.wire.api import Member, RoomView
from deadheat_protocol.wire.messages import FromClient, Ready

_LEADERS_NAMED = 3


def room_score(room: RoomView, member: Member) -> tuple[int, str]:
    """A member's score in whatever the room counts, as a number and in words."""
    return (member.points, figures.points(member.points)) if room.by_place else (member.wins, figures.wins(member.wins))


def room_target(room: RoomView) -> str:
    return figures.points(room.first_to) if room.by_place else figures.wins(room.first_to)


def room_winner(room: RoomView) -> str | None:
    if room.winner is None:
        return None
    name = isolated(listed([room.winner], room.members)[0])
    return tr("{name} is the winner: first to {target}!", name=name, target=room_target(room))


def tally(room: RoomView) -> str:
    """A room's winner, or else its leaders."""
    scores = zip(listed(room.members), (room_score(room, member) for member in room.members), strict=True)
    leaders = sorted(scores, key=lambda each: -each[1][0])[:_LEADERS_NAMED]
    standing = ", ".join(
        tr("{name} has {score}", name=isolated(name), score=words) for name, (total, words) in leaders if total
    )
    goal = tr("First to {target}", target=room_target(room)) if standing and room.first_to else ""
    return room_winner(room) or figures.joined(standing, goal)


def ready_action(member: Member, request: Callable[[FromClient], object]) -> Action:
    """The button says what pressing it does, in the room and on a result alike."""
    if member.ready:
        return Action("not_ready", tr("Not ready"), partial(request, Ready(False)), "primary", colour=theme.ORANGE)
    return Action("ready", tr("Ready"), partial(request, Ready(True)), "primary")

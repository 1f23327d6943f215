"""Friends who are online, each with what can be done with them in one press."""

from collections.abc import Sequence
from functools import partial

from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.screens.friends.circle import around_of
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.screens.watching.spectate import SpectateModel
from deadheat_client.presentation.ui.controls import Action, Card
from deadheat_client.presentation.ui.screens import Page, Screen
from deadheat_client.presentation.ui.widgets import Columns, Line, NameTag, Row, Stack, Text, muted
from deadheat_protocol.features.friends import InviteFriend, OnlineFriend
from deadheat_protocol.features.social import SendChallenge
from deadheat_protocol.language import tr
from deadheat_protocol.text.people import listed
from deadheat_protocol.wire.messages import CreateRoom, JoinRoom


class InviteModel(Model):
    """The friends who can be invited to the player's room."""

    def __init__(self, app: App, visit: Visit, game: str) -> None:
        super().__init__(app)
        self._visit, self._game = visit, game

    def layout(self, now_ms: float) -> Screen:
        online = online_friends(self._visit)
        rows = friend_rows(self, self._visit, online, self._game) if online else muted(tr("No friend is online."))
        return Page(tr("Invite friends"), self.back, rows, colour=theme.MAGENTA)


def online_friends(visit: Visit) -> list[OnlineFriend]:
    """The friends who are online: first those whose room can be joined, and last those who are busy."""
    return sorted(
        around_of(visit).friends,
        key=lambda each: (not each.room, not each.free, not each.match, each.player.name.casefold()),
    )


def friend_rows(model: Model, visit: Visit, friends: Sequence[OnlineFriend], game: str) -> Columns:
    rows = []
    for friend, name in zip(friends, listed([friend.player for friend in friends]), strict=True):
        state = Text(_doing(friend), "muted", theme.GREEN if friend.free else None)
        card = Card("friend", name.id, profile_opener(model, visit.address, name.id, game), Line(NameTag(name), state))
        actions = _actions(model, visit, friend, game)
        rows.append(Stack(card, bool(actions) and Row(actions)))
    return Columns(rows, least_em=16)


def _doing(friend: OnlineFriend) -> str:
    if friend.match:
        return tr("playing")
    if friend.room:
        return tr("in a room")
    return tr("online") if friend.free else tr("busy")


def _actions(model: Model, visit: Visit, friend: OnlineFriend, game: str) -> list[Action]:
    friend_id, room, actions = friend.player.id, visit.now.status.room, []

    def invite() -> None:
        if visit.now.status.room is None:
            visit.request(CreateRoom(game))
        visit.request(InviteFriend(friend_id))

    if room and friend.room == room.code:
        return []
    if friend.free and not room:
        challenge = partial(visit.request, SendChallenge(friend_id, game))
        actions.append(Action("challenge", tr("Challenge"), challenge, subject=friend_id))
    if friend.free or room:
        actions.append(Action("invite", tr("Invite"), invite, colour=theme.MAGENTA, subject=friend_id))
    if friend.room and not room:
        join = partial(visit.request, JoinRoom(friend.room))
        actions.append(Action("join_friend", tr("Join their room"), join, colour=theme.MAGENTA, subject=friend_id))
    if friend.match and not room:
        watch = model.opener(SpectateModel, visit.address, friend.match)
        actions.append(Action("watch_friend", tr("Watch"), watch, icon=icons.EYE, subject=friend_id))
    return actions

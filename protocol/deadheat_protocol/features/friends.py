"""Friends, and who is around to play. docs/friends.md describes both."""

from typing import Annotated

from msgspec import Meta, Struct

from deadheat_protocol.match.results import Label, MatchId, Player, PlayerId
from deadheat_protocol.wire.messages import FromClient, FromServer, Number, register

MOST_FRIENDS = 100
MOST_OTHERS = 24
"""How many strangers the lobby names at once."""

PlayerIds = Annotated[tuple[PlayerId, ...], Meta(max_length=MOST_FRIENDS)]


@register
class AddFriend(FromClient, tag="add_friend", frozen=True):
    """Ask a player to be friends, or accept if they have asked."""

    player: PlayerId


@register
class RemoveFriend(FromClient, tag="remove_friend", frozen=True):
    """End a friendship for both players, or withdraw a request."""

    player: PlayerId


@register
class AskFriendNames(FromClient, tag="ask_friend_names", frozen=True):
    pass


@register
class FollowPeople(FromClient, tag="follow_people", frozen=True):
    """Ask for `Around` now, and whenever it changes while this connection lasts."""


@register
class InviteFriend(FromClient, tag="invite_friend", frozen=True):
    """Show a friend the way into the sender's room, even if it is locked."""

    player: PlayerId


@register
class Circle(FromServer, tag="circle", frozen=True):
    """A player's friends, and those whom they have asked. It is sent at each log-in, and whenever it changes."""

    friends: PlayerIds = ()
    asked: PlayerIds = ()


@register
class FriendNames(FromServer, tag="friend_names", frozen=True):
    """The names of everyone in the player's `Circle`."""

    players: Annotated[tuple[Player, ...], Meta(max_length=2 * MOST_FRIENDS)] = ()


class OnlineFriend(Struct, frozen=True, array_like=True, gc=False):
    player: Player
    free: bool
    """Whether they can be challenged now."""
    match: MatchId | None = None
    """The listed match that they are playing."""
    room: Label | None = None
    """The code of their room, if it is listed or they have sent an invitation to it."""


@register
class Around(FromServer, tag="around", frozen=True):
    """The player's friends who are online, and some of the others who are open to a challenge."""

    friends: Annotated[tuple[OnlineFriend, ...], Meta(max_length=MOST_FRIENDS)] = ()
    others: Annotated[tuple[Player, ...], Meta(max_length=MOST_OTHERS)] = ()
    others_total: Number = 0
    listed: bool | None = None
    """Whether the player is shown to strangers. None if they are not, and should be asked."""


def request_letter_id(sender: str) -> str:
    """The id of the letter that holds a player's friend request."""
    return f"friend/{sender}"

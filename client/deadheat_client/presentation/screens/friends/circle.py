"""The player's friends as other screens need them: the button on a profile, and the Friends view of a board."""

from collections.abc import Callable
from functools import partial

from deadheat_client.address import Address
from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.privacy import privacy_of
from deadheat_client.presentation.screens.visit import Visit, visit_to
from deadheat_client.presentation.ui.controls import Action, Choice
from deadheat_protocol.features.friends import AddFriend, Around, Circle, RemoveFriend, request_letter_id
from deadheat_protocol.features.social import Inbox
from deadheat_protocol.language import tr


def circle_of(visit: Visit) -> Circle:
    """The player's circle, without those whom they have blocked."""
    circle, blocked = visit.latest(Circle) or Circle(), {player.id for player in privacy_of(visit).blocked}
    friends, asked = (tuple(each for each in ids if each not in blocked) for ids in (circle.friends, circle.asked))
    return Circle(friends, asked)


def around_of(visit: Visit) -> Around:
    return visit.latest(Around) or Around(listed=False)


def friend_action(model: Model, address: Address, player_id: str) -> Action | None:
    """The next step in a friendship with another player. None unless the player is logged in to that server."""
    visit = visit_to(model.app, address)
    if visit is None or visit.your_id in (None, player_id):
        return None
    if any(player.id == player_id for player in privacy_of(visit).blocked):
        return None
    circle, inbox = circle_of(visit), visit.latest(Inbox) or Inbox()
    add, remove = (partial(visit.request, kind(player_id)) for kind in (AddFriend, RemoveFriend))
    if any(item.id == request_letter_id(player_id) for item in inbox.items):
        return Action("accept_friend", tr("Accept friend request"), add, icon=icons.HEART)
    if player_id in circle.friends:
        detail = tr("You will both have to agree to be friends again.")
        confirm = model.opener(Confirm, tr("Remove this friend?"), detail, tr("Remove"), remove, tr("Cancel"))
        return Action("remove_friend", tr("Remove friend"), confirm, "back")
    if player_id in circle.asked:
        return Action("withdraw_friend", tr("Withdraw friend request"), remove, "back")
    return Action("add_friend", tr("Add friend"), add, icon=icons.HEART)


class FriendsView:
    """Narrows a board to the player and their friends. The choice is offered only to a player who has some."""

    def __init__(self, model: Model, address: Address, changed: Callable[[], object]) -> None:
        self._visit, self._changed, self._chosen = visit_to(model.app, address), changed, False

    @property
    def players(self) -> str | None:
        """A route's `players` parameter, or None while the board shows everyone."""
        if not (self._chosen and self._visit and (friends := circle_of(self._visit).friends)):
            return None
        return ",".join([self._visit.your_id or "", *friends])

    @property
    def choice(self) -> Choice | None:
        if not (self._visit and circle_of(self._visit).friends):
            return None
        return Choice("whose", tr("Show"), {False: tr("Everyone"), True: tr("Friends")}, self._chosen, self._choose)

    def _choose(self, friends: bool) -> None:
        self._chosen = friends
        self._changed()

"""People in the lobby: a few friends and strangers to play, and the way to all the rest."""

from functools import partial

from deadheat_client.presentation import icons
from deadheat_client.presentation.screens.friends.circle import around_of
from deadheat_client.presentation.screens.friends.finding import FriendsModel
from deadheat_client.presentation.screens.friends.online import friend_rows, online_friends
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.model import Model
from deadheat_client.presentation.screens.people import people_list
from deadheat_client.presentation.screens.privacy import privacy_of
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.widgets import Panel, Row, Widget, section
from deadheat_protocol.features.friends import AddFriend, FollowPeople
from deadheat_protocol.features.social import SetPrivacy
from deadheat_protocol.language import tr
from deadheat_protocol.text.people import listed

_FRIENDS_SHOWN = 3
_OTHERS_SHOWN = 4
_ACCEPT = "/play?accept="


class FriendsPart(LobbyPart):
    def __init__(self, lobby: Model, visit: Visit) -> None:
        super().__init__(lobby, visit)
        visit.keep_requesting(FollowPeople())

    def finder(self, game: str) -> Action:
        return Action("friends", tr("Friends"), self.lobby.opener(FriendsModel, self.visit, game), icon=icons.PERSON)

    def friends(self, game: str) -> Widget | None:
        if not (online := online_friends(self.visit)):
            return None
        rows = friend_rows(self.lobby, self.visit, online[:_FRIENDS_SHOWN], game)
        return section(tr("Friends online"), rows, self._see_all("all_friends", len(online), _FRIENDS_SHOWN, game))

    def others(self, game: str) -> Widget | None:
        around = around_of(self.visit)
        if not around.others:
            return None
        shown = people_list(
            listed(around.others[:_OTHERS_SHOWN], around.others),
            lambda player_id: profile_opener(self.lobby, self.visit.address, player_id, game)(),
        )
        more = self._see_all("all_others", around.others_total, _OTHERS_SHOWN, game)
        return section(tr("Open to a challenge"), shown, more)

    def listing_question(self) -> Widget | None:
        """Asks a player whose account is older than the lobby's list whether they want to be on it."""
        if around_of(self.visit).listed is not None or privacy_of(self.visit).listed is not None:
            return None
        show, hide = (partial(self.visit.request, SetPrivacy(listed=answer)) for answer in (True, False))
        return Panel(
            tr("Show your name in the lobby while you are here, so that others can challenge you?"),
            Row(Action("list_me", tr("Show me"), show), Action("hide_me", tr("Stay hidden"), hide, "back"), small=True),
        )

    def open_link(self, link: str) -> bool:
        if link.startswith(_ACCEPT):
            self.visit.request(AddFriend(link.removeprefix(_ACCEPT)))
        return link.startswith(_ACCEPT)

    def _see_all(self, action_id: str, total: int, shown: int, game: str) -> Widget | None:
        if total <= shown:
            return None
        return Row(Action(action_id, tr("See more ({count})", count=total), self.finder(game).run, "back"), small=True)

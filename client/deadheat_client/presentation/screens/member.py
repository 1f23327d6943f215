"""What a room's owner can do with one member."""

from functools import partial

from deadheat_client.presentation.screens.dialogs import cancel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.people import people_list
from deadheat_client.presentation.screens.profiles import profile_opener
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_protocol.language import tr
from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.text.people import listed
from deadheat_protocol.wire.api import Member, RoomView
from deadheat_protocol.wire.messages import FromClient, Remove, Swap


class MemberModel(Model):
    overlay = True

    def __init__(self, app: App, visit: Visit, room: RoomView, member: Member) -> None:
        super().__init__(app)
        self._visit, self._room, self._member = visit, room, member

    def layout(self, now_ms: float) -> Screen:
        member, seated = self._member, [other for other in self._room.members if other.seated]
        seating, swaps = None, None
        if member.seated:
            seating = Action("unseat", tr("Make a watcher"), partial(self._ask, Swap(None, member.id)))
        elif len(seated) < MAX_SEATS:
            seating = Action("seat", tr("Give a seat"), partial(self._ask, Swap(member.id, None)))
        else:
            others = people_list(listed(seated), lambda other: self._ask(Swap(member.id, other)), "swap")
            swaps = tr("All seats are taken. Whose do they get?"), others
        remove = Action("remove", tr("Remove"), partial(self._ask, Remove(member.id)), "dangerous")
        profile = not member.bot and Action("profile", tr("Profile"), self._open_profile)
        actions = seating, profile, member.id != self._visit.your_id and remove, cancel(self.close)
        return Dialog(str(listed([member], self._room.members)[0]), swaps, actions=actions)

    def _open_profile(self) -> None:
        self.close()
        profile_opener(self, self._visit.address, self._member.id, self._room.game)()

    def _ask(self, request: FromClient) -> None:
        self._visit.request(request)
        self.close()

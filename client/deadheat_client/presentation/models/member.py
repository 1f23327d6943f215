"""What a room's owner can do with one member."""

from collections.abc import Callable

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.wording import Name
from deadheat_protocol.rules import MAX_SEATS
from deadheat_protocol.wire.api import Member, RoomView
from deadheat_protocol.wire.messages import FromClient, Remove, Swap


class MemberModel(Model):
    overlay = True
    swap_question = "All seats are taken. Whose do they get?"

    def __init__(self, app: App, visit: Visit, room: RoomView, member: Member) -> None:
        super().__init__(app)
        self._visit = visit
        self.title = str(wording.listed([member], room.members)[0])
        seated = [other for other in room.members if other.seated]
        self.swaps: list[tuple[Name, Callable[[], None]]] = []
        """If the member watches and no seat is free: whose they could have."""
        self.seating: Action | None = None
        if member.seated:
            self.seating = Action("Make a watcher", self._asks(Swap(None, member.id)))
        elif len(seated) < MAX_SEATS:
            self.seating = Action("Give a seat", self._asks(Swap(member.id, None)))
        else:
            self.swaps = [(other, self._asks(Swap(member.id, other.id))) for other in wording.listed(seated)]
        self.remove = Action("Remove", None if member.id == visit.your_id else self._asks(Remove(member.id)))
        self.cancel = Action("Cancel", self.close)

    def _asks(self, request: FromClient) -> Callable[[], None]:
        def ask() -> None:
            self._visit.request(request)
            self.close()

        return ask

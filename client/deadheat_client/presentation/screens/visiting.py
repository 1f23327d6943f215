"""The flow of a visit to a server: whatever the session says decides which model is on top."""

from typing import TypeVar

from deadheat_client.presentation.screens.dialogs import Notice
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_client.presentation.screens.visit import Visit, VisitOwner
from deadheat_protocol.language import tr
from deadheat_protocol.wire.messages import Seat

P = TypeVar("P", bound=LobbyPart)


class VisitingModel(VisitOwner):
    """Opens whichever screen the session calls for.

    A match comes before an offer, an offer before a room, and any of them before practice.
    """

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app, visit)
        self.parts: list[LobbyPart] = []
        self._name = app.name
        self._seat: Seat | None = None
        self._versus: Model | None = None
        self._offer: Model | None = None
        self._room: RoomModel | None = None

    def part(self, kind: type[P]) -> P:
        return next(part for part in self.parts if isinstance(part, kind))

    def update(self, now_ms: float) -> None:
        app, visit = self.app, self.visit
        if visit.look():
            app.redraw()
        if app.name != self._name:
            self._name = app.name
            visit.rename(app.name)
        if visit.now.phase == "online" and visit.now.status.seat != self._seat:
            self._seat = visit.now.status.seat
            self.profile.hold_seat(visit.address, self._seat)
        for part in self.parts:
            part.update(now_ms)
        if self._versus not in app.models:
            self._show_what_is_due()

    def _show_what_is_due(self) -> None:
        app, visit = self.app, self.visit
        for notice in visit.take_notices():
            app.toast(notice)
        now, status = visit.now, visit.now.status
        # An open room follows a change of code. One that was left gives way to the next, if that came with no gap.
        if self._room and (
            status.room is None or (status.room.code != self._room.room.code and self._room not in app.models)
        ):
            self._room.close()
            self._room = None
        if self._offer and status.offer is None:
            self._offer.close()
            self._offer = None
        if now.phase == "closed":
            self.close()
            heading = tr("Disconnected") if now.you else tr("Could not join")
            app.push(Notice(app, heading, now.failure or tr("The connection was closed.")))
        elif now.in_match:
            own = next(filter(None, (part.match_model() for part in self.parts)), None)
            self._versus = own or VersusModel(app, visit.online, visit.address)
            self._interrupt(self._versus)
        elif status.offer and self._offer is None:
            self._offer = OfferModel(app, visit, status.offer)
            self._interrupt(self._offer)
        elif status.room and self._room is None:
            self._room = RoomModel(app, visit, status.room)
            self._interrupt(self._room)

    def _interrupt(self, model: Model) -> None:
        homes = [self, self._room, *(part.home for part in self.parts)]
        self.app.pop_to(next(each for each in reversed(self.app.models) if each in homes))
        self.app.push(model)

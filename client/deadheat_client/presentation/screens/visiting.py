"""The flow of a visit to a server: whatever the session says decides which model is on top."""

from collections.abc import Callable
from typing import TypeVar

from deadheat_client import routes
from deadheat_client.presentation.screens.dialogs import Notice
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.lobby_part import LobbyPart
from deadheat_client.presentation.screens.match.versus import VersusModel
from deadheat_client.presentation.screens.missed import MissedMatch
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.offer import OfferModel
from deadheat_client.presentation.screens.room import RoomModel
from deadheat_client.presentation.screens.unreachable import UnreachableModel, naming_fault
from deadheat_client.presentation.screens.visit import Visit, VisitOwner
from deadheat_protocol.language import capitalised, tr
from deadheat_protocol.wire.messages import Cancel, Seat

P = TypeVar("P", bound=LobbyPart)

_EXPLAIN_AFTER_MS = 1500
"""A first log-in that takes longer than this is looked into."""


class VisitingModel(VisitOwner):
    """Opens whichever screen the session calls for.

    A match comes before an offer, an offer before a room, and any of them before practice.
    """

    def __init__(self, app: App, visit: Visit) -> None:
        super().__init__(app, visit)
        self.parts: list[LobbyPart] = []
        self.once_free: Callable[[], object] | None = None
        """What the player's link asked for. It is run once they are logged in and not in a match."""
        self.shows_missed_try = True
        self._missed: MissedMatch | None = None
        self._has_arrived = self._has_explained = False
        self._explain_ms = self.platform.now_ms() + _EXPLAIN_AFTER_MS
        self._server = Feed.of(self, visit.address, routes.info)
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
            if not (visit.now.phase == "online" and visit.now.you and visit.now.you.name == app.name):
                visit.rename(app.name)
        if visit.now.phase == "online":
            self._catch_up(now_ms)
        elif visit.now.phase == "connecting" and self.platform.web and now_ms >= self._explain_ms:
            self._explain_delay(now_ms)
        if visit.now.phase == "online" and visit.now.status.seat != self._seat:
            self._seat = visit.now.status.seat
            self.profile.hold_seat(visit.address, self._seat)
        for part in self.parts:
            part.update(now_ms)
        # A part may have ended this visit, to begin another.
        if self in app.models and self._versus not in app.models:
            self._show_what_is_due()
        elif self._versus and self._room is None and (room := visit.now.status.room):
            # After a reload the seat is taken before the lobby has told of the room, whose place is under the match.
            self._room = RoomModel(app, visit, room)
            app.models.insert(app.models.index(self._versus), self._room)
            app.redraw()

    def _catch_up(self, now_ms: float) -> None:
        """Deal with what happened, or was asked for, while the player was not logged in."""
        visit, status = self.visit, self.visit.now.status
        with visit.online.session() as session:
            missed, session.missed = session.missed, None
        if not self._has_arrived:
            self._has_arrived = True
            held = self.profile.saved.held_seat
            if held and held.address == visit.address and held.seat != status.seat:
                self.profile.hold_seat(visit.address, None)
                missed = missed if visit.now.in_match else held.seat.match
            # The opponent of a player who has come back to no result would wait for a rematch for ever.
            if status.series and not (visit.now.in_match or status.seat or visit.last_queued):
                visit.request(Cancel())
        if missed:
            self._missed = MissedMatch(self, visit, missed, shows_try=self.shows_missed_try)
        if self._missed:
            self._missed.update(now_ms)
        if self.once_free and not status.seat:
            run, self.once_free = self.once_free, None
            run()

    def _explain_delay(self, now_ms: float) -> None:
        if self._has_explained or self.app.models[-1] not in (self, *(part.home for part in self.parts)):
            return
        self._server.update(now_ms)
        server, failure = self._server.value, self._server.failure
        if reason := naming_fault(self.visit, server) if server else failure:
            self._has_explained = True
            self.app.push(UnreachableModel(self.app, self, capitalised(reason)))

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
            if any(part.home for part in self.parts):
                # A link has led elsewhere, and its screen waits under the room.
                app.toast(tr("Leave the room first."))
            self._room = RoomModel(app, visit, status.room)
            self._interrupt(self._room)

    def _interrupt(self, model: Model) -> None:
        homes = [self, self._room, *(part.home for part in self.parts)]
        self.app.pop_to(next(each for each in reversed(self.app.models) if each in homes))
        self.app.push(model)

"""What a room's owner decides: its games, how it is scored, and who may come in."""

from collections.abc import Callable
from functools import partial

from deadheat_client.presentation import wording
from deadheat_client.presentation.models.dialogs import Confirm
from deadheat_client.presentation.models.model import Action, App, Model
from deadheat_client.presentation.models.settings import Switch
from deadheat_client.presentation.models.visit import Visit
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.wire.api import RoomView
from deadheat_protocol.wire.messages import NewCode, Readmit, ResetTally, RoomOptions, SetRoom

_TARGETS = {False: (0, 2, 3, 5, 10), True: (0, 5, 10, 20, 40)}
"""In wins, and in points by place."""


class RoomOptionsModel(Model):
    overlay = True
    title = "Room options"
    games_heading, scoring_heading, target_heading = "Games, played in turn", "Score by", "First to"
    door_heading = "Who plays"

    def __init__(self, app: App, visit: Visit, room: RoomView) -> None:
        super().__init__(app)
        self.room, self._request, self._visit = room, visit.request, visit
        self.scorings = {False: "Wins", True: "Points by place"}
        self.done = Action("Done", self.close)

    @property
    def games(self) -> dict[str, Switch]:
        return {
            game: Switch(wording.title(game), game in self._playlist, partial(self._want, game))
            for game in VIEWS
            if game in self._visit.now.games
        }

    @property
    def scoring_note(self) -> str:
        return "A point for each player whom you finish above." if self.room.by_place else "Only first place counts."

    @property
    def targets(self) -> dict[int, str]:
        return {target: str(target or "none") for target in sorted({*_TARGETS[self.room.by_place], self.room.first_to})}

    @property
    def switches(self) -> list[Switch]:
        room, request = self.room, self._request
        return [
            Switch("Listed in the lobby", not room.locked, lambda on: request(SetRoom(room.game, not on))),
            Switch("Door open to newcomers", not room.closed, lambda on: request(RoomOptions(closed=not on))),
            Switch("Watchers take turns", room.turns, lambda on: request(RoomOptions(turns=on))),
        ]

    @property
    def actions(self) -> list[Action]:
        room = self.room
        readmit = (
            f"Let {wording.counted(room.removed, 'removed player')} back" if room.removed else "Nobody is kept out"
        )
        return [
            Action("Change the code", self._change_code),
            Action(readmit, partial(self._request, Readmit()) if room.removed else None),
            Action("Start a new tally", self._ask_to_reset() if room.played else None),
        ]

    def set_scoring(self, by_place: bool) -> None:
        """The target keeps its rank among those on offer, so that the evening stays about as long."""
        before, target = _TARGETS[self.room.by_place], self.room.first_to
        first_to = _TARGETS[by_place][before.index(target)] if target in before else target
        self._request(RoomOptions(by_place=by_place, first_to=first_to))

    def set_target(self, first_to: int) -> None:
        self._request(RoomOptions(first_to=first_to))

    def update(self, now_ms: float) -> None:
        self.room = self._visit.now.status.room or self.room
        if self.room.owner != self._visit.your_id:
            self.close()

    @property
    def _playlist(self) -> tuple[str, ...]:
        return self.room.playlist or (self.room.game,)

    def _want(self, game: str, wanted: bool) -> None:
        others = tuple(other for other in self._playlist if other != game)
        if wanted or others:
            self._request(RoomOptions(playlist=(*others, game) if wanted else others))
        else:
            self.app.warn("A room needs at least one game.")

    def _change_code(self) -> None:
        self._request(NewCode())
        self.close()

    def _ask_to_reset(self) -> Callable[[], None]:
        reset, detail = partial(self._request, ResetTally()), "Everyone's wins and points go back to nothing."
        return self.opener(Confirm, "Start a new tally?", detail, "Start again", reset, "Keep it")

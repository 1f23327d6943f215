"""What a room's owner decides: its games, how it is scored, and who may come in."""

from collections.abc import Callable
from functools import partial

from deadheat_client.presentation import theme
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.model import App, Model
from deadheat_client.presentation.screens.visit import Visit
from deadheat_client.presentation.ui.controls import Action, Choice, Toggle
from deadheat_client.presentation.ui.screens import Dialog, Screen
from deadheat_client.presentation.ui.widgets import Columns, Stack, muted, section
from deadheat_client.presentation.views import VIEWS
from deadheat_protocol.language import tr, trn
from deadheat_protocol.text.results import game_title
from deadheat_protocol.wire.api import RoomView
from deadheat_protocol.wire.messages import NewCode, Readmit, ResetTally, RoomOptions, SetRoom

_TARGETS = {False: (0, 2, 3, 5, 10), True: (0, 5, 10, 20, 40)}
"""The targets that a room can race to: in wins, and in points by place."""


class RoomOptionsModel(Model):
    overlay = True

    def __init__(self, app: App, visit: Visit, room: RoomView) -> None:
        super().__init__(app)
        self.room, self._request, self._visit = room, visit.request, visit

    def layout(self, now_ms: float) -> Screen:
        room, request = self.room, self._request
        games = (
            Toggle(
                "want",
                game_title(game),
                game in self._playlist,
                partial(self._want, game),
                colour=view.accent,
                subject=game,
            )
            for game, view in VIEWS.items()
            if game in self._visit.now.games
        )
        scorings = {False: tr("Wins"), True: tr("Points by place")}
        targets = {each: str(each or tr("none")) for each in sorted({*_TARGETS[room.by_place], room.first_to})}
        scoring_note = (
            tr("A point for each player whom you finish above.") if room.by_place else tr("Only first place counts.")
        )
        playing = Stack(
            section(tr("Games, played in turn"), games),
            section(
                tr("Score by"),
                Choice("scoring", tr("Score by"), scorings, room.by_place, self.set_scoring),
                muted(scoring_note),
            ),
            section(tr("First to"), Choice("target", tr("First to"), targets, room.first_to, self.set_target)),
        )
        readmit = trn("Let {count} removed player back", "Let {count} removed players back", room.removed)
        door = section(
            tr("Who plays"),
            Toggle(
                "listed", tr("Listed in the lobby"), not room.locked, lambda on: request(SetRoom(room.game, not on))
            ),
            Toggle(
                "open", tr("Door open to newcomers"), not room.closed, lambda on: request(RoomOptions(closed=not on))
            ),
            Toggle("turns", tr("Watchers take turns"), room.turns, lambda on: request(RoomOptions(turns=on))),
            Action("new_code", tr("Change the code"), self._change_code),
            bool(room.removed) and Action("readmit", readmit, partial(request, Readmit())),
            bool(room.played) and Action("new_tally", tr("Start a new tally"), self._ask_to_reset()),
        )
        done = Action("done", tr("Done"), self.close, "primary")
        return Dialog(tr("Room options"), Columns(playing, door, least_em=17), actions=done, colour=theme.MAGENTA)

    def set_scoring(self, by_place: bool) -> None:
        """Change what is counted.

        The target keeps its rank among those on offer, so that the evening stays about as long.
        """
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
            self.app.warn(tr("A room needs at least one game."))

    def _change_code(self) -> None:
        self._request(NewCode())
        self.close()

    def _ask_to_reset(self) -> Callable[[], None]:
        reset, detail = partial(self._request, ResetTally()), tr("Everyone's wins and points go back to nothing.")
        return self.opener(Confirm, tr("Start a new tally?"), detail, tr("Start again"), reset, tr("Keep it"))

"""Watching a match, a room, a tournament or whatever is best, with no log-in. TV mode is this, left to itself."""

from collections import deque
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from deadheat_client import links, routes
from deadheat_client.address import Address
from deadheat_client.presentation import theme
from deadheat_client.presentation.boards import scenes
from deadheat_client.presentation.geometry import Rect
from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.screens.dialogs import Confirm
from deadheat_client.presentation.screens.feed import Feed
from deadheat_client.presentation.screens.match.live import LiveMatchModel
from deadheat_client.presentation.screens.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.screens.match.result import ResultModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.room_words import tally
from deadheat_client.presentation.screens.watching.director import (
    PHOTO_MS,
    STILL_MS,
    Director,
    cannot_wait,
    closest,
    worth_showing,
)
from deadheat_client.presentation.screens.watching.intermission import FOLLOW_MS, IntermissionModel
from deadheat_client.presentation.screens.watching.replays import OpenReplayModel
from deadheat_client.presentation.stage import Stage
from deadheat_client.presentation.ui.controls import Action
from deadheat_client.presentation.ui.screens import Page, Playfield, Screen
from deadheat_client.presentation.ui.widgets import Row, Stack, Text
from deadheat_protocol.features.tournaments import clean_tournament_code
from deadheat_protocol.language import capitalised, tr, tr_later
from deadheat_protocol.names import clean_code
from deadheat_protocol.text.billing import Billing, fixture_of

RESULT_MS = 8000
"""How long a result stays up before the best live match takes its place, where there is no director."""

_TV_BUTTONS_MS = 4000
_BILLING_MS = 200


class SpectateModel(LiveMatchModel):
    """A spectator's screen. Between matches it shows the `intermission`. TV mode and a tournament are `directed`."""

    waiting_for = tr_later("Joining the match")

    def __init__(
        self,
        app: App,
        address: Address,
        match: str | None = None,
        room: str | None = None,
        tv: bool = False,
        tournament: str | None = None,
        *,
        inset: bool = False,
    ) -> None:
        """An `inset` spectator is within one of the server's pages, which has its own list of matches."""
        room, tournament = room and clean_code(room), tournament and clean_tournament_code(tournament)
        super().__init__(app, app.platform.connect(address, None), address)
        self.tv, self.directed, self._inset = tv, tv or bool(tournament), inset
        self.director = Director()
        self.director.cut_to("board", self.platform.now_ms(), pages=0)
        self.intermission = IntermissionModel(self, address, room, tournament, roams=tv)
        self.billing = Billing()
        self._only = None if tv else match
        """The one match to watch, if it is not to move on from it."""
        self._live = Feed.of(self, address, routes.live, FOLLOW_MS)
        self._photo: PhotoFinishModel | None = None
        self._rolled = False
        self._last_shown = ""
        self._billed_ms = 0.0
        # A match stays listed for a moment after its end, and one that cannot be shown stays to its end.
        self._seen: deque[str] = deque(maxlen=32)
        self._stirred_at = 0.0
        if tv:
            self.sound.mute_this_window()
        if match:
            self._watch(match)

    @property
    def line(self) -> str:
        room = self.intermission.room and self.intermission.room.value
        if room:
            return tally(room)
        return str(self.billing) or ("" if self._only else tr("The next match follows by itself"))

    def layout(self, now_ms: float) -> Screen:
        if self._inset and not self.report:
            return self.playfield(self.frame, footer=Row(self.mute, small=True)) if self.frame else Page("", None)
        unattended = self.unattended(now_ms)
        if self.shows_scene:
            platform, is_full = self.platform, self.platform.full_screen
            fill = is_full is not None and Action(
                "full_screen", tr("Full screen"), partial(platform.set_full_screen, not is_full)
            )
            footer = None if unattended else Row(self.buttons[0], fill, small=True)
            label = self.describe_scene(now_ms)
            return Playfield(self.intermission.title, label, self._paint_scene, moving=self.scene_moves, footer=footer)
        if self.frame and unattended:
            caption = Text(self.intermission.invitation, colour=theme.GREEN)
            return self.playfield(self.frame, footer=Stack(caption, centred=True))
        return super().layout(now_ms)

    def paint(self, stage: Stage, box: Rect, breathe: Callable[[], None]) -> None:
        if self.billing != Billing():
            strip = box.move_to(height=scenes.billing_height(box))
            stage.part(scenes.draw_billing, strip, self.billing)
            box = box.move_to(y=strip.bottom, height=box.height - strip.height)
        super().paint(stage, box, breathe)

    def paint_header(self, stage: Stage, box: Rect, frame: Frame) -> None:
        if self.tv and frame.connection:
            # Pings mean nothing to an audience.
            frame = replace(frame, connection=replace(frame.connection, rtt_ms=()))
        super().paint_header(stage, box, frame)

    @property
    def shows_scene(self) -> bool:
        """Whether the screen is one of TV mode's painted scenes, and not a match or its result."""
        return self.match is None or (self.directed and self.frame is None)

    @property
    def scene_moves(self) -> bool:
        return self._photo is not None and self._photo.playhead_ms is not None

    @property
    def path(self) -> str | None:
        if self._only:
            return links.match(self.address, self._only).removeprefix(self.address.http_url)
        code = None if self.intermission.roams else self.intermission.code
        following = (code, None) if self.intermission.room else (None, code)
        return links.tv(self.address, *following).removeprefix(self.address.http_url) if self.directed else None

    def describe_scene(self, now_ms: float) -> str:
        """The painted scene in words, for a screen reader."""
        if self.report:
            return ". ".join(filter(None, (self.report.headline[0], str(self.billing), self.intermission.invitation)))
        if self.intermission.is_unknown and (missing := self.intermission.missing):
            return missing.absence
        return f"{self.intermission.title}. {self.intermission.status(now_ms)} {self.intermission.invitation}"

    def _paint_scene(self, whole: Stage, box: Rect, _: Callable[[], None]) -> None:
        whole.backdrop()
        stage, now_ms = whole.fitted(box), self.platform.now_ms()
        if self._photo:
            scenes.draw_photo(stage, self._photo, self.intermission.invitation)
        elif self.report:
            scenes.draw_result(stage, self.report, self.billing, self.intermission.invitation)
        else:
            scenes.draw_board(stage, self.intermission, self.director.shown_ms(now_ms), now_ms)

    def stir(self, now_ms: float) -> None:
        if self.unattended(now_ms):
            self.app.redraw()
        self._stirred_at = now_ms

    def unattended(self, now_ms: float) -> bool:
        """Whether to show the invitation in place of the buttons."""
        return self.tv and now_ms - self._stirred_at > _TV_BUTTONS_MS

    def update(self, now_ms: float) -> None:
        super().update(now_ms)
        if self not in self.app.models:
            return
        intermission, director = self.intermission, self.director
        intermission.look_around(now_ms)
        if not self._only:
            before = intermission.tournament
            intermission.update(now_ms, in_match=director.scene == "match")
            after = intermission.tournament
            if director.scene == "board" and before and after and after.over and not before.over:
                # The boards take their turns afresh, so that the podium is first.
                director.cut_to("board", now_ms)
        if self.match and now_ms - self._billed_ms >= _BILLING_MS:
            self._bill(now_ms)
        if self._only:
            return
        if director.scene == "match":
            self._cut_to_closer(now_ms)
            return
        if self.directed and director.scene != "board":
            self._dwell(now_ms)
        if self.on_top:
            self._find_match(now_ms)

    def reported(self, report: ResultModel, now_ms: float) -> None:
        self.director.cut_to("result", now_ms)
        self.intermission.feature(report.result.game)

    def give_up(self, reason: str) -> None:
        if not self._only:
            # It may be tried again, in case only the link was at fault.
            if self.match and self.match.phase == "lost" and self.match.begin:
                self._seen.pop()
            self._drop(pages=0)
            return
        self.close()
        detail = f"{capitalised(reason).rstrip('.')}. {tr('If it has ended, it has a replay.')}"
        replay = self.opener(OpenReplayModel, match=self._only, address=self.address)
        self.app.push(
            Confirm(
                self.app, tr("This match cannot be watched live"), detail, tr("Open the replay"), replay, tr("Back")
            )
        )

    def closed(self) -> None:
        super().closed()
        self.online.close()
        if self.tv:
            self.sound.follow_profile()

    def _bill(self, now_ms: float) -> None:
        # Between a match's end and its being counted, the server lists it nowhere, so the last billing stays.
        billing, self._billed_ms = self.intermission.billing(self._last_shown), now_ms
        if billing is not None and billing != self.billing:
            self.billing = billing
            self.app.redraw()

    def _cut_to_closer(self, now_ms: float) -> None:
        tournament = self.intermission.tournament
        if not (tournament and self.match and not self.match.over and self.on_top):
            return
        closer = self.director.closer_than(self.match.id, tournament, now_ms)
        if self.intermission.roams and not fixture_of(tournament, self.match.id) and not self.billing.title:
            # The tournament takes the screen from a match that only filled the wait.
            best = closest(tournament.live, tournament)
            closer = best.match if best else None
        if closer and closer not in self._seen:
            self._seen.pop()
            self._watch(closer)

    def _dwell(self, now_ms: float) -> None:
        """Go from the result to its closest call, if it has one, and then to the board."""
        director, recording = self.director, self.report and self.report.recording.value
        if self._photo:
            if director.shown_ms(now_ms) >= STILL_MS and not self._rolled:
                self._rolled = True
                self._photo.toggle_slow_motion()
            self._photo.update(now_ms)
            if self.scene_moves:
                self.refresh_ms = 1000 / self.profile.preferences.frame_cap
        if not director.has_had_its_time(now_ms):
            return
        if director.scene == "result" and recording and recording.run.story.calls and self._has_time_for_photo():
            self._photo, self._rolled = PhotoFinishModel(self.app, recording), False
            director.cut_to("photo", now_ms)
        else:
            self._drop(self.intermission.pages)

    def _has_time_for_photo(self) -> bool:
        """Whether a photo finish would end before the next match of the tie on show."""
        tournament = self.intermission.tournament
        tie = fixture_of(tournament, self._last_shown) if tournament else None
        return tie is None or tie.due_in_ms is None or tie.due_in_ms >= PHOTO_MS

    def _find_match(self, now_ms: float) -> None:
        room, tournament, director = self.intermission.room, self.intermission.tournament, self.director
        if self.directed:
            due = director.scene == "board" and director.has_had_its_time(now_ms)
        else:
            due = self.report is None or director.shown_ms(now_ms) >= RESULT_MS
        candidates = []
        if tournament:
            unseen = [match for match in worth_showing(tournament, self._last_shown) if match.match not in self._seen]
            if best := closest(unseen, tournament):
                candidates, due = [best.match], due or cannot_wait(tournament, best.match, self._last_shown)
        elif room and room.value and room.value.match:
            # Whoever follows a room has come for its matches, and would not miss the start of one.
            candidates, due = [room.value.match], True
        if not candidates and self.intermission.shows_any_match:
            self._live.update(now_ms)
            candidates = [match.match for match in self._live.value.matches] if self._live.value else []
        if due and (upcoming := next((match for match in candidates if match not in self._seen), None)):
            self._watch(upcoming)

    def _watch(self, match_id: str) -> None:
        now_ms = self.platform.now_ms()
        self._last_shown, self._photo, self.billing = match_id, None, Billing()
        self._bill(now_ms)
        self._seen.append(match_id)
        self._live.reload()
        self.director.cut_to("match", now_ms)
        with self.online.session() as session:
            session.watch(match_id, now_ms)
            match = session.match
        self.follow(match)

    def _drop(self, pages: int) -> None:
        with self.online.session() as session:
            session.dismiss_match()
        self._photo = None
        self.director.cut_to("board", self.platform.now_ms(), pages=pages)
        self.follow(None)

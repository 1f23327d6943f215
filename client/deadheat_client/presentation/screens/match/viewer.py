"""A replay, with a playhead."""

from datetime import UTC, datetime

from deadheat_client import links
from deadheat_client.address import Address
from deadheat_client.presentation import icons, theme
from deadheat_client.presentation.match.clip import Clip
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import ReplaySource
from deadheat_client.presentation.screens.ghosts.actions import race_action
from deadheat_client.presentation.screens.match.clipping import clip_action
from deadheat_client.presentation.screens.match.match import MatchModel
from deadheat_client.presentation.screens.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.screens.model import App
from deadheat_client.presentation.screens.sharing import SharedLink
from deadheat_client.presentation.ui.controls import Action, Choice, Slider
from deadheat_client.presentation.ui.screens import Screen
from deadheat_client.presentation.ui.widgets import Row, Stack
from deadheat_protocol.language import language, tr
from deadheat_protocol.text import figures
from deadheat_protocol.text.people import listed
from deadheat_protocol.text.results import isolated

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
SEEK_MS = 2000
NUDGE_MS = 10
_SEEK_STEPS = 1000
_SPEED_KEYS = {"-": -1, "+": 1, "=": 1}
_NUDGE_KEYS = {",": -NUDGE_MS, ".": NUDGE_MS}


class ViewerModel(MatchModel):
    def __init__(
        self, app: App, recording: Recording, address: Address | None = None, at_ms: int | None = None
    ) -> None:
        """`address` is the server that has the match, if that is known. With `at_ms` it opens paused there."""
        super().__init__(app)
        match_id = recording.replay.result.match
        # The page of a try at today's challenge opens for nobody until midnight UTC.
        if (recording.replay.result.daily or "") >= datetime.now(UTC).date().isoformat():
            address = None
        self.link = address and SharedLink(self, address, lambda shared: links.match(shared, match_id, self._moment_ms))
        self.recording = recording
        self._race = race_action(self, address, recording.replay.result)
        self.replay = ReplaySource(recording)
        self.replay.seek(at_ms or 0, now_ms := self.platform.now_ms())
        if at_ms is None:
            self.replay.play(now_ms, 1.0)
        self.show(self.replay)
        self.frame = self.replay.frame(now_ms)

    def layout(self, now_ms: float) -> Screen:
        assert self.frame is not None
        story, result, last_ms = self.recording.run.story, self.recording.replay.result, self.replay.last_ms
        marks = [move.stamp / last_ms for call in story.calls for move in call.inputs]
        position = round(self.frame.now_ms / last_ms * _SEEK_STEPS)
        seek = Slider(
            "seek", tr("Position"), position, range(_SEEK_STEPS + 1), self._seek_to_step, self.elapsed, marks=marks
        )
        label, icon = (tr("Pause"), icons.PAUSE) if self.replay.playing else (tr("Play"), icons.PLAY)
        photo_finish = Action(
            "photo_finish", tr("Photo finish"), self.opener(PhotoFinishModel, self.recording), colour=theme.GOLD
        )
        speeds = {speed: f"{speed:g}×".replace(".", language().point) for speed in SPEEDS}
        controls = Row(
            Action("back", tr("Back"), self.back, "back", icon=icons.LEFT),
            self.mute,
            Action("play", label, self.toggle_play, "primary", icon=icon),
            bool(story.calls) and photo_finish,
            self._race,
            self.link.copy if self.link else None,
            clip_action(self, lambda: Clip.around(self.recording, self.replay.time(self.platform.now_ms()))),
            Choice("speed", tr("Speed"), speeds, self.replay.speed, self.set_speed),
            small=True,
        )
        # A game for one has no scoreboard to say whose it is.
        day = result.daily and figures.iso_day_name(result.daily, with_year=True)
        whose = len(result.players) == 1 and figures.joined(
            isolated(listed(result.players)[0]), day and tr("daily challenge of {date}", date=day)
        )
        return self.playfield(self.frame, footer=Stack(Stack(whose, centred=True), seek, controls, tight=True))

    @property
    def _moment_ms(self) -> int | None:
        """The moment that a copied link opens: where the replay is paused, unless it has merely run out."""
        at_ms = self.replay.time(self.platform.now_ms())
        return None if self.replay.playing or at_ms >= self.replay.last_ms else at_ms

    @property
    def elapsed(self) -> str:
        ms = self.frame.now_ms if self.frame else 0
        return f"{figures.clock(ms)}{language().point}{ms % 1000:03}"

    def toggle_play(self) -> None:
        replay, now = self.replay, self.platform.now_ms()
        if replay.playing:
            replay.pause(now)
            return
        if replay.time(now) >= replay.last_ms:
            replay.seek(0, now)
        replay.play(now, replay.speed)

    def set_speed(self, speed: float) -> None:
        self._skip(0)
        self.replay.speed = speed

    def seek(self, share: float) -> None:
        self.replay.seek(share * self.replay.last_ms, self.platform.now_ms())

    def covered(self) -> None:
        self.replay.pause(self.platform.now_ms())

    def update(self, now_ms: float) -> None:
        if self.link:
            self.link.update(now_ms)
        shown = self.frame
        super().update(now_ms)
        if self.replay.playing:
            self.refresh_ms = 0
        elif shown and self.frame and shown.now_ms != self.frame.now_ms:
            self.app.redraw()

    def shortcut(self, key: str, now_ms: float) -> bool:
        if key == "space":
            self.toggle_play()
        elif key in ("left", "right"):
            # The step is shorter in slow motion.
            self._skip((1 if key == "right" else -1) * SEEK_MS * min(self.replay.speed, 1))
        elif key in _SPEED_KEYS:
            self.set_speed(SPEEDS[min(max(SPEEDS.index(self.replay.speed) + _SPEED_KEYS[key], 0), len(SPEEDS) - 1)])
        elif key in _NUDGE_KEYS:
            self.replay.pause(now_ms)
            self._skip(_NUDGE_KEYS[key])
        elif key in ("home", "end"):
            self.seek(key == "end")
        else:
            return super().shortcut(key, now_ms)
        return True

    def _seek_to_step(self, step: int) -> None:
        self.seek(step / _SEEK_STEPS)

    def _skip(self, by_ms: float) -> None:
        now = self.platform.now_ms()
        self.replay.seek(self.replay.time(now) + by_ms, now)

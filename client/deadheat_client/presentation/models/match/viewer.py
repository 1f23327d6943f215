"""A replay, with a playhead."""

from deadheat_client import links
from deadheat_client.address import Address
from deadheat_client.presentation import wording
from deadheat_client.presentation.match.recording import Recording
from deadheat_client.presentation.match.sources import ReplaySource
from deadheat_client.presentation.models.match.match import MatchModel
from deadheat_client.presentation.models.match.photo_finish import PhotoFinishModel
from deadheat_client.presentation.models.model import Action, App
from deadheat_client.presentation.models.sharing import SharedLink

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
SEEK_MS = 2000
NUDGE_MS = 10

_SPEED_KEYS = {"-": -1, "+": 1, "=": 1}
_NUDGE_KEYS = {",": -NUDGE_MS, ".": NUDGE_MS}


class ViewerModel(MatchModel):
    def __init__(self, app: App, recording: Recording, address: Address | None = None) -> None:
        """`address` is the server that has the match, if that is known."""
        super().__init__(app)
        match_id = recording.replay.result.match
        self.link = address and SharedLink(self, address, lambda shared: links.match(shared, match_id))
        self.recording = recording
        self.speeds = {speed: f"{speed:g}×" for speed in SPEEDS}
        has_rivals = recording.replay.setup.seats > 1
        self.photo_finish = Action("Photo finish", self.opener(PhotoFinishModel, recording) if has_rivals else None)
        self.replay = ReplaySource(recording)
        self.replay.play(now_ms := self.platform.now_ms(), 1.0)
        self.show(self.replay)
        self.frame = self.replay.frame(now_ms)

    @property
    def footer(self) -> list[Action]:
        return [
            Action("Back", self.back),
            self.mute,
            Action("Pause" if self.replay.playing else "Play", self.toggle_play),
        ]

    @property
    def elapsed(self) -> str:
        ms = self.frame.now_ms if self.frame else 0
        return f"{wording.clock(ms)}.{ms % 1000:03}"

    @property
    def progress(self) -> float:
        return (self.frame.now_ms if self.frame else 0) / self.replay.last_ms

    @property
    def calls(self) -> list[float]:
        """Where the close calls lie, as shares of the whole."""
        return [call.at_ms / self.replay.last_ms for call in self.recording.run.story.calls]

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

    def step(self, direction: int) -> bool:
        """Seek by a step that is shorter in slow motion."""
        self._skip(direction * SEEK_MS * min(self.replay.speed, 1))
        return True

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

    def _skip(self, by_ms: float) -> None:
        now = self.platform.now_ms()
        self.replay.seek(self.replay.time(now) + by_ms, now)

"""What is heard of a match."""

from deadheat_client.presentation.match.frame import Frame
from deadheat_client.presentation.sound.rhythm import MAX_OFFSET_MS, Rhythm, strokes_of
from deadheat_client.presentation.sound.speaker import Speaker
from deadheat_protocol import SETTLE_MS

# Older news, met on joining or seeking, is passed over.
_FRESH_MS = 400


class Soundtrack:
    def __init__(self, sound: Speaker) -> None:
        self._sound = sound
        self._heard: set[str] = set()
        self._count = 0
        self._drumming = False

    def follow(self, frame: Frame, now: float) -> None:
        news = [v for v in frame.step.verdicts if v.id not in self._heard and frame.now_ms - v.at_ms < _FRESH_MS]
        self._heard = {verdict.id for verdict in frame.step.verdicts}
        for cue in {frame.view.cue(verdict, frame.seat) for verdict in news}:
            if cue:
                self._sound.play(cue)
        if frame.count != self._count:
            self._count = frame.count
            if frame.count or frame.running:
                self._sound.play("tick" if frame.count else "go")
        if rhythm := rhythm_of(frame, now):
            self._sound.drum(rhythm)
            self._drumming = True
        else:
            self.stop()

    def stop(self) -> None:
        # Only our own drums: a screen underneath must not stop those of the one on top.
        if self._drumming:
            self._sound.drum(None)
        self._drumming = False


def rhythm_of(frame: Frame, now: float) -> Rhythm | None:
    """The drums for a frame of local time `now`, far enough either side for any audio offset."""
    if frame.over or not (frame.running or frame.wait_ms):
        return None
    # While a pause is counted out the stream already runs, silent, so that the first beat after it is exact.
    held_ms = 0 if frame.running else frame.wait_ms
    from_ms, to_ms = frame.now_ms - (0 if held_ms else 2 * MAX_OFFSET_MS), frame.now_ms + SETTLE_MS
    beats = frame.view.beats(frame.step.state, from_ms, min(to_ms, frame.ends_ms or to_ms))
    return Rhythm(now + held_ms - frame.now_ms, strokes_of(beats)) if beats else None
